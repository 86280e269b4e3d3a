"""How well concepts are found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..learning.scores import Score, percent
from .normalizer import Normalizer
from .words import split


@dataclass(frozen=True)
class Scores:
    """Percentages. Accuracy counts a right "no concept"; the others are over the concepts given and wanted."""

    accuracy: float
    precision: float
    recall: float
    f1: float


def score(found: Sequence[str | None], acceptable: Sequence[Collection[str]]) -> Scores:
    hits = sum(id_ in ids for id_, ids in zip(found, acceptable, strict=True))
    rightly_none = sum(id_ is None and not ids for id_, ids in zip(found, acceptable))
    given, wanted = sum(id_ is not None for id_ in found), sum(map(bool, acceptable))
    accuracy = percent(hits + rightly_none, len(found))
    counts = Score(hits, given, wanted)
    return Scores(accuracy, counts.precision, counts.recall, counts.f1)


def score_cuis(normalizer: Normalizer, texts: Sequence[str], cuis: Sequence[str], method: str) -> tuple[int, Scores]:
    """The number of texts whose CUI the vocabulary has, and the scores on those."""
    known = normalizer.vocabulary.cuis()
    pairs = [(text, cui) for text, cui in zip(texts, cuis) if cui in known]
    codings = normalizer.normalize([text for text, _ in pairs], method)
    found = [coding.concept and (coding.concept.cui or coding.concept.id) for coding in codings]
    return len(pairs), score(found, [{cui} for _, cui in pairs])


def share_corrected(normalizer: Normalizer, misspellings: Sequence[str], corrections: Sequence[str]) -> float:
    hits = sum(normalizer.spell(wrong) == " ".join(split(right)) for wrong, right in zip(misspellings, corrections))
    return percent(hits, len(misspellings))
