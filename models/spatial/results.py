"""Turn a batch's arrays into each question's records."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..extraction import GivenMention
from ..phrase import Kind, Node
from ..text.parsing import Words
from ..text.parsing.cleaning import clean
from ..text.sides import Side, spell_sides
from .batch import ANATOMY, KINDS, Batch, Spans
from .laterality import sides
from .layout import MentionLayout
from .links import Links, best_of_each, marked
from .model import Model
from .phrases import phrases
from .qualifiers import qualifiers_of
from .records import Mention, Question, Relation
from .remembered import Recalled
from .sites import Edge, with_exceptions, with_roles
from .status import STATUSES

_LONGEST_NODE, _LONGEST_TEXT = 200, 2000
"""In characters, after and before cleaning. A given span can be of any length."""


def questions(
    batch: Batch, spans: Spans, links: Links, given: Sequence[Sequence[GivenMention] | None], model: Model
) -> list[Question]:
    if not len(spans) and not any(given):
        return [Question([], [], []) for _ in given]
    labelled = Recalled(batch, model.remembered).among(spans)
    links = labelled.links(links)
    # In order, and a pair only once, though it be read both as a compound and through an indicator.
    links = links[best_of_each(links.trajector * len(spans) + links.landmark, links.confidence)]
    bounds = batch.owners[batch.sentence[spans.first]].searchsorted(np.arange(len(given) + 1))
    layout = MentionLayout(batch, spans)
    mentions = _mentions(layout, links, model, given, bounds.tolist())
    leads, qualifiers = _leads(batch, spans), qualifiers_of(layout)
    rows = list(zip(*(part.tolist() for part in (links.trajector, links.landmark, links.first, links.last))))
    confidences = links.confidence.astype(float).round(4).tolist()
    results = []
    for document, found, (base, beyond), (start, stop) in zip(
        batch.documents, mentions, pairwise(bounds.tolist()), pairwise(links.trajector.searchsorted(bounds).tolist())
    ):
        if not found:
            results.append(Question([], [], []))
            continue
        relations, edges = [], []
        for (trajector, landmark, first, last), confidence in zip(rows[start:stop], confidences[start:stop]):
            ends = trajector - base, landmark - base
            if first:
                begin, end = batch.offsets(first, last)
                relations.append(Relation(*ends, document.text[begin:end], begin, end, confidence))
            else:
                relations.append(Relation(*ends, None, None, None, confidence))
            edges.append(Edge(*ends, " ".join(batch.words[first : last + 1]).lower() or None))
        own_leads = leads[base:beyond]
        found, edges = with_exceptions(found, own_leads, with_roles(found, own_leads, edges))
        found, edges = labelled.question(base, found, edges)
        relations = [
            each if edge.role == "at" else each._replace(role=edge.role) for each, edge in zip(relations, edges)
        ]
        results.append(Question(found, relations, phrases(found, edges, qualifiers[base:beyond])))
    return results


def _leads(batch: Batch, spans: Spans) -> list[Words]:
    """For each mention, the words since the one before it in its sentence, in lower case."""
    starts = np.maximum(np.append(0, spans.last + 1)[:-1], batch.begins[batch.sentence[spans.first]])
    return [tuple(batch.lowered[start:stop]) for start, stop in zip(starts.tolist(), spans.first.tolist())]


def _mentions(
    layout: MentionLayout,
    links: Links,
    model: Model,
    given: Sequence[Sequence[GivenMention] | None],
    bounds: list[int],
) -> list[list[Mention]]:
    batch, spans = layout.batch, layout.mentions
    complaint = spans.kind != ANATOMY
    statuses = model.status(layout, wanted=complaint | ~marked(links.landmark, len(spans)))
    other = statuses.other.tolist()
    # A site is its complaint's owner's. Complaints come first, and chains of sites run from left to right.
    for row in np.argsort(~complaint[links.trajector], kind="stable").tolist():
        other[links.landmark[row]] = other[links.trajector[row]]
    numbers = batch.sentence[spans.first]
    columns = (
        spans.first - batch.begins[numbers],
        spans.last - batch.begins[numbers],
        numbers - batch.first_sentences[batch.owners[numbers]],
        spans.kind,
        np.where(complaint, np.array(STATUSES, object)[statuses.status], np.array(None)),
        np.where(complaint, statuses.confidence.astype(float).round(4), np.array(None)),
    )
    rows = list(zip(*(column.tolist() for column in columns), other, sides(layout)))
    results = []
    for document, offsets, (begin, stop) in zip(batch.documents, given, pairwise(bounds)):
        found = []
        for first, last, number, kind, status, confidence, is_other, side in rows[begin:stop]:
            sentence = document.sentences[number]
            if offsets is None:
                start, end = sentence.starts[first], sentence.ends[last]
            else:
                start, end = offsets[len(found)].start, offsets[len(found)].end
            text, whose = document.text[start:end], "other" if is_other else "self"
            node = _node(text[:_LONGEST_TEXT], KINDS[kind], side)
            mention = Mention(
                start=start,
                end=end,
                text=text,
                kind=node.kind,
                negated=status == "denied",
                hypothetical=status == "hypothetical",
                experiencer=whose,
                laterality=side,
                sentence=number,
                node=node,
                status=status,
                status_confidence=confidence,
            )
            found.append(mention)
        results.append(found + [_unread(span, document.text) for span in (offsets or ())[len(found) :]])
    return results


def _unread(span: GivenMention, document: str) -> Mention:
    """A given span that touches no word. Nothing speaks against its being current, and nothing for it."""
    text, is_site = document[span.start : span.end], span.kind == "anatomy"
    return Mention(
        start=span.start,
        end=span.end,
        text=text,
        kind=span.kind,
        negated=False,
        hypothetical=False,
        experiencer="self",
        laterality=None,
        sentence=None,
        node=_node(text[:_LONGEST_TEXT], span.kind, None),
        status=None if is_site else "current",
        status_confidence=None if is_site else 0.0,
    )


@lru_cache(1 << 14)
def _node(text: str, kind: Kind, side: Side | None) -> Node:
    if not (text.isascii() and text.replace(" ", "").isalnum()):
        text = clean(text).text.replace("\n>", " ")
    text = " ".join(text[:_LONGEST_NODE].split())
    return Node(spell_sides(text) if side else text, kind, side)
