"""Cross-validation that never trains on a text that it then tests."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

from ..errors import SitusError
from ..fingerprints import fingerprint
from ..labels.records import LabelledText

FOLDS = 4

Text = TypeVar("Text", bound=LabelledText)


def splits(labelled: Sequence[Text], *extra: Sequence[Text]) -> Iterator[tuple[list[Text], list[Text]]]:
    """For each fold, what to train on and what to test. The `extra` sets only train.

    The labels' own folds are used if all have one. Otherwise the distinct texts are dealt out in the order of their
    hashes. Texts that differ only in case, spacing or punctuation count as the same.
    """
    everything = list(chain(labelled, *extra))
    keys = [fingerprint(*re.findall(r"\w+", each.text.casefold())) for each in everything]
    folds = [each.fold for each in labelled]
    if None in folds:
        dealt = {key: number % FOLDS for number, key in enumerate(sorted(set(keys[: len(labelled)])))}
        folds = [dealt[key] for key in keys[: len(labelled)]]
    if len(set(folds)) < 2:
        raise SitusError("Cross-validation needs labels on different texts in two folds or more. Label more.")
    for fold in sorted(set(folds), key=str):
        tested = [number for number, its_fold in enumerate(folds) if its_fold == fold]
        tested_keys = {keys[number] for number in tested}
        training = [each for each, key in zip(everything, keys) if key not in tested_keys]
        yield training, [labelled[number] for number in tested]
