"""Fine-tune MiniLM as a joint tagger and parser, after masked-word training on in-domain text if asked."""

import argparse
import random
from collections.abc import Callable
from itertools import count
from pathlib import Path

import torch
from corpus import Sentence, load
from ensemble import batches, dev_scores, load_short
from noise import restyle
from teacher import Teacher, autocast
from training import DEVICE, progress, seed_all

Batch = list[Sentence]


def fit(
    teacher: Teacher,
    loss_of: Callable[[Batch], torch.Tensor],
    epoch: Callable[[], list[Batch]],
    seconds: float,
    *,
    encoder_rate: float,
    head_rate: float,
) -> None:
    encoder = list(teacher.bert.parameters())
    head = [weight for name, weight in teacher.named_parameters() if not name.startswith("bert.")]
    optimizer = torch.optim.AdamW([{"params": encoder}, {"params": head}], betas=(0.9, 0.98), fused=DEVICE == "cuda")
    teacher.train()
    endless = (batch for _ in count() for batch in epoch())
    for step, (batch, spent) in enumerate(zip(endless, progress(seconds))):
        for group, rate in zip(optimizer.param_groups, (encoder_rate, head_rate)):
            group["lr"] = rate * min(spent / 0.08, (1 - spent) / 0.92)
        with autocast():
            loss = loss_of(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(encoder + head, 2.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 1000 == 0:
            print(f"step {step} loss {loss.item():.3f}", flush=True)
    print(f"{step + 1} steps, last loss {loss.item():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=2e-4)
    parser.add_argument("--mlm-seconds", type=float, default=0)
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--limit", type=int, help="sentences to read from each corpus, for a dry run")
    args = parser.parse_args()
    seed_all(args.seed)
    train, dev, craft, notes, questions = (
        load_short(args.data, name, args.limit) for name in ("ewt-train", "ewt-dev", "craft", "notes", "questions")
    )

    def masked_word_epoch() -> list[Batch]:
        return batches(train + notes + questions, 8000)

    def parsing_epoch() -> list[Batch]:
        noisy = [
            restyle(sentence, lower=0.12, upper=0.03, no_final=0.15, no_commas=0.05, typos=0.06) for sentence in train
        ]
        mixed = batches(noisy, 2000) + batches(random.sample(craft, len(craft) // 12), 2000)
        return random.sample(mixed, len(mixed))

    teacher = Teacher(args.data, load(args.data, "ewt-train")).to(DEVICE)
    if args.mlm_seconds:
        fit(teacher, teacher.masked_word_loss, masked_word_epoch, args.mlm_seconds, encoder_rate=2e-4, head_rate=2e-3)
    fit(teacher, teacher.parsing_loss, parsing_epoch, args.seconds, encoder_rate=args.rate, head_rate=1.5e-3)
    torch.save(teacher.state_dict(), args.checkpoint)
    print(args.checkpoint.name, dev_scores([teacher], dev))


if __name__ == "__main__":
    main()
