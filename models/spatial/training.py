"""Train a relations model, from nothing or on top of another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import SitusError
from ..labels.records import LabelledQuestion
from ..learning.card import Card, ParserUsed
from ..learning.storage import StoredModel
from ..text.parsing import Parser
from .gold import Gold
from .joint import JointMethod
from .lexicon import Lexicon
from .model import Model
from .noise import careless
from .paper import PaperMethod

_LONGEST_POST = 1500
"""In characters. Longer texts are seldom careless, and get no careless copy."""


def train(examples: Sequence[LabelledQuestion], lexicon: Lexicon, parser: Parser, features: str = "situs") -> Model:
    """From these examples alone. It takes some thousands of sentences to do well."""
    if not any(relation.indicator for example in examples for relation in example.relations):
        raise SitusError("The labels have no relation with an indicator to train on. Label more, or build on a model.")
    if features == "paper":
        return Model(lexicon, PaperMethod.fit(Gold(examples, lexicon), parser))
    copies = [careless(example) for example in examples if len(example.text) < _LONGEST_POST]
    return Model(lexicon, JointMethod.fit(Gold([*examples, *copies], lexicon), parser))


def adapt(examples: Sequence[LabelledQuestion], base: Model, parser: Parser) -> Model:
    """`base`, corrected where the examples show it wrong. It needs none of the text that `base` was trained on."""
    if not isinstance(base.method, JointMethod):
        raise SitusError("A model with the paper's features cannot be built on. Add --from-scratch.")
    return Model(base.lexicon, base.method.adapted(Gold(examples, base.lexicon), parser))


def card(
    label_sets: Iterable[tuple[str, Sequence[LabelledQuestion]]], parser: Parser, base: StoredModel | None = None
) -> Card:
    """What a model was made from: named sets of labels, a parser, and any model that it builds on."""
    trained_on = [{"labels": name, **size(examples)} for name, examples in label_sets]
    return Card(trained_on=trained_on, built_on=base and base.as_base(), parser=ParserUsed.of(parser))


def never_marked(examples: Sequence[LabelledQuestion]) -> list[str]:
    """What a model that is trained on these alone will never find."""
    mentions = [mention for example in examples for mention in example.mentions]
    marked = {
        "a predicate": any(mention.kind == "predicate" for mention in mentions),
        "negated": any(mention.negated for mention in mentions),
        "hypothetical": any(mention.hypothetical for mention in mentions),
        "someone else's": any(mention.other for mention in mentions),
    }
    return [name for name, present in marked.items() if not present]


def size(examples: Sequence[LabelledQuestion]) -> dict[str, Any]:
    return {
        "sentences": sum(len(example.regions) for example in examples),
        "mentions": dict(Counter(mention.kind for example in examples for mention in example.mentions).most_common()),
        "relations": sum(len(example.relations) for example in examples),
    }
