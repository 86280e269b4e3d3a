"""Relations with an indicator: their candidates, their features, and the joint choice among them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Indices
from ..learning.features import Features
from ..learning.linear import Scores
from ..learning.templates import Templates
from ..text.routes import find_route
from ..text.table import WordTable
from .batch import ANATOMY, DISORDER, Batch, Spans
from .layout import COUNTED, MentionLayout
from .lexicon import Name
from .links import Links, Pairs, best_of_each, marked

_WORDS = "of locative directional involving vague"
_REACH = 9
"""The most words from an indicator to its first landmark."""
_THRESHOLD = -0.3
"""In log odds. F1 is best when answers a little less likely than not are kept."""

# i is the indicator, t the trajector and l the first landmark; "gap" runs from t to i, and "reach" from i to l.
_TRAJECTOR = Templates(
    " ".join(f"gap{name}+t.kind" for name in COUNTED)
    + """
i i.group i+t.kind i.group+t.kind t t+i t.group+i t.group+t.kind+i.group t.size+t.kind t.opener t.tag t.relation
t.before+t.kind t.after+t.kind t.before_group+t.kind t.after_group+t.kind t.before_group+t.before2+t.kind+i.group
i.before i.before+i i.before_group+i.group i.before_tag+i.group i.before_group+i.before2 i.after i+i.after
i.after_group+i.after2 i.tag i.relation governor governor+i governor.group+i.group governor.tag object
object.group+i.group gap.distance+t.kind gap.length+t.kind gap.length+t.kind+i.group gap.words+t.kind gap.words+t.kind+i
gap.groups+t.kind gap.groups+t.kind+i.group gap.outline+t.kind gap.outline+t.kind+i.group
gap.disorders+gap.others+t.kind gap.disorders+i.before_group+t.kind gap.disorders+gap.sites+t.kind+i.group
gap.subjects+gap.verbs+gap.disorders path+t.kind short+t.kind short+t.kind+i.group short+gap.disorders hops+t.kind top
top.group+short to_site+t.kind l l+i l.group+i l.group+t.kind l.after l.after_group l.after_group+l.after2 l.relation
l.opener+i.group reach.length reach.words reach.groups reach.groups+i.group reach.outline reach.others reach.places
reach.verbs site_path site_path+reach.length reach.length+gap.length+t.kind t.group+l.group+i.group
t.everyday+t.kind t.everyday+t.size t.everyday+t.tag t.everyday+gap.length t.everyday+gap.disorders t.everyday+i.group
"""
)
_LANDMARK = Templates(
    " ".join(f"gap{name}" for name in COUNTED)
    + """
