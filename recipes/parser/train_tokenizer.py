"""Train Stanza's tokenizer on EWT and on rule-segmented notes and questions."""

import argparse
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from corpus import PARAGRAPH, Sentence, column, load
from noise import restyle
from stanza.models.tokenization.trainer import Trainer
from stanza.models.tokenization.vocab import Vocab
from stanza.models.tokenizer import parse_args
from training import DEVICE, progress, seed_all

WINDOW, LONG_WINDOW, BATCH = 160, 1000, 384
SHARES = {"ewt-train": 0.45, "notes": 0.40, "questions": 0.15}
PADDING, UNKNOWN = 0, 1
IGNORED, INSIDE, WORD_END, SENTENCE_END = -1, 0, 1, 2
BREAK = "\0"  # Stands between paragraphs, and becomes padding.
SPACE_LABELS = {"": [], " ": [INSIDE], BREAK: [IGNORED]}


@dataclass(frozen=True)
class Stream:
    """A corpus as one run of characters."""

    ids: np.ndarray
    labels: np.ndarray
    starts: np.ndarray
    """Where each sentence starts."""
    room: np.ndarray
    """The distance from each start to the end of its paragraph."""


def character_ids(text: str, vocab: Vocab) -> np.ndarray:
    table = np.full(0x110000, UNKNOWN, np.uint8)
    table[ord(BREAK)] = PADDING
    for index, character in enumerate(vocab._id2unit[2:], 2):
        table[ord(character)] = index
    return table[np.frombuffer(text.encode("utf-32-le"), np.uint32)]


def make_stream(sentences: list[Sentence], vocab: Vocab, copies: int) -> Stream:
    """Every copy after the first is restyled: case, typos, dropped stops and spaces, paragraphs run together."""
    pieces, labels, starts, style = [], [], [], {}
    for noisy in [False] + [True] * (copies - 1):
        for sentence, following in zip(sentences, sentences[1:] + sentences[:1]):
            if noisy:
                before_list_item = following["words"][0].isdigit() and following["words"][1:2] == ["."]
                ends_line = before_list_item or sentence["spaces"][-1] == PARAGRAPH
                sentence = restyle(sentence, no_final=0.5 * ends_line, typos=0.1, **style)
            starts.append(len(labels))
            words = sentence["words"]
            for index, (word, space) in enumerate(zip(words, sentence["spaces"])):
                if space == PARAGRAPH:
                    joined = noisy and word in (".", "?", ":") and random.random() < 0.4
                    space = " " if joined else BREAK
                    [style] = random.choices(({}, {"lower": 1}, {"upper": 1}), (0.7, 0.22, 0.08))
                elif noisy and word in (",", ".", "?") and index and words[index - 1].isalpha():
                    space = "" if random.random() < 0.04 else space
                pieces.append(word + space)
                end = SENTENCE_END if index == len(words) - 1 else WORD_END
                labels += [INSIDE] * (len(word) - 1) + [end] + SPACE_LABELS[space]
    ids = character_ids("".join(pieces) + BREAK * LONG_WINDOW, vocab)
    breaks = np.flatnonzero(ids == PADDING)
    room = breaks[np.searchsorted(breaks, starts)] - starts
    return Stream(ids, np.array(labels + [IGNORED] * LONG_WINDOW, np.int8), np.array(starts), room)


def sample(streams: dict[str, Stream], window: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, list[range]]:
    """Windows as Stanza presents them when it predicts.

    It cuts a long paragraph every 1000 characters and resumes from the last sentence end, so the cut itself must never
    look like one. A paragraph may be followed by no, one or many paddings.
    """
    parts, position = [], np.arange(window)
    for name, stream in streams.items():
        picked = np.random.randint(len(stream.starts), size=int(BATCH * SHARES[name]))
        offsets = stream.starts[picked, None] + position
        parts.append((stream.ids[offsets], stream.labels[offsets], stream.room[picked]))
    ids, labels, room = map(np.concatenate, zip(*parts))
    beyond = position >= room[:, None]
    ids[beyond], labels[beyond] = PADDING, IGNORED
    paddings = np.random.choice([0, 1, 4, 20, window], len(room), p=[0.1, 0.5, 0.05, 0.05, 0.3])
    lengths = np.minimum(room + paddings, window)
    at_cut = (lengths <= room)[:, None] & (position >= lengths[:, None] - 3)
    labels[at_cut & (labels == SENTENCE_END)] = WORD_END
    ids[(np.random.rand(*ids.shape) < 0.003) & (ids > 2)] = UNKNOWN
    order, width = np.argsort(-lengths), lengths.max()
    inputs, targets = (torch.from_numpy(grid[order, :width]).long() for grid in (ids, labels))
    return inputs, targets.contiguous(), torch.zeros(*inputs.shape, 0), [range(length) for length in lengths[order]]


def make_trainer(vocab: Vocab, hidden: int, device: str) -> Trainer:
    defaults = parse_args(["--lang", "en", "--shorthand", "en_clinical", "--no-hierarchical", "--no_use_mwt"])
    settings = defaults if isinstance(defaults, dict) else vars(defaults)
    settings.update(emb_dim=16, hidden_dim=hidden, dropout=0.0, feat_dropout=0.0, feat_funcs=[], feat_dim=0)
    settings.update(vocab_size=len(vocab), max_seqlen=LONG_WINDOW, batch_size=32, device=None)
    trainer = Trainer(args=settings, vocab=vocab, device=device)
    trainer.optimizer = torch.optim.AdamW(trainer.model.parameters(), betas=(0.9, 0.98), weight_decay=0.01)
    return trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--hidden", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--device", default=DEVICE)
    parser.add_argument("--limit", type=int, help="sentences to read from each corpus, for a dry run")
    args = parser.parse_args()
    seed_all(0)
    corpora = {name: load(args.data, name)[: args.limit] for name in SHARES}
    counts = Counter("".join(word for corpus in corpora.values() for word in column(corpus, "words")))
    frequent = [character for character, count in counts.most_common(200) if count >= 8 and character != " "]
    vocab = Vocab([[(character, 0) for character in [" ", *frequent]]], "en")
    streams = {name: make_stream(corpus, vocab, 6 if name == "ewt-train" else 2) for name, corpus in corpora.items()}

    trainer, losses = make_trainer(vocab, args.hidden, args.device), []
    for step, spent in enumerate(progress(args.seconds)):
        trainer.optimizer.param_groups[0]["lr"] = 1.2e-2 * min(spent / 0.02, 1 - spent)
        losses.append(trainer.update(sample(streams, WINDOW if step % 16 else LONG_WINDOW)))
    print(f"{args.out.name}: {len(losses)} steps, loss {np.mean(losses[-100:]):.5f}")
    trainer.save(str(args.out))


if __name__ == "__main__":
    main()
