"""Gather the gold corpora, the unlabelled in-domain text and the teachers' encoder in one folder."""

import argparse
import hashlib
import random
import re
import shutil
from pathlib import Path

import pandas as pd
import torch
from corpus import PARAGRAPH, Sentence, read_ewt, read_gentle_medical, save, text_of, word_count
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from situs.models.text.parsing import segment

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
SHARED_RUN = 8  # A note with this many running words of the test set is left out.


def is_held_out(text: str) -> bool:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16) % 4 == 0


def word_runs(text: str) -> set[str]:
    words = re.findall(r"[a-z0-9]+", text.lower())
    return {" ".join(words[first : first + SHARED_RUN]) for first in range(len(words) - SHARED_RUN + 1)}


def split_text(text: str) -> list[Sentence]:
    """Situs's own words and sentences, so that the models train on what they will be given."""
    sentences = segment(text)
    starts = [start for sentence in sentences for start in sentence.starts]
    ends = [end for sentence in sentences for end in sentence.ends]
    gaps = [text[end:start] for end, start in zip(ends, starts[1:])]
    spaces = (PARAGRAPH if gap.count("\n") > 1 else " " if gap else "" for gap in [*gaps, PARAGRAPH])
    return [{"words": list(sentence.words), "spaces": [next(spaces) for _ in sentence.words]} for sentence in sentences]


def read_craft(checkout: Path) -> list[Sentence]:
    """Full sentences of middling length, with their XPOS alone: CRAFT's trees are not UD."""
    sentences = []
    for path in sorted((checkout / "structural-annotation/dependency/conllx").glob("*.conll")):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            rows = [line.split("\t") for line in block.strip().split("\n")]
            if 6 <= len(rows) <= 60 and rows[-1][4] == "." and rows[0][4] != "LS":
                sentences.append({"words": [row[1] for row in rows], "xpos": [row[4] for row in rows]})
    return sentences


def read_notes(path: Path, test_set: list[Sentence]) -> list[Sentence]:
    reserved = word_runs(text_of(test_set))
    notes = pd.read_parquet(path)
    appendectomy = notes.procedure.fillna("").str.contains("appendectomy", case=False)
    held_out = notes.text.map(is_held_out)
    overlapping = notes.text.map(lambda text: bool(word_runs(text) & reserved))
    kept = notes[~(appendectomy | held_out | overlapping)]
    print(
        f"notes: kept {len(kept)} of {len(notes)}; appendectomy {appendectomy.sum()}, "
        f"held out {held_out.sum()}, sharing {SHARED_RUN} running words with GENTLE {overlapping.sum()}"
    )
    return [sentence for text in kept.text for sentence in split_text(text)]


def read_questions(path: Path, word_budget: int) -> list[Sentence]:
    """A random sample of the questions that neither are nor contain a held-out one, white space aside."""
    rows = pd.read_parquet(path).text
    squashed = {text: "".join(text.split()) for text in rows}
    reserved = [flat for text, flat in squashed.items() if is_held_out(text)]
    texts = sorted(text for text, flat in squashed.items() if not any(other in flat for other in reserved))
    random.Random(0).shuffle(texts)
    questions, words = [], 0
    for text in texts:
        if words >= word_budget:
            break
        questions.append(split_text(text))
        words += word_count(questions[-1])
    print(f"questions: kept {len(questions)} of {len(rows)}")
    return [sentence for question in questions for sentence in question]


def fetch_encoder(folder: Path) -> None:
    """Matrices are stored as int8, one scale a row, to keep the folder small."""
    packed = {}
    for name, weight in load_file(hf_hub_download(ENCODER, "model.safetensors")).items():
        if weight.is_floating_point() and not name.startswith("pooler"):
            scale = weight.abs().amax(-1, keepdim=True).clamp_min(1e-8) / 127
            packed[name] = ((weight / scale).round().to(torch.int8), scale) if weight.dim() == 2 else (weight, 1.0)
    torch.save(packed, folder / "encoder.pt")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(hf_hub_download(ENCODER, name), folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ewt", "craft", "gentle", "notes", "questions", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    parser.add_argument("--question-words", type=int, default=1_500_000)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)

    corpora = {
        "ewt-train": read_ewt(args.ewt, "train"),
        "ewt-dev": read_ewt(args.ewt, "dev"),
        "craft": read_craft(args.craft),
        "notes": read_notes(args.notes, read_gentle_medical(args.gentle)),
        "questions": read_questions(args.questions, args.question_words),
    }
    for name, sentences in corpora.items():
        save(sentences, args.out, name)
        print(f"{name}: {len(sentences)} sentences, {word_count(sentences)} words")
    fetch_encoder(args.out)


if __name__ == "__main__":
    main()
