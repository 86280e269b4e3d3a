"""Train the small tagger and parser that ship, to imitate larger ones. It needs no treebank and no GPU."""

import argparse
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from practice_text import Variants, read_sentences
from stanza.models import parser as parser_cli
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from targets import BATCH_WORDS, Batch, Networks, Spellings
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from training import half_precision, seed_all

from situs.models.text.parsing import Parser
from situs.models.text.parsing.stanza_pipeline import StanzaPipeline

TAGGER_SIZES = {"num_layers": 1, "hidden_dim": 24, "deep_biaff_hidden_dim": 32}
PARSER_SIZES = {"num_layers": 2, "hidden_dim": 24, "deep_biaff_hidden_dim": 15}
TAGGER_STEPS, PARSER_STEPS = 12_000, 28_000
BATCHES_A_STEP = 2
RATE, WARM_UP = 1e-2, 0.02
# How many times each kind of sentence is used as it is, and how many variants are made of it.
COPIES = {"operative notes": (3, 6), "other notes": (1, 2), "questions": (2, 6)}


def small_tagger(large: TaggerTrainer) -> TaggerTrainer:
    small = TaggerTrainer(args=large.args | TAGGER_SIZES, vocab=large.vocab, device="cpu")
    copy_layers(large.model, small.model, ("word_emb", "charmodel", "trans_char"))
    small.model.tag_clf["feats"][0].weight.data.zero_()  # No morphological features.
    small.model.tag_clf["feats"][0].bias.data.copy_(large.model.tag_clf["feats"][0].bias)
    return small


def small_parser(large: GraphTrainer) -> GraphTrainer:
    settings = parser_cli.parse_args([]) | large.args | PARSER_SIZES
    small = GraphTrainer(args=settings, vocab=large.vocab, device="cpu", build_optimizer=False)
    copy_layers(large.model, small.model, ("word_emb", "lemma_emb", "upos_emb", "xpos_emb"))
    # Training would move the common words away from the rare ones, which it seldom meets.
    small.model.word_emb.requires_grad_(False)
    return small


def copy_layers(source: nn.Module, target: nn.Module, names: Iterable[str]) -> None:
    for name in names:
        target.get_submodule(name).load_state_dict(source.get_submodule(name).state_dict())


def fit(model: nn.Module, loss: Callable[[Batch], Tensor], batches: list[Batch], steps: int) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    for step in range(1, steps + 1):
        optimizer.param_groups[0]["lr"] = RATE * min(step / steps / WARM_UP, 1 - step / steps)
        for batch in random.choices(batches, k=BATCHES_A_STEP):
            loss(batch).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()


def imitation_loss(scores: Iterable[Tensor], probabilities: Iterable[Tensor]) -> Tensor:
    """A sum over words, so that a word counts the same in a full batch and in the few sentences of a rare length."""
    losses = [cross_entropy(own, wanted.float(), reduction="sum") for own, wanted in zip(scores, probabilities)]
    return torch.stack(losses).sum() / (BATCH_WORDS * BATCHES_A_STEP)


@torch.no_grad()
def agreement(small: Networks, batches: list[Batch]) -> str:
    agreed = []
    for batch in batches:
        _, xpos = small.tag(batch.spellings)
        arcs, relations = small.parse(small.parser_inputs(batch.spellings))
        same_head = arcs.argmax(1) == batch.heads.flatten()
        same_relation = relations.argmax(1) == batch.relations.argmax(1)
        agreed.append(torch.stack([xpos.argmax(1) == batch.xpos.argmax(1), same_head, same_head & same_relation]))
    words = torch.cat(agreed, 1).float()
    return f"{words.shape[1]:,} | " + " | ".join(f"{100 * share:.1f}" for share in words.mean(1))


def save(trainer: Any, path: Path) -> None:
    torch.save(half_precision(trainer, path), path)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("large", type=Path, help="the Stanza folder of the larger networks")
    arguments.add_argument("--data", type=Path, required=True, help="a folder with corpora/ and labels/")
    arguments.add_argument("--out", type=Path, required=True, help="a copy of that folder, whose networks are replaced")
    args = arguments.parse_args()
    seed_all(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    processors = StanzaPipeline(args.large).stanza.processors
    large_tagger, large_parser = processors["pos"].trainer, processors["depparse"].trainer
    training, scoring = read_sentences(args.data)
    known_words = list(large_tagger.vocab["word"])[VOCAB_PREFIX_SIZE:]
    variant = Variants((words for own in training.values() for words in own), known_words, Parser())
    sentences = []
    for kind, (copies, variants) in COPIES.items():
        sentences += [*training[kind] * copies, *map(variant, training[kind] * variants)]
    spellings = Spellings(
        (word for own in (sentences, *scoring.values()) for words in own for word in words), processors
    )
    large = Networks(large_tagger.model, large_parser.model, spellings)
    batches = large.label(sentences)

    tagger, parser = small_tagger(large_tagger), small_parser(large_parser)
    small = Networks(tagger.model, parser.model, spellings)

    def tagging_loss(batch: Batch) -> Tensor:
        return imitation_loss(small.tag(batch.spellings), (batch.upos, batch.xpos))

    def parsing_loss(batch: Batch) -> Tensor:
        scores = small.parse(small.parser_inputs(batch.spellings), batch.heads)
        return imitation_loss(scores, (batch.arcs, batch.relations))

    fit(tagger.model, tagging_loss, batches, TAGGER_STEPS)
    fit(parser.model, parsing_loss, batches, PARSER_STEPS)
    save(tagger, args.out / "en/pos/clinical.pt")
    save(parser, args.out / "en/depparse/clinical.pt")
    print("| Agreement | Words | XPOS | Head | Head and relation |")
    for kind, own in scoring.items():
        print(f"| {kind} | {agreement(small, large.label(own))} |")


if __name__ == "__main__":
    main()
