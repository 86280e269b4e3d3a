"""Faults put into training data on purpose, so that a model copes with them in a user's."""

import re
import string
from dataclasses import replace
from random import Random

import numpy as np

from ..arrays import Flags
from ..labels.records import LabelledQuestion
from .batch import DISORDER, Batch, Spans

_PUNCTUATION = ",.;:!?\n"
_FLATTEN = str.maketrans(string.ascii_uppercase + _PUNCTUATION, string.ascii_lowercase + " " * len(_PUNCTUATION))
_VOWELS = "aeiou"
_MISSPELLED = 0.15
_DECOYS = 0.1


def with_decoys(batch: Batch, mentions: Spans, labelled: Flags) -> Spans:
    """Other tools take everyday words such as "able" and "mm" for disorders, and those must not become trajectors."""
    free = batch.everyday & labelled & (mentions.kinds_by_place(batch) == 0)
    chosen = free & (np.random.default_rng(0).random(len(free)) < _DECOYS)
    return mentions.merge(Spans.at(np.flatnonzero(chosen), DISORDER))


def careless(example: LabelledQuestion) -> LabelledQuestion:
    """A copy with no punctuation or capitals, and some typos. Every character keeps its place, so the labels fit."""
    text = example.text.translate(_FLATTEN)
    random = Random(text)

    def misspell(word: re.Match[str]) -> str:
        letters = list(word[0])
        if random.random() < _MISSPELLED:
            at = random.randrange(1, len(letters) - 1)
            if random.random() < 0.5:
                letters[at], letters[at + 1] = letters[at + 1], letters[at]
            else:
                letters[at] = random.choice(_VOWELS if letters[at] in _VOWELS else string.ascii_lowercase)
        return "".join(letters)

    return replace(example, text=re.sub("[a-z]{4,}", misspell, text))
