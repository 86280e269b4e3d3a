"""A question's mentions and relations as standoff, in the second paper's scheme of spatial role labelling."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from ...models.errors import SitusError
from ...models.labels.records import LabelledQuestion, MentionLabel, RelationLabel, SentenceLabel, Span
from ...models.phrase import Kind, Role
from .standoff import Entity, Link, Standoff

CONFIGURATION = """[entities]
Disorder
Anatomy
Predicate
[relations]
Located\tArg1:<ENTITY>, Arg2:<ENTITY>
RadiatesTo\tArg1:<ENTITY>, Arg2:<ENTITY>
NotLocated\tArg1:<ENTITY>, Arg2:<ENTITY>
[events]
SpatialIndicator\tTrajector+:<ENTITY>, Landmark*:<ENTITY>, RadiatesTo*:<ENTITY>, NotLocated*:<ENTITY>
[attributes]
Negated\tArg:<ENTITY>
Hypothetical\tArg:<ENTITY>
Other\tArg:<ENTITY>
Past\tArg:<ENTITY>
NoConcept\tArg:<ENTITY>
"""

_KINDS: dict[str, Kind] = {"disorder": "disorder", "anatomy": "anatomy", "predicate": "predicate"}
_ARROWS: dict[Role, str] = {"at": "Located", "radiates_to": "RadiatesTo", "denied": "NotLocated"}
_ARGUMENTS: dict[Role, str] = {**_ARROWS, "at": "Landmark"}
"""The name of a site's role, without an indicator and with one."""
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
    landmarks: defaultdict[tuple[Span, int, Role], list[int]] = defaultdict(list)
    for each in question.relations:
        if each.indicator:
            landmarks[each.indicator, each.trajector, each.role].append(each.landmark)
        else:
            ends = [("Arg1", ids[each.trajector]), ("Arg2", ids[each.landmark])]
            standoff.links[f"R{len(standoff.links) + 1}"] = Link(_ARROWS[each.role], ends)
    triggers = {
        span: standoff.add(Entity(_INDICATOR, *span), {}) for span in sorted({span for span, _, _ in landmarks})
    }
    for (span, trajector, role), sites in landmarks.items():
        arguments = [(_INDICATOR, triggers[span]), ("Trajector", ids[trajector])]
        arguments += [
            (f"{_ARGUMENTS[role]}{place if place > 1 else ''}", ids[site]) for place, site in enumerate(sites, 1)
        ]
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
    for id_, indicator, trajectors, landmarks, role in _frames(standoff):
        if not all(each in places for each in (*trajectors, *landmarks)) or set(trajectors) & set(landmarks):
            raise SitusError(f"{file}: {id_[:20]} must join different Disorder, Anatomy or Predicate spans. Mend it.")
        if len(trajectors) * len(landmarks) > _MOST_PAIRS:
            raise SitusError(f"{file}: {id_[:20]} joins more than {_MOST_PAIRS:,} pairs. Split it.")
        for trajector, landmark in product(trajectors, landmarks):
            relations[RelationLabel(places[trajector], places[landmark], indicator, role)] = None
    return SentenceLabel(tuple(mentions), tuple(relations))


def knows(type_: str) -> bool:
    return type_.lower() in _KINDS or _is_indicator(type_)


def _is_indicator(type_: str) -> bool:
    return type_.lower().replace("_", "").replace("-", "") in ("spatialindicator", "indicator")


def _frames(standoff: Standoff) -> Iterator[tuple[str, Span | None, list[str], list[str], Role]]:
    """Indicators with their trajectors and landmarks, drawn as a brat event or as arrows from the indicator."""
    indicators = {id_: (start, end) for id_, (type_, start, end) in standoff.entities.items() if _is_indicator(type_)}
    by_arrow: dict[str, Role] = {name.lower(): role for role, name in _ARROWS.items()}
    roles, triggers = defaultdict(list), {}
    for id_, (type_, ((_, first), *others)) in standoff.links.items():
        if id_.startswith("E"):
            triggers[id_] = first
            roles[id_] += others
        elif first not in indicators and type_.lower() in by_arrow:
            yield id_, None, [first], [others[0][1]], by_arrow[type_.lower()]
        else:
            roles[first].append((type_, others[0][1]))
    for id_, arguments in roles.items():
        if indicator := indicators.get(triggers.get(id_, id_)):
            trajectors = [target for role, target in arguments if role.lower().startswith("trajector")]
            for site_role, name in _ARGUMENTS.items():
                landmarks = [target for role, target in arguments if role.lower().startswith(name.lower())]
                yield id_, indicator, trajectors, landmarks, site_role
