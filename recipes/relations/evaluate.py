"""Cross-validate the starter's recipe: python -m recipes.relations.evaluate DATA

Each fold leaves a quarter of the questions, of the notes and of PsyTAR's reviews out of every set of labels.
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

import pyarrow.parquet as pq

from situs.models.labels.question_files import read_questions
from situs.models.labels.records import LabelledQuestion, Span
from situs.models.learning.folds import FOLDS
from situs.models.learning.scores import percent
from situs.models.spatial import SpatialExtractor
from situs.models.spatial.evaluation import Evaluation
from situs.models.spatial.model import Model
from situs.models.spatial.training import train
from situs.models.text.parsing import Parser
from situs.pipelines.training.relation_scores import tables

from .label_sets import MESSAGES, NOTES, RECIPE, examples_of, excerpts, read_label_sets, read_texts


class Overlaps:
    """PsyTAR's spans are wider than Situs's, so two match if they overlap at all."""

    def __init__(self, data: Path, texts: Mapping[str, str]) -> None:
        self._texts, self._spans = texts, defaultdict[str, list[Span]](list)
        for row in pq.read_table(data / "labels/psytar_spans.parquet").to_pylist():
            self._spans[row["question_id"]].append((row["start"], row["end"]))
        self.ids = list(self._spans)
        self._are_right: list[bool] = []
        self._are_found: list[bool] = []

    def test(self, extractor: SpatialExtractor, ids: Sequence[str]) -> None:
        for id_, question in zip(ids, extractor(self._texts[id_] for id_ in ids)):
            found = [(each.start, each.end) for each in question.mentions if each.kind != "anatomy"]
            self._are_right += _overlap(found, self._spans[id_])
            self._are_found += _overlap(self._spans[id_], found)

    def __str__(self) -> str:
        precision, recall = (percent(sum(flags), len(flags)) for flags in (self._are_right, self._are_found))
        return f"\nPsyTAR's {len(self._are_found):,} spans: precision {precision:.1f}, recall {recall:.1f}"


def _overlap(spans: Sequence[Span], others: Sequence[Span]) -> list[bool]:
    return [any(start < stop and begin < end for begin, stop in others) for start, end in spans]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    data = arguments.parse_args().data
    texts, parser, lexicon = read_texts(data), Parser(), Model.read().lexicon
    label_sets, psytar = read_label_sets(data, texts), Overlaps(data, texts)
    sentences = excerpts(label_sets[NOTES])
    tested: dict[str, list[LabelledQuestion]] = {
        "Relations": read_questions(data / "labels", lambda _: texts),
        "Predicates and their sites": read_questions(RECIPE / "held_out", lambda _: texts),
        "Sides": label_sets["more of them, and of sample clinical notes"],
        "Complaints": label_sets[MESSAGES],
        "Clinical sentences, --written-by clinician": sentences,
        "Clinical sentences, without it": [replace(each, written_by="patient") for each in sentences],
    }
    given_folds = {each.id: each.fold for each in tested["Relations"]}

    def fold_of(id_: str) -> int | None:
        """None for synthetic text. A review's sentences have ids that begin alike."""
        return given_folds.get(id_, crc32(id_.partition(":")[0].encode()) % FOLDS) if id_ in texts else None

    evaluations = defaultdict[str, Evaluation](Evaluation)
    for fold in range(FOLDS):
        kept = {name: [each for each in examples if fold_of(each.id) != fold] for name, examples in label_sets.items()}
        model = train(examples_of(kept), lexicon, parser)
        for title, examples in tested.items():
            evaluations[title].test(model, [each for each in examples if fold_of(each.id) == fold], parser)
        psytar.test(SpatialExtractor(model, parser=parser), [id_ for id_ in psytar.ids if fold_of(id_) == fold])
    print(*(tables(title, evaluation) for title, evaluation in evaluations.items()), psytar, sep="")


if __name__ == "__main__":
    main()