i i.group l l.group l.size l.opener l.opener+gap.sites l.tag l.relation l.before l.after l.before_group l.after_group
l.after_group+l.after2 l.before_group+l.before2 l.before_group+l.after_group l.after_group+gap.sites gap.distance
gap.length gap.words gap.groups gap.outline gap.outline+i.group gap.others+gap.sites
gap.others+gap.disorders+l.after_group gap.outline+l.before_group gap.outline+l.after_group path short short+gap.sites
short+gap.others hops
"""
)


@dataclass(frozen=True, slots=True)
class Candidates:
    """Possible indicators. Each pair is one of them and a mention."""

    indicators: Spans
    trajectors: Pairs
    landmarks: Pairs

    def sentences(self, batch: Batch) -> Indices:
        return np.unique(batch.sentence[self.indicators.first])


def candidates(layout: MentionLayout) -> Candidates:
    """Indicators with a site soon after them, and something in the sentence that it could locate."""
    mentions, found = layout.mentions, _indicators(layout)
    at, before = layout.before(found.first)
    later_at, later = layout.after(found.last)
    is_site, is_disorder = mentions.kind[later] == ANATOMY, mentions.kind[later] == DISORDER
    locatable = mentions.kind[before] <= ANATOMY
    # "In my left leg there is a pain": a trajector follows its indicator only when none comes before.
    fronted = is_disorder & ~marked(at[mentions.kind[before] == DISORDER], len(found))[later_at]
    fronted &= layout.batch.has("locative")[found.last[later_at]]
    trajectors = Pairs(np.append(at[locatable], later_at[fronted]), np.append(before[locatable], later[fronted]))
    near = is_site & (mentions.first[later] - found.last[later_at] <= _REACH)
    kept = marked(trajectors.left, len(found)) & marked(later_at[near], len(found))
    return Candidates(found[kept], trajectors.among(kept), Pairs(later_at[is_site], later[is_site]).among(kept))


def _indicators(layout: MentionLayout) -> Spans:
    """The longest wins: "in front of" is one candidate, and not three."""
    batch, free = layout.batch, layout.outside.copy()
    sizes = np.zeros(len(free), np.intp)
    for size in (3, 2):
        for first in np.flatnonzero(batch.names[size - 1] & np.uint8(Name.INDICATOR)).tolist():
            if free[first : first + size].all():
                sizes[first], free[first : first + size] = size, False
    sizes[free & batch.has(_WORDS)] = 1
    first = np.flatnonzero(sizes)
    return Spans(first, first + sizes[first] - 1, np.zeros_like(first))


def trajector_features(layout: MentionLayout, trees: WordTable, found: Candidates, pairs: Pairs) -> Features:
    at = pairs.left
    indicators, trajectors = found.indicators[at], layout.mentions[pairs.right]
    sites = layout.mentions[found.landmarks.right[found.landmarks.left.searchsorted(at)]]
    route = find_route(trees, trajectors.last, indicators.last)
    noun = trees.head[indicators.last]
    governor, precedes = trees.head[noun], trajectors.last < indicators.first
    columns = {
        **layout.describe("i", indicators),
        **layout.describe("t", trajectors),
        **layout.describe("l", sites),
        **layout.gap(
            "gap",
            np.where(precedes, trajectors.last, trajectors.first),
            np.where(precedes, indicators.first, indicators.last),
        ),
        **layout.gap("reach", indicators.last, sites.first),
        "i.tag": trees.tag[indicators.last],
        "i.relation": trees.relation[indicators.last],
        "i.before_tag": trees.tag[indicators.first - 1],
        "t.everyday": layout.batch.everyday[trajectors.last],
        "t.tag": trees.tag[trajectors.last],
        "t.relation": trees.relation[trajectors.last],
        "l.relation": trees.relation[sites.last],
        "object": layout.words[noun],
        "object.group": layout.groups[noun],
        "governor": layout.words[governor],
        "governor.group": layout.groups[governor],
        "governor.tag": trees.tag[governor],
        "path": route.path,
        "short": route.short,
        "hops": route.length,
        "top": layout.words[route.top],
        "top.group": layout.groups[route.top],
        "to_site": find_route(trees, trajectors.last, sites.last).short,
        "site_path": find_route(trees, indicators.last, sites.last).short,
    }
    return _TRAJECTOR(columns, layout.vectors(trajectors.last, layout.salient_before[indicators.first], sites.last))


def landmark_features(layout: MentionLayout, trees: WordTable, found: Candidates, pairs: Pairs) -> Features:
    indicators, sites = found.indicators[pairs.left], layout.mentions[pairs.right]
    route = find_route(trees, indicators.last, sites.last)
    columns = {
        **layout.describe("i", indicators),
        **layout.describe("l", sites),
        **layout.gap("gap", indicators.last, sites.first),
        "l.tag": trees.tag[sites.last],
        "l.relation": trees.relation[sites.last],
        "path": route.path,
        "short": route.short,
        "hops": route.length,
    }
    return _LANDMARK(columns, layout.vectors(sites.last + 1))


def doubtful(batch: Batch, found: Candidates, trajectors: Scores, landmarks: Scores, margin: float) -> Indices:
    """The sentences in which a score so much higher or lower could change the choice."""
    may_stand = trajectors[best_of_each(found.trajectors.left, trajectors)] > _THRESHOLD - margin
    of_trajectors = found.trajectors.left[np.abs(trajectors - _THRESHOLD) < margin]
    of_landmarks = found.landmarks.left[(np.abs(landmarks - _THRESHOLD) < margin) & may_stand[found.landmarks.left]]
    return np.unique(batch.sentence[found.indicators.first[np.append(of_trajectors, of_landmarks)]])


def choose(found: Candidates, trajectors: Scores, landmarks: Scores) -> Links:
    """An indicator stands or falls with its best trajector and its best landmark, so it never lacks either."""
    best_trajector = best_of_each(found.trajectors.left, trajectors)
    best_landmark = best_of_each(found.landmarks.left, landmarks)
    # A soft minimum. The trajector's score also says whether this is an indicator, so it counts for more.
    strength = -np.logaddexp(-trajectors[best_trajector], -landmarks[best_landmark] - 1)
    is_trajector, is_landmark = trajectors > _THRESHOLD, landmarks > _THRESHOLD
    is_trajector[best_trajector] = is_landmark[best_landmark] = True
    is_trajector &= strength[found.trajectors.left] > _THRESHOLD
    is_landmark &= strength[found.landmarks.left] > _THRESHOLD
    # A site belongs to one indicator: the surest of those that take it.
    taken = np.flatnonzero(is_landmark)
    kept = np.sort(taken[best_of_each(found.landmarks.right[taken], landmarks[taken])])
    return Links.through(
        found.indicators,
        found.trajectors[is_trajector],
        trajectors[is_trajector],
        found.landmarks[kept],
        landmarks[kept],
    )
