"""The `evaluate` commands."""

import json
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ..options import (
    VOCABULARY_HELP,
    Command,
    EventLabelOptions,
    RelationLabelOptions,
    option,
    required,
    several,
    switch,
)
from .vocab import METHODS

_MODELS_HELP = "score this model as it is, and after building on it. It must not have been trained on these texts"


@dataclass(kw_only=True)
class Events(EventLabelOptions):
    """Cross-validate events and steps by note, from raw text."""

    models: str | None = option("DIR|starter", _MODELS_HELP)

    def execute(self) -> None:
        from ...models.events import STARTER, TYPES, EventExtractor, load_procedures
        from ...models.events.evaluation import Evaluation
        from ...models.learning.storage import StoredModel
        from ...models.text.parsing import Parser
        from ..training.event_scores import cross_validated, print_table, summary
        from ..training.events import read_notes
        from ..training.score_tables import SEEN_LABELS

        procedures, parser = load_procedures(self.procedures), Parser(self.parser)
        base = StoredModel.read(STARTER if self.models == "starter" else self.models, "events") if self.models else None
        notes = read_notes(self.labels, self)
        print(f"{sum(len(note.labels) for note in notes):,} labels in {len(notes):,} notes")
        if base:
            print(SEEN_LABELS.format(self.models))
            as_it_is = Evaluation()
            as_it_is.add(EventExtractor(base, procedures=self.procedures, parser=parser), notes)
            print_table(f"{self.models}, as it is", summary(as_it_is, procedures))
        evaluation = cross_validated(notes, base, self, parser)
        print_table("Event types", ((name, evaluation.score("type", name)) for name in TYPES[::-1]))
        for name, procedure in procedures.items():
            steps = ((f"{step.id} {step.name}", evaluation.score("step", name, step.id)) for step in procedure.steps)
            print_table(f"Steps: {name}", steps)
        print(f"\n{'Confidence':<12}{'right':>7}{'events':>8}")
        for each in evaluation.reliability():
            print(f"{100 * each.confidence:<12.1f}{100 * each.accuracy:7.1f}{each.events:8,}")
        print(f"Expected calibration error: {100 * evaluation.calibration_error():.1f} points")
        how = (
            f"Built on {self.models}" if base else "The paper's method" if self.features == "paper" else "From scratch"
        )
        print_table(f"{how}, cross-validated", summary(evaluation, procedures))


@dataclass(kw_only=True)
class Relations(RelationLabelOptions):
    """Cross-validate mentions and spatial relations by document, beside the paper's method."""

    models: str | None = option("DIR|starter", _MODELS_HELP)

    def execute(self) -> None:
        from ...models.spatial.evaluation import Evaluation, cross_validate
        from ...models.spatial.model import Model
        from ...models.spatial.training import adapt, size, train
        from ...models.text.parsing import Parser
        from ..training.relation_scores import print_figures, print_table, score_rows, table_3
        from ..training.relations import read_label_sets
        from ..training.score_tables import SEEN_LABELS

        base, parser = Model.read(None if self.models == "starter" else self.models), Parser(self.parser)
        examples, *more = read_label_sets(self)
        extra = [example for examples in more for example in examples]
        print(f"{size(examples)['sentences']:,} labelled sentences in {len(examples):,} documents")
        if self.models:
            print(SEEN_LABELS.format(self.models))
            as_it_is = Evaluation()
            as_it_is.add(base, examples, parser)
            print_figures(f"{self.models}, as it is", as_it_is)
            built_on = cross_validate(examples, extra, partial(adapt, base=base, parser=parser), parser)
            print_figures(f"Built on {self.models}, cross-validated", built_on)
            return
        paper = cross_validate(
            examples, extra, partial(train, lexicon=base.lexicon, parser=parser, features="paper"), parser
        )
        print_table("The paper's method, mentions given (its Table 3)", table_3(paper))
        print_table("The paper's method, raw text", score_rows(paper.raw, ("disorder", "anatomy", "triple")))
        if self.features != "paper":
            own = cross_validate(examples, extra, partial(train, lexicon=base.lexicon, parser=parser), parser)
            print_figures("Situs", own)


@dataclass(kw_only=True)
class Concepts(Command):
    """Score each method of finding concepts, as Table 4 of Roberts et al. does."""

    labels: Path = required(
        "FILE", "Parquet with text, concept_ids (every acceptable id, or none), and optionally kind and fold", type=Path
    )
    folds: list[int] = several("N", "score only the rows of these folds", type=int)
    method: list[str] = option(None, "default: all", list(METHODS), choices=METHODS, nargs="+")
    vocabulary: Path | None = option("DIR", VOCABULARY_HELP, type=Path)
    cuis: Path | None = option("FILE", "also score CUIs: Parquet with text and cui", type=Path)
    misspellings: Path | None = option("FILE", "TSV with misspelling and correction", type=Path)
    json: bool = switch("print JSON in place of the table")

    def execute(self) -> None:
        from ...models.concepts import Normalizer, Vocabulary
        from ...models.concepts.evaluation import score_cuis, share_corrected
        from ..training.concepts import read_labels, read_pairs, report_lines, score_method

        normalizer = Normalizer(Vocabulary.open(self.vocabulary))
        labels = read_labels(self.labels, self.folds)
        kinds = sorted({row.cells["kind"] for row in labels if "kind" in row.cells})
        groups = {"all": labels} | {kind: [row for row in labels if row.cells.get("kind") == kind] for kind in kinds}
        report: dict[str, Any] = {
            "items": {name: len(rows) for name, rows in groups.items()},
            "methods": {
                m: {name: score_method(normalizer, m, rows) for name, rows in groups.items()} for m in self.method
            },
        }
        if self.cuis:
            texts, cuis = read_pairs(self.cuis, "text", "cui")
            items, scores = score_cuis(normalizer, texts, cuis, self.method[0])
            report["cuis"] = {"method": self.method[0], "items": items, **asdict(scores)}
        if self.misspellings:
            written, meant = read_pairs(self.misspellings, "misspelling", "correction")
            report["misspellings"] = {"items": len(written), "corrected": share_corrected(normalizer, written, meant)}
        print(json.dumps(report, indent=1) if self.json else "\n".join(report_lines(report)))
