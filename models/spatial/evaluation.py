"""Cross-validate by document, with mentions given and from raw text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import SitusError
from ..extraction import GivenMention
from ..fingerprints import fingerprint
from ..text.parsing import Parser
from .extractor import SpatialExtractor
from .gold import Gold
from .labels import Example
from .model import Model
from .paper import PaperMethod, Roles, add_coords, no_arg_filter
from .scoring import Item, Tally, found_items

FOLDS = 4


@dataclass(frozen=True)
class Evaluation:
    given: Tally = field(default_factory=Tally)
    raw: Tally = field(default_factory=Tally)
    stages: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """For the paper's method: its classifiers alone (""), and with each post-processor."""

    def add(self, model: Model, examples: Sequence[Example], parser: Parser) -> None:
        extractor = SpatialExtractor(model, parser=parser)
        raw = [example.document for example in examples]
        given = [replace(e.document, mentions=[GivenMention(*label[:3]) for label in e.mentions]) for e in examples]
        for tally, documents in ((self.raw, raw), (self.given, given)):
            for example, question in zip(examples, extractor(documents)):
                tally.add(example, found_items(example, question))
        if isinstance(model.method, PaperMethod):
            self._add_stages(model.method, Gold(examples, model.lexicon), examples, parser)

    def _add_stages(self, method: PaperMethod, gold: Gold, examples: Sequence[Example], parser: Parser) -> None:
        batch, mentions = gold.batch, gold.mentions
        parses = parser(batch.sentences[number].words for number in method.to_parse(batch, mentions))
        plain = method.roles(batch, mentions, parses)
        stages = {"": plain, "NoArgFilter": no_arg_filter(plain), "AddCoords": add_coords(plain, batch, mentions)}
        for name, roles in stages.items():
            for example, found in zip(examples, _role_items(roles, gold)):
                self.stages[name].add(example, found)


def cross_validate(
    examples: Sequence[Example], extra: Sequence[Example], fit: Callable[[Sequence[Example]], Model], parser: Parser
) -> Evaluation:
    """`extra` examples only train, and never a model that is then scored on their document."""
    evaluation = Evaluation()
    for training, held_out in splits(examples, extra):
        evaluation.add(fit(training), held_out, parser)
    return evaluation


def splits(examples: Sequence[Example], extra: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """By the labels' own folds if all have one. Otherwise the documents are dealt out in the order of their hashes."""
    folds = {example.id: example.fold for example in examples}
    if None in folds.values():
        folds = {id_: number % FOLDS for number, id_ in enumerate(sorted(folds, key=fingerprint))}
    if len(set(folds.values())) < 2:
        raise SitusError("Cross-validation needs labels in at least two documents and two folds. Label more.")
    for fold in sorted(set(folds.values()), key=str):
        held_out = [example for example in examples if folds[example.id] == fold]
        yield [example for example in (*examples, *extra) if folds.get(example.id) != fold], held_out


def _role_items(roles: Roles, gold: Gold) -> list[dict[str, list[Item]]]:
    batch, mentions = gold.batch, gold.mentions
    found: list[dict[str, list[Item]]] = [defaultdict(list) for _ in batch.documents]
    for number, place in enumerate(roles.indicators.first.tolist()):
        if gold.labelled[place]:
            items, indicator = found[batch.owners[batch.sentence[place]]], batch.offsets(place, place)
            items["indicator"].append((indicator,))
            for role, pairs in (("trajector", roles.trajectors), ("landmark", roles.landmarks)):
                arguments = mentions[pairs.right[slice(*np.searchsorted(pairs.left, [number, number + 1]))]]
                items[role] += [(indicator, batch.offsets(*span)) for span in zip(arguments.first, arguments.last)]
    return found
