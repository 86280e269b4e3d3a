"""A question's mentions and relations as standoff, in the second paper's scheme of spatial role labelling."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ...models.errors import SitusError
from ...models.labels.records import LabelledQuestion, MentionLabel, RelationLabel, SentenceLabel, Span
from ...models.phrase import Kind
from .standoff import Entity, Link, Standoff

CONFIGURATION = """[entities]
Disorder
Anatomy
Predicate
[relations]
Located\tArg1:<ENTITY>, Arg2:<ENTITY>
[events]
SpatialIndicator\tTrajector+:<ENTITY>, Landmark+:<ENTITY>
[attributes]
Negated\tArg:<ENTITY>
Hypothetical\tArg:<ENTITY>
Other\tArg:<ENTITY>
Past\tArg:<ENTITY>
NoConcept\tArg:<ENTITY>
"""

_KINDS: dict[str, Kind] = {"disorder": "disorder", "anatomy": "anatomy", "predicate": "predicate"}
_INDICATOR = "SpatialIndicator"
_MOST_PAIRS = 1000


def to_standoff(question: LabelledQuestion) -> Standoff:
    standoff, ids = Standoff(), []
    for each in question.mentions:
        flags = {"Negated": each.negated, "Hypothetical": each.hypothetical, "Other": each.other, "Past": each.past}
        flags["NoConcept"] = question.coded and each.coded and not each.concept_id
        ids.append(standoff.add(Entity(each.kind.title(), each.start, each.end), {n: "" for n in flags if flags[n]}))
        if each.concept_id:
            standoff.references[ids[-1]] = each.concept_id, each.concept_name or ""
    landmarks: defaultdict[tuple[Span, int], list[int]] = defaultdict(list)
    for each in question.relations:
        if each.indicator:
            landmarks[each.indicator, each.trajector].append(each.landmark)
        else:
            ends = [("Arg1", ids[each.trajector]), ("Arg2", ids[each.landmark])]
            standoff.links[f"R{len(standoff.links) + 1}"] = Link("Located", ends)
    triggers = {span: standoff.add(Entity(_INDICATOR, *span), {}) for span in sorted({span for span, _ in landmarks})}
    for (span, trajector), sites in landmarks.items():
        arguments = [(_INDICATOR, triggers[span]), ("Trajector", ids[trajector])]
        arguments += [(f"Landmark{place if place > 1 else ''}", ids[site]) for place, site in enumerate(sites, 1)]
        standoff.links[f"E{len(standoff.links) + 1}"] = Link(_INDICATOR, arguments)
    return standoff


def from_standoff(standoff: Standoff, file: str) -> SentenceLabel:
    mentions, places = [], {}
    for id_, (type_, start, end) in sorted(standoff.entities.items(), key=lambda each: each[1][1:]):
        if kind := _KINDS.get(type_.lower()):
            flags, places[id_] = standoff.attributes.get(id_, {}), len(mentions)
            concept_id, concept_name = standoff.references.get(id_, (None, None))
            mention = MentionLabel(
                start=start,
                end=end,
                kind=kind,
                negated="Negated" in flags,
                hypothetical="Hypothetical" in flags,
                experiencer="other" if "Other" in flags else "self",
                past="Past" in flags,
                concept_id=concept_id,
                concept_name=concept_name,
                coded=bool(concept_id) or "NoConcept" in flags,
            )
            mentions.append(mention)
    relations = {}
    for id_, indicator, trajectors, landmarks in _frames(standoff):
        if not all(each in places for each in (*trajectors, *landmarks)) or set(trajectors) & set(landmarks):
            raise SitusError(f"{file}: {id_[:20]} must join different Disorder, Anatomy or Predicate spans. Mend it.")
        if len(trajectors) * len(landmarks) > _MOST_PAIRS:
            raise SitusError(f"{file}: {id_[:20]} joins more than {_MOST_PAIRS:,} pairs. Split it.")
        for trajector, landmark in product(trajectors, landmarks):
            relations[RelationLabel(places[trajector], places[landmark], indicator)] = None
    return SentenceLabel(tuple(mentions), tuple(relations))


def knows(type_: str) -> bool:
    return type_.lower() in _KINDS or _is_indicator(type_)


def _is_indicator(type_: str) -> bool:
    return type_.lower().replace("_", "").replace("-", "") in ("spatialindicator", "indicator")


def _frames(standoff: Standoff) -> Iterator[tuple[str, Span | None, list[str], list[str]]]:
    """Indicators with their trajectors and landmarks, drawn as a brat event or as arrows from the indicator."""
    indicators = {id_: (start, end) for id_, (type_, start, end) in standoff.entities.items() if _is_indicator(type_)}
    roles, triggers = defaultdict(list), {}
    for id_, (type_, ((_, first), *others)) in standoff.links.items():
        if id_.startswith("E"):
            triggers[id_] = first
            roles[id_] += others
        elif type_.lower() == "located":
            yield id_, None, [first], [others[0][1]]
        else:
            roles[first].append((type_, others[0][1]))
    for id_, arguments in roles.items():
        if indicator := indicators.get(triggers.get(id_, id_)):
            trajectors = [target for role, target in arguments if role.lower().startswith("trajector")]
            landmarks = [target for role, target in arguments if role.lower().startswith("landmark")]
            yield id_, indicator, trajectors, landmarks
