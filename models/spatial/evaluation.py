"""Score a model against labelled questions, with mentions given and from raw text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..extraction import Document, GivenMention
from ..labels.records import LabelledQuestion
from ..learning.scores import Tally
from ..text.parsing import Parser
from .extractor import SpatialExtractor
from .gold import Gold
from .model import Model
from .paper import PaperMethod, Roles, add_coords, no_arg_filter
from .scoring import Items, compare, found_items


@dataclass(frozen=True)
class Evaluation:
    given: Tally = field(default_factory=Tally)
    raw: Tally = field(default_factory=Tally)
    stages: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """For the paper's method: its classifiers alone (""), and with each post-processor."""

    def test(self, model: Model, examples: Sequence[LabelledQuestion], parser: Parser) -> None:
        extractor = SpatialExtractor(model, parser=parser)
        raw = [example.document for example in examples]
        given = list(map(_with_mentions, examples))
        for tally, documents in ((self.raw, raw), (self.given, given)):
            for example, question in zip(examples, extractor(documents)):
                compare(tally, example, found_items(example, question))
        if isinstance(model.method, PaperMethod):
            self._by_stage(model.method, Gold(examples, model.lexicon), examples, parser)

    def _by_stage(self, method: PaperMethod, gold: Gold, examples: Sequence[LabelledQuestion], parser: Parser) -> None:
        batch, mentions = gold.batch, gold.mentions
        parses = parser(batch.sentences[number].words for number in method.to_parse(batch, mentions))
        plain = method.roles(batch, mentions, parses)
        stages = {"": plain, "NoArgFilter": no_arg_filter(plain), "AddCoords": add_coords(plain, batch, mentions)}
        for name, roles in stages.items():
            for example, found in zip(examples, _role_items(roles, gold)):
                compare(self.stages[name], example, found)


def _with_mentions(example: LabelledQuestion) -> Document:
    return replace(example.document, mentions=[GivenMention(*each.span, each.kind) for each in example.mentions])


def _role_items(roles: Roles, gold: Gold) -> list[Items]:
    batch, mentions = gold.batch, gold.mentions
    found: list[Items] = [defaultdict(list) for _ in batch.documents]
    for number, place in enumerate(roles.indicators.first.tolist()):
        if gold.labelled[place]:
            items, indicator = found[batch.owners[batch.sentence[place]]], batch.offsets(place, place)
            items["indicator"].append((indicator,))
            for role, pairs in (("trajector", roles.trajectors), ("landmark", roles.landmarks)):
                arguments = mentions[pairs.right[pairs.left == number]]
                items[role] += [(indicator, batch.offsets(*span)) for span in zip(arguments.first, arguments.last)]
    return found
