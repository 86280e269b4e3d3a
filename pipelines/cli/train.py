"""The `train` commands."""

from dataclasses import dataclass

from ...models.errors import SitusError
from ..options import EventLabelOptions, RelationLabelOptions, WritesOutput, local_path, option, switch


@dataclass(kw_only=True)
class Events(WritesOutput, EventLabelOptions):
    """Train a model of events and steps. It builds on the starter model unless told otherwise."""

    models: str | None = option("DIR", "the model to build on (default: the starter)")
    from_scratch: bool = switch("learn from these labels alone")

    def __post_init__(self) -> None:
        if self.models and self.from_scratch:
            raise SitusError("--from-scratch is not allowed with --models. Leave one out.")

    def execute(self) -> None:
        from ...models.events import STARTER
        from ...models.learning.storage import StoredModel
        from ...models.text.parsing import Parser
        from ..training.events import fit, read_notes

        output = local_path(self.output)
        if (output / "events.json").exists() and not self.overwrite:
            raise SitusError(f"{output} already holds a model for events. Name another --output, or add --overwrite.")
        base = (
            None
            if self.from_scratch or self.features == "paper"
            else StoredModel.read(self.models or STARTER, "events")
        )
        notes = [note for path in (self.labels, *self.extra) for note in read_notes(path, self)]
        model = fit(notes, base, self, Parser(self.parser))
        model.write(output, overwrite=self.overwrite)
        how = f"on top of {self.models or 'the starter model'}" if base else "from scratch"
        print(f"Trained {how} on {model.card['trained_on']['labels']:,} labels in {len(notes):,} notes.")
        print(
            f"Use it with: situs notes --models {output}"
            + (f" --procedures {self.procedures}" if self.procedures else "")
        )


@dataclass(kw_only=True)
class Relations(WritesOutput, RelationLabelOptions):
    """Train a model of mentions and spatial relations. It builds on the starter model unless told otherwise."""

    models: str | None = option("DIR", "the model to build on (default: the starter)")
    from_scratch: bool = switch("learn from these labels alone, keeping only the model's lexicon")

    def execute(self) -> None:
        from ...models.learning.storage import StoredModel
        from ...models.spatial.model import STARTER, Model
        from ...models.spatial.training import adapt, card, size, train
        from ...models.text.parsing import Parser
        from ..training.relations import never_labelled, read_label_sets

        output = local_path(self.output)
        if (output / "relations.json").exists() and not self.overwrite:
            raise SitusError(
                f"{output} already holds a model for relations. Name another --output, or add --overwrite."
            )
        stored, parser = StoredModel.read(self.models or STARTER, "relations"), Parser(self.parser)
        sets = read_label_sets(self)
        examples = [example for examples in sets for example in examples]
        builds_on = not self.from_scratch and self.features != "paper"
        base = Model.of(stored)
        model = adapt(examples, base, parser) if builds_on else train(examples, base.lexicon, parser, self.features)
        names = [path.resolve().name for path in (self.labels, *self.extra)]
        model.store(card(zip(names, sets), parser, stored if builds_on else None)).write(
            output, overwrite=self.overwrite
        )
        how, counts = f"on top of {self.models or 'the starter model'}" if builds_on else "from scratch", size(examples)
        print(f"Trained {how} on {counts['sentences']:,} sentences and {counts['relations']:,} relations.")
        if not builds_on and self.features != "paper" and (unlabelled := never_labelled(examples)):
            print(f"The labels mark nothing as {', '.join(unlabelled)}, so neither will this model.")
        print(f"Use it with: situs questions --models {output}")
