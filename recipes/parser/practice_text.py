"""The sentences that the small networks learn from. They need no labels, since the larger networks label them."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow.parquet as pq
from noise import restyle

from situs.models.text.parsing import Parser, Words, segment

MAX_WORDS = 80
SCORED_EVERY = 12
SWAP_RATE = 0.15
OPEN_CLASSES = ("NN", "JJ", "VB", "RB", "CD")
TEST_NOTES = Path(__file__).parents[1] / "events/test_notes.txt"


def read_sentences(data: Path) -> tuple[dict[str, list[Words]], dict[str, list[Words]]]:
    """For each kind of text, the sentences to train on and those to score on. Neither has the test splits."""
    test_ids = {
        *TEST_NOTES.read_text().split(),
        *pq.read_table(data / "labels/complaints.parquet")["question_id"].to_pylist(),
    }
    texts = defaultdict(list)
    for note in pq.read_table(data / "corpora/notes.parquet").to_pylist():
        if note["note_id"] not in test_ids:
            texts["other notes" if note["category"] == "not_operative" else "operative notes"].append(note["text"])
    for question in pq.read_table(data / "corpora/questions.parquet").to_pylist():
        if question["question_id"] not in test_ids:
            texts["questions"].append(question["text"])
    training = {
        kind: _distinct(text for number, text in enumerate(own) if number % SCORED_EVERY) for kind, own in texts.items()
    }
    seen = {words for sentences in training.values() for words in sentences}
    scoring = {
        kind: [words for words in _distinct(own[::SCORED_EVERY]) if words not in seen] for kind, own in texts.items()
    }
    return training, scoring


class Variants:
    """New sentences from old ones, so that a small network meets rare words and careless typing in many places."""

    def __init__(self, sentences: Iterable[Words], rare_words: Iterable[str], parser: Parser) -> None:
        self.tags = {words: parse.xpos for words, parse in parser(sentences).items()}
        by_tag = defaultdict(set)
        for words, tags in self.tags.items():
            for word, tag in zip(words, tags):
                by_tag[tag].add(word)
        for [word], parse in parser((word,) for word in rare_words).items():
            by_tag[parse.xpos[0]].add(word)
        self.substitutes = {tag: sorted(words) for tag, words in by_tag.items() if tag.startswith(OPEN_CLASSES)}

    def __call__(self, words: Words) -> Words:
        swapped = [
            random.choice(self.substitutes[tag]) if tag in self.substitutes and random.random() < SWAP_RATE else word
            for word, tag in zip(words, self.tags[words])
        ]
        sentence = {"words": swapped, "spaces": [" "] * len(swapped)}
        return tuple(restyle(sentence, lower=0.25, no_final=0.2, no_commas=0.1, typos=0.12)["words"])


def _distinct(texts: Iterable[str]) -> list[Words]:
    sentences = (sentence.words for text in texts for sentence in segment(text))
    return list(dict.fromkeys(words for words in sentences if len(words) <= MAX_WORDS))
