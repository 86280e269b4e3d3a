"""Train a relations model, from nothing or on top of another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..errors import SitusError
from ..labels.records import LabelledQuestion, Marks
from ..learning.card import Card, ParserUsed
from ..learning.memory import sentence_key
from ..learning.storage import StoredModel
from ..text.parsing import Parser
from .gold import Gold
from .joint import JointMethod
from .lexicon import Lexicon
from .model import Model
from .noise import careless
from .paper import PaperMethod
from .remembered import given_sentences, sentence_labels
from .status import StatusModel

_LONGEST_POST = 1500
"""In characters. Longer texts are seldom careless, and get no careless copy."""


def train(examples: Sequence[LabelledQuestion], lexicon: Lexicon, parser: Parser, features: str = "situs") -> Model:
    """From these examples alone. It takes some thousands of sentences to do well.

    The starter reads any part of the status that they never mark, and all of it for the paper's method.
    """
    if not any(relation.indicator for example in examples for relation in example.relations):
        raise SitusError("The labels have no relation with an indicator to train on. Label more, or build on a model.")
    if features == "paper":
        with_sites = [example for example in examples if Marks.SITES in example.marks]
        return Model(lexicon, PaperMethod.fit(Gold(with_sites, lexicon), parser), Model.read().status)
    gold = Gold(with_careless_copies(examples), lexicon)
    method = JointMethod.fit(gold, parser)
    status = StatusModel.fit(gold, method.mentions(gold.batch, within=gold.labelled))
    return Model(lexicon, method, status if status.is_whole else status.completed(Model.read().status))


def with_careless_copies(examples: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    """Labels of complaints alone are many, and every other one is copied."""
    copied = (each for number, each in enumerate(examples) if Marks.SITES in each.marks or number % 2)
    return [*examples, *(careless(each) for each in copied if len(each.text) < _LONGEST_POST)]


def adapt(examples: Sequence[LabelledQuestion], base: Model, parser: Parser) -> Model:
    """`base`, corrected where the examples show it wrong. It needs none of the text that `base` was trained on."""
    if not isinstance(base.method, JointMethod):
        raise SitusError("A model with the paper's features cannot be built on. Add --from-scratch.")
    gold = Gold(_without_copies(examples), base.lexicon)
    method = base.method.adapted(gold, parser)
    status = base.status.adapted(gold, method.mentions(gold.batch, within=gold.labelled))
    return remember(replace(base, method=method, status=status), examples)


def remember(model: Model, examples: Sequence[LabelledQuestion]) -> Model:
    """The model, made to give these labels wherever their sentences recur."""
    given = (sentence for example in examples for sentence in given_sentences(example))
    return replace(model, remembered=model.remembered.with_labels(given))


def _without_copies(examples: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    """A thousand copies of a sentence say no more of other sentences than one does."""
    seen, kept = set(), []
    for example in examples:
        labels = {(sentence_key(example.document, index), each) for index, each in sentence_labels(example).items()}
        if not labels or not labels <= seen:
            kept.append(example)
        seen |= labels
    return kept


def card(
    label_sets: Iterable[tuple[str, Sequence[LabelledQuestion]]], parser: Parser, base: StoredModel | None = None
) -> Card:
    """What a model was made from: named sets of labels, a parser, and any model that it builds on."""
    trained_on = [{"labels": name, **size(examples)} for name, examples in label_sets]
    return Card(trained_on=trained_on, built_on=base and base.as_base(), parser=ParserUsed.of(parser))


def never_marked(examples: Sequence[LabelledQuestion]) -> list[str]:
    """What a model cannot learn from these alone."""
    mentions = [mention for example in examples for mention in example.mentions]
    marked = {
        "a predicate": any(mention.kind == "predicate" for mention in mentions),
        "denied": any(mention.negated for mention in mentions),
        "hypothetical": any(mention.hypothetical for mention in mentions),
        "someone else's": any(mention.other for mention in mentions),
        "past": any(mention.past for mention in mentions),
    }
    return [name for name, present in marked.items() if not present]


def size(examples: Sequence[LabelledQuestion]) -> dict[str, Any]:
    return {
        "sentences": sum(len(example.regions) for example in examples),
        "mentions": dict(Counter(mention.kind for example in examples for mention in example.mentions).most_common()),
        "relations": sum(len(example.relations) for example in examples),
    }
