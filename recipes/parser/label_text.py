"""Label the in-domain text with the teachers, and take word vectors from the first of them."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from corpus import column, load, save
from ensemble import annotate, dev_scores, load_short
from teacher import CLS, SEP, Teacher
from training import DEVICE, seed_all

VECTOR_LAYERS = (0, 4, 9)
VECTOR_SIZE = 192
BATCH_WORDS = 4096


@torch.no_grad()
def word_vectors(teacher: Teacher, words: list[str]) -> np.ndarray:
    """What the teacher makes of each word on its own, reduced by PCA and stored as int8."""
    parts = []
    for first in range(0, len(words), BATCH_WORDS):
        layers, _, pieces, _ = teacher.eval().encode([{"words": [word]} for word in words[first : first + BATCH_WORDS]])
        real = ((pieces > 0) & (pieces != CLS) & (pieces != SEP))[..., None]
        means = [(layers[depth] * real).sum(1) / real.sum(1).clamp_min(1) for depth in VECTOR_LAYERS]
        parts.append(torch.cat(means, -1))
    vectors = torch.cat(parts)
    vectors = (vectors - vectors.mean(0)) / vectors.std(0)
    variances, axes = torch.linalg.eigh((vectors.T @ vectors / len(vectors)).cpu())
    reduced = vectors.cpu() @ (axes[:, -VECTOR_SIZE:] / variances[-VECTOR_SIZE:] ** 0.25)
    return (reduced / reduced.std() * 20).round().clamp(-127, 127).to(torch.int8).numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoints", type=Path, nargs="+")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="folder for the model-labelled text and the vectors")
    parser.add_argument("--limit", type=int, help="sentences to read from each corpus, for a dry run")
    args = parser.parse_args()
    seed_all(0)
    train, dev, notes, questions = (
        load_short(args.data, name, args.limit) for name in ("ewt-train", "ewt-dev", "notes", "questions")
    )

    gold = load(args.data, "ewt-train")
    teachers = [Teacher(args.data, gold).to(DEVICE) for _ in args.checkpoints]
    for teacher, path in zip(teachers, args.checkpoints):
        teacher.load_state_dict(torch.load(path))
    print("ensemble", dev_scores(teachers, dev), flush=True)
    save(annotate(teachers, notes), args.out, "notes-labelled")
    save(annotate(teachers, questions), args.out, "questions-labelled")

    counts = Counter(map(str.lower, column(train + notes + questions, "words")))
    repeated = {word for word, count in counts.items() if count >= 2}
    everyday = {word for word in teachers[0].tokenizer.get_vocab() if word.isascii() and word.isalpha()}
    words = sorted(repeated | everyday, key=lambda word: (-counts[word], word))[: args.limit]
    np.savez_compressed(args.out / "vectors.npz", words="\n".join(words), vectors=word_vectors(teachers[0], words))
    print(len(words), "word vectors")


if __name__ == "__main__":
    main()
