"""Train a relations model, from nothing or on top of another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import SitusError
from ..learning.storage import StoredModel
from ..text.parsing import Parser
from .gold import Gold
from .joint import JointMethod
from .labels import Example
from .lexicon import Lexicon
from .model import Model
from .noise import careless
from .paper import PaperMethod

_LONGEST_POST = 1500
"""In characters. Longer texts are seldom careless, and get no careless copy."""


def train(examples: Sequence[Example], lexicon: Lexicon, parser: Parser, features: str = "situs") -> Model:
    """From these examples alone. It takes some thousands of sentences to do well."""
    if not any(relation.indicator for example in examples for relation in example.relations):
        raise SitusError("The labels have no relation with an indicator to train on. Label more, or build on a model.")
    if features == "paper":
        return Model(lexicon, PaperMethod.fit(Gold(examples, lexicon), parser))
    copies = [careless(example) for example in examples if len(example.document.text) < _LONGEST_POST]
    return Model(lexicon, JointMethod.fit(Gold([*examples, *copies], lexicon), parser))


def adapt(examples: Sequence[Example], base: Model, parser: Parser) -> Model:
    """`base`, corrected where the examples show it wrong. It needs none of the text that `base` was trained on."""
    if not isinstance(base.method, JointMethod):
        raise SitusError("A model with the paper's features cannot be built on. Add --from-scratch.")
    return Model(base.lexicon, base.method.adapted(Gold(examples, base.lexicon), parser))


def card(
    label_sets: Iterable[tuple[str, Sequence[Example]]], parser: Parser, base: StoredModel | None = None
) -> dict[str, Any]:
    """What a model was made from: named sets of labels, a parser, and any model that it builds on."""
    return {
        "trained_on": [{"labels": name, **size(examples)} for name, examples in label_sets],
        "built_on": base and {"fingerprint": base.fingerprint, "trained_on": base.card.get("trained_on")},
        "parser": {"name": Path(parser.name).name, "fingerprint": parser.fingerprint},
    }


def size(examples: Sequence[Example]) -> dict[str, Any]:
    return {
        "sentences": sum(len(example.regions) for example in examples),
        "mentions": dict(Counter(mention.kind for example in examples for mention in example.mentions).most_common()),
        "relations": sum(len(example.relations) for example in examples),
    }
