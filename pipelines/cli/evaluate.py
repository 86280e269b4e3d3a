"""The `evaluate` commands."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ...models.errors import SitusError
from ..options import (
    ENCODING_HELP,
    VOCABULARY_HELP,
    Command,
    EventLabelOptions,
    RelationLabelOptions,
    local_path,
    option,
    required,
    several,
    switch,
)
from .vocab import METHODS

_MODELS_HELP = "score this model as it is, and after more training. It must not have been trained on these texts"
_SEEN_LABELS = "These figures hold only if {} was not trained on these labels. If it was, leave out --models."
_TITLES = {"situs": "From scratch", "paper": "The paper's method"}


@dataclass(kw_only=True)
class Events(EventLabelOptions):
    """Cross-validate a model of events and steps on your labelled notes."""

    models: str | None = option("DIR|starter", _MODELS_HELP)

    def execute(self) -> None:
        from ...models.events import STARTER, EventExtractor, adapt, load_procedures, train
        from ...models.events.evaluation import Evaluation
        from ...models.learning.folds import splits
        from ...models.learning.storage import StoredModel
        from ...models.text.parsing import Parser
        from ..labelling.stored_labels import read_label_sets
        from ..training.event_scores import details, summary

        procedures, parser = load_procedures(self.procedures), Parser(self.parser)
        extractor = partial(EventExtractor, procedures=self.procedures, parser=parser)
        base = StoredModel.read(STARTER if self.models == "starter" else self.models, "events") if self.models else None
        notes, *extra = read_label_sets(self, "notes")
        print(f"{sum(len(note.words) + len(note.sentences) for note in notes):,} labels in {len(notes):,} notes")
        fit, title = partial(train, features=self.features), _TITLES[self.features]
        if base:
            fit, title, as_it_is = partial(adapt, base), f"Built on {self.models}", Evaluation()
            as_it_is.test(extractor(base), notes)
            print(_SEEN_LABELS.format(self.models))
            print(summary(f"{self.models}, as it is", as_it_is, procedures), end="")
        evaluation = Evaluation()
        for training, tested in splits(notes, *extra):
            evaluation.test(extractor(fit(training, procedures=self.procedures, parser=parser)), tested)
        print(details(evaluation, procedures) + summary(f"{title}, cross-validated", evaluation, procedures), end="")


@dataclass(kw_only=True)
class Facts(Command):
    """Compare a run's facts with an abstractor's spreadsheet, and write the disagreements."""

    run: str = required("DIR", "a folder that `situs notes` wrote")
    labels: Path = required(
        "FILE", "a table with a row for each note and a column for each variable, or a label store", type=Path
    )
    id_column: str | None = option("NAME", "the column of ids (default: note_id, id, or the name that the run read)")
    skip_blanks: bool = switch("ignore blank cells (default: a blank means no, or not stated)")
    output: Path | None = option(
        "FILE", "where to write the disagreements (default: a new disagreements.csv)", type=local_path
    )
    overwrite: bool = switch("replace that file")
    encoding: str = option("NAME", ENCODING_HELP, "utf-8")

    def execute(self) -> None:
        from ...review.labelling.store import Store, is_store
        from ...transforms.io import files
        from ...transforms.io.inputs import read_rows
        from ...transforms.io.runs import Run
        from ..training.abstraction import Comparison

        if self.output and (self.output.is_dir() or self.output.resolve() == self.labels.resolve()):
            raise SitusError(f"--output {self.output} is a folder, or the labels. Name a new file, such as review.csv.")
        if self.output and self.output.exists() and not self.overwrite:
            raise SitusError(f"{self.output} exists. Name another --output, or add --overwrite.")
        run, id_column = Run.open(self.run, ["notes"]), self.id_column or "note_id"
        if is_store(self.labels):
            comparison = Comparison.of_store(run, Store.open(self.labels))
        else:
            aliases = {} if self.id_column else {id_column: ["id", run.manifest.columns.get("id", "id")]}
            rows = read_rows(self.labels, [id_column], aliases=aliases, encoding=self.encoding)
            comparison = Comparison.of(run, rows, id_column, skip_blanks=self.skip_blanks)
        # Someone may have written their verdicts into an earlier file.
        names = (Path(f"disagreements{f'-{number}' * (number > 1)}.csv") for number in count(1))
        output = self.output or next(name for name in names if self.overwrite or not name.exists())
        files.write_bytes(files.absolute(output), comparison.disagreements_csv())
        print(*comparison.lines(), sep="\n")
        print(f"\n{len(comparison.disagreements):,} disagreements, with their evidence, are in {output}")


@dataclass(kw_only=True)
class Relations(RelationLabelOptions):
    """Cross-validate a model of complaints and sites on your labelled questions."""

    models: str | None = option("DIR|starter", _MODELS_HELP)

    def execute(self) -> None:
        from ...models.learning.folds import splits
        from ...models.spatial.evaluation import Evaluation
        from ...models.spatial.model import Model
        from ...models.spatial.training import adapt, size, train
        from ...models.text.parsing import Parser
        from ..labelling.stored_labels import read_label_sets
        from ..training.relation_scores import paper_tables, tables

        base, parser = Model.read(None if self.models == "starter" else self.models), Parser(self.parser)
        questions, *extra = read_label_sets(self, "questions", self.extra_input)
        print(f"{size(questions)['sentences']:,} labelled sentences in {len(questions):,} documents")

        def cross_validate(fit: Callable[..., Model], **options: Any) -> Evaluation:
            evaluation = Evaluation()
            for training, tested in splits(questions, *extra):
                evaluation.test(fit(training, parser=parser, **options), tested, parser)
            return evaluation

        if self.models:
            as_it_is = Evaluation()
            as_it_is.test(base, questions, parser)
            print(_SEEN_LABELS.format(self.models))
            print(tables(f"{self.models}, as it is", as_it_is), end="")
            print(tables(f"Built on {self.models}, cross-validated", cross_validate(adapt, base=base)), end="")
            return
        print(paper_tables(cross_validate(train, lexicon=base.lexicon, features="paper")), end="")
        if self.features != "paper":
            print(tables("Situs", cross_validate(train, lexicon=base.lexicon)), end="")


@dataclass(kw_only=True)
class Concepts(Command):
    """Score each method of finding concepts, as Table 4 of Roberts et al. does."""

    labels: Path = required(
        "FILE", "a table with text, concept_ids (all acceptable ids), and optionally kind and fold", type=Path
    )
    folds: list[int] = several("N", "score only the rows of these folds", type=int)
    method: list[str] = option(None, "the methods to score (default: all)", list(METHODS), choices=METHODS, nargs="+")
    vocabulary: Path | None = option("DIR", VOCABULARY_HELP, type=Path)
    cuis: Path | None = option("FILE", "also score CUIs, from a table with text and cui", type=Path)
    misspellings: Path | None = option(
        "FILE", "also score spelling, from a table with misspelling and correction", type=Path
    )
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
