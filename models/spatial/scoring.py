"""Compare what was found with the labels: precision, recall and F1 under one-to-one matching of spans."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..learning.scores import Score
from .labels import Example, MentionLabel, RelationLabel, Span
from .records import Question

SLACK = 25
"""Two spans match if they overlap and their ends differ by at most this many characters in all."""

Item = tuple[Span, ...]
# A side is compared as one more span, and these three do not overlap.
_SIDES = {"left": (0, 1), "right": (1, 2), "both": (2, 3)}


class Tally:
    """Counts for each measure, over any number of questions."""

    def __init__(self) -> None:
        self.hits, self.found, self.wanted = Counter[str](), Counter[str](), Counter[str]()

    def __getitem__(self, measure: str) -> Score:
        return Score(self.hits[measure], self.found[measure], self.wanted[measure])

    def add(self, example: Example, found: dict[str, list[Item]]) -> None:
        wanted = items(example, example.mentions, example.relations)
        for measure in {*wanted, *found}:
            self.hits[measure] += _matches(wanted[measure], found[measure])
            self.found[measure] += len(found[measure])
            self.wanted[measure] += len(wanted[measure])


def found_items(example: Example, question: Question) -> dict[str, list[Item]]:
    mentions = [
        MentionLabel(m.start, m.end, m.kind, m.negated, m.hypothetical, m.experiencer == "other", m.laterality)
        for m in question.mentions
    ]
    relations = [
        RelationLabel(r.trajector, r.landmark, (r.indicator_start or 0, r.indicator_end) if r.indicator_end else None)
        for r in question.relations
    ]
    return items(example, mentions, relations)


def items(
    example: Example, mentions: Sequence[MentionLabel], relations: Iterable[RelationLabel]
) -> dict[str, list[Item]]:
    """What each measure counts, within the example's labelled sentences."""
    found: dict[str, list[Item]] = defaultdict(list)
    inside = [any(start <= mention.start < end for start, end in example.regions) for mention in mentions]
    for mention, counted in zip(mentions, inside):
        if not counted:
            continue
        found[mention.kind].append((mention[:2],))
        flags = {"negated": mention.negated, "hypothetical": mention.hypothetical, "someone else's": mention.other}
        for measure in filter(flags.get, flags) if mention.kind == "disorder" else ():
            found[measure].append((mention[:2],))
        if mention.laterality:
            found["laterality"].append((mention[:2], _SIDES[mention.laterality]))
    for relation in relations:
        if not inside[relation.trajector] or not inside[relation.landmark]:
            continue
        trajector, landmark = mentions[relation.trajector][:2], mentions[relation.landmark][:2]
        if mentions[relation.trajector].kind == "predicate":
            found["predicate site"].append((trajector, landmark))
        elif relation.indicator is None:
            found["compound"].append((trajector, landmark))
        else:
            found["triple"].append((relation.indicator, trajector, landmark))
    found["indicator"] = list({triple[:1] for triple in found["triple"]})
    found["trajector"] = list({triple[:2] for triple in found["triple"]})
    found["landmark"] = list({triple[::2] for triple in found["triple"]})
    return found


def same(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1] and abs(a[0] - b[0]) + abs(a[1] - b[1]) <= SLACK


def _matches(wanted: Sequence[Item], found: Sequence[Item]) -> int:
    unmatched = sorted(wanted)
    for item in sorted(found):
        match = next((other for other in unmatched if all(map(same, other, item))), None)
        if match is not None:
            unmatched.remove(match)
    return len(wanted) - len(unmatched)
