"""The `train` commands."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...models.errors import SitusError
from ...models.writing import write_together
from ..options import EventLabelOptions, LabelOptions, RelationLabelOptions, WritesOutput, local_path, option, switch

if TYPE_CHECKING:
    from ..training.recall import Recall


@dataclass(kw_only=True)
class _Train(WritesOutput, LabelOptions):
    models: str | None = option("DIR", "the model to build on (default: the shipped starter model)")
    from_scratch: bool = switch("learn from these labels alone")
    mistakes: Path | None = option("FILE", "write the labels that the model still gets wrong, as CSV", type=local_path)

    @property
    def builds_on(self) -> bool:
        return not self.from_scratch and self.features != "paper"

    def check_mistakes(self) -> None:
        if self.mistakes and self.mistakes.exists() and (self.mistakes.is_dir() or not self.overwrite):
            raise SitusError(f"{self.mistakes} exists. Name another file for --mistakes, or add --overwrite.")

    def report(self, amount: str, command: str, recall: "Recall") -> None:
        how = f"on top of {self.models or 'the starter model'}" if self.builds_on else "from scratch"
        print(f"Trained {how} on {amount}.")
        print(*recall.lines(), sep="\n")
        if self.mistakes:
            write_together({self.mistakes: recall.as_csv()})
        elif recall.mistakes:
            print("Add --mistakes FILE to list them.")
        print(f"Use it with: situs {command} --models {self.output}")


@dataclass(kw_only=True)
class Events(_Train, EventLabelOptions):
    """Train a model of events and steps, for `situs notes`."""

    def __post_init__(self) -> None:
        if self.models and self.from_scratch:
            raise SitusError("--from-scratch is not allowed with --models. Leave one out.")

    def execute(self) -> None:
        from ...models.events import STARTER, EventExtractor, adapt, remember, train
        from ...models.learning.storage import StoredModel, check_writable
        from ...models.text.parsing import Parser
        from ..labelling.stored_labels import read_label_sets
        from ..training.recall import recall_of_notes

        output, parser = local_path(self.output), Parser(self.parser)
        check_writable(output, "events", overwrite=self.overwrite)
        self.check_mistakes()
        base = StoredModel.read(self.models or STARTER, "events") if self.builds_on else None
        notes = [note for notes in read_label_sets(self, "notes") for note in notes]
        if base:
            model = adapt(base, notes, procedures=self.procedures, parser=parser)
        else:
            model = train(notes, features=self.features, procedures=self.procedures, parser=parser)
            model = remember(model, notes, procedures=self.procedures, parser=parser)
        model.write(output, overwrite=self.overwrite)
        labels = sum(len(note.words) + len(note.sentences) + bool(note.case) for note in notes)
        recall = recall_of_notes(EventExtractor(model, procedures=self.procedures, parser=parser), notes)
        command = f"notes --procedures {self.procedures}" if self.procedures else "notes"
        self.report(f"{labels:,} labels in {len(notes):,} notes", command, recall)


@dataclass(kw_only=True)
class Relations(_Train, RelationLabelOptions):
    """Train a model of complaints and sites, for `situs questions`."""

    from_scratch: bool = switch("learn from these labels alone, keeping only the model's word lists")

    def execute(self) -> None:
        from ...models.learning.storage import StoredModel, check_writable
        from ...models.spatial import SpatialExtractor
        from ...models.spatial.model import STARTER, Model
        from ...models.spatial.training import adapt, card, never_marked, remember, size, train
        from ...models.text.parsing import Parser
        from ..labelling.stored_labels import read_label_sets
        from ..training.recall import recall_of_questions

        output, parser = local_path(self.output), Parser(self.parser)
        check_writable(output, "relations", overwrite=self.overwrite)
        self.check_mistakes()
        stored = StoredModel.read(self.models or STARTER, "relations")
        label_sets, base = read_label_sets(self, "questions", self.extra_input), Model.of(stored)
        questions = [question for questions in label_sets for question in questions]
        if self.builds_on:
            model = adapt(questions, base, parser)
        else:
            model = remember(train(questions, base.lexicon, parser, self.features), questions)
            if self.features != "paper" and (unmarked := never_marked(questions)):
                print(f"The labels mark nothing as {', '.join(unmarked)}, so they cannot teach that.")
        names = [path.resolve().name for path in (self.labels, *self.extra)]
        made_from = card(zip(names, label_sets), parser, stored if self.builds_on else None)
        model.store(made_from).write(output, overwrite=self.overwrite)
        amount = "{sentences:,} sentences and {relations:,} relations".format(**size(questions))
        self.report(amount, "questions", recall_of_questions(SpatialExtractor(model, parser=parser), questions))
