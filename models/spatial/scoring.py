"""Compare what was found with the labels: precision, recall and F1 under one-to-one matching of spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from ..labels.records import LabelledQuestion, Marks, MentionLabel, RelationLabel, Span
from ..learning.scores import Score, Tally
from .records import Question

SLACK = 25
"""Two spans match if they overlap and their ends differ by at most this many characters in all."""

Item = tuple[Span, ...]
Items = defaultdict[str, list[Item]]
"""What each measure counts."""
# A side is compared as one more span, and these three do not overlap.
_SIDES = {"left": (0, 1), "right": (1, 2), "both": (2, 3)}


def compare(tally: Tally, example: LabelledQuestion, found: Items) -> None:
    """Add one question's scores."""
    wanted = items(example, example.mentions, example.relations)
    for measure in {*wanted, *found}:
        hits = _matches(wanted[measure], found[measure])
        tally.add(Score(hits, len(found[measure]), len(wanted[measure])), measure)


def found_items(example: LabelledQuestion, question: Question) -> Items:
    return items(example, [each.label() for each in question.mentions], [each.label() for each in question.relations])


def items(example: LabelledQuestion, mentions: Sequence[MentionLabel], relations: Iterable[RelationLabel]) -> Items:
    """Within the example's labelled sentences."""
    found: Items = defaultdict(list)
    inside = [any(start <= mention.start < end for start, end in example.regions) for mention in mentions]
    for mention in compress(mentions, inside):
        if Marks.KINDS in example.marks:
            found[mention.kind].append((mention.span,))
        for measure in _complaint_measures(mention, example.marks):
            found[measure].append((mention.span,))
        if mention.laterality:
            found["laterality"].append((mention.span, _SIDES[mention.laterality]))
    for relation in relations:
        if not inside[relation.trajector] or not inside[relation.landmark]:
            continue
        trajector, landmark = mentions[relation.trajector].span, mentions[relation.landmark].span
        if mentions[relation.trajector].kind == "predicate":
            found["predicate site"].append((trajector, landmark))
        elif relation.indicator is None:
            found["compound"].append((trajector, landmark))
        else:
            found["triple"].append((relation.indicator, trajector, landmark))
    found["indicator"] = list({(indicator,) for indicator, _, _ in found["triple"]})
    found["trajector"] = list({(indicator, trajector) for indicator, trajector, _ in found["triple"]})
    found["landmark"] = list({(indicator, landmark) for indicator, _, landmark in found["triple"]})
    return found


def _complaint_measures(mention: MentionLabel, marks: Marks) -> list[str]:
    """Predicates count only where the labels mark them all."""
    marks_all = Marks.ALL_PREDICATES in marks
    if mention.kind == "anatomy" or (mention.kind == "predicate" and not marks_all):
        return []
    is_negated_disorder = mention.negated and mention.kind == "disorder"
    measures = marks_all and "complaint", is_negated_disorder and "negated", mention.status
    return [measure for measure in measures if measure]


def same(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1] and abs(a[0] - b[0]) + abs(a[1] - b[1]) <= SLACK


def _matches(wanted: Sequence[Item], found: Sequence[Item]) -> int:
    unmatched = sorted(wanted)
    for item in sorted(found):
        match = next((other for other in unmatched if all(map(same, other, item))), None)
        if match is not None:
            unmatched.remove(match)
    return len(wanted) - len(unmatched)
