"""Which side each site is on, and each complaint that has a side of its own."""

import numpy as np

from ..arrays import Flags, Indices
from ..learning.features import among
from ..text.body_map import part_named
from ..text.sides import ABBREVIATIONS, Side
from .batch import ANATOMY, DISORDER, Batch, Spans
from .layout import MentionLayout

# A side is two bits, so that left and right together make both.
_SIDES: tuple[Side | None, ...] = (None, "left", "right", "both")
_LEFT, _RIGHT, _BOTH = 1, 2, 3
_AFTER_A_SIDE = ", ; . ) x for since with and but only side"


def sides(layout: MentionLayout) -> list[Side | None]:
    """For each mention. A site with no side of its own has that of the one before it: "left arm and leg"."""
    batch, mentions = layout.batch, layout.mentions
    said = batch.has("left") * _LEFT | batch.has("right") * _RIGHT | batch.has("both") * _BOTH
    if not said.any() and not among(batch.stem, "bilaterally").any():
        return [None] * len(mentions)
    is_site = mentions.kind == ANATOMY
    leading = np.where(is_site, _of_sites(layout, said), _of_complaints(layout, said))
    stated = np.where(leading, leading, _trailing(layout, said))
    before_joiners = batch.previous(~layout.joiners)[mentions.first[1:]]
    is_joined = (before_joiners == mentions.last[:-1]) & (before_joiners < mentions.first[1:] - 1) & is_site[:-1]
    is_unpaired = batch.has("unpaired") | among(batch.stem, "jaw face")
    inherits = np.append(False, is_joined) & is_site & (stated == 0) & ~is_unpaired[mentions.last]
    source = np.maximum.accumulate(np.where(inherits, 0, np.arange(len(mentions))))
    return [_SIDES[side] for side in stated[source].tolist()]


def with_bare_sides(batch: Batch, spans: Spans) -> Spans:
    """Adds the site that only a side stands for, after one of the other side: "in my left knee but not in my right"."""
    left, right = among(batch.form, "left"), among(batch.form, "right")
    is_site = (kinds := spans.kinds_by_place(batch)) == ANATOMY + 1
    at = np.flatnonzero((left | right) & (kinds == 0))
    other = batch.previous(left | right)[at]
    is_bare = batch.has("article my their")[at - 1] & (batch.empty | among(batch.form, ". , ; ) ? ! one"))[at + 1]
    return spans.merge(Spans.at(at[is_bare & is_site[other] & (left[other] != left[at])], ANATOMY))


def _of_sites(layout: MentionLayout, said: Indices) -> Indices:
    batch, first, last = layout.batch, layout.mentions.first, layout.mentions.last
    inside = _inside(layout, said)
    # "right and left knee"
    is_second_side = layout.joiners[first - 1] & layout.outside[first - 2] & (said[first] > 0)
    inside |= said[first - 2] * is_second_side
    # "both of my legs", "right-sided chest pain", "lt knee"
    passed = among(batch.stem, "sided -") | batch.has("article my their your of quality region")
    before = batch.previous(~(layout.outside & passed))[first]
    is_side = (said[before] == _BOTH) | _is_sure_side(layout, before)
    # "knees and ankles bilaterally"
    after = batch.following(~(layout.in_site | layout.joiners | batch.has("area article")))[last]
    around = said[before] * (is_side & layout.outside[before]) | _BOTH * among(batch.stem[after], "bilaterally")
    return np.where(inside, inside, around)


def _of_complaints(layout: MentionLayout, said: Indices) -> Indices:
    """As in "left-sided headache", "bilateral tinnitus" and "a right earache", but not "it left scars"."""
    batch, mentions = layout.batch, layout.mentions
    passed = among(batch.stem, "sided side -") | batch.has("quality region bodily")
    before = batch.previous(~(layout.outside & passed))[mentions.first]
    before = np.where(said[mentions.first] > 0, mentions.first, before)
    is_word = (said[before] > 0) & (layout.outside[before] | (before == mentions.first))
    is_sure = _is_sure_side(layout, before) | among(batch.stem[before], "bilateral")
    is_modifier = (batch.empty | batch.has("article my their of quality comma"))[before - 1]
    is_side = is_word & is_sure
    for row in np.flatnonzero(is_word & ~is_sure & (said[before] != _BOTH) & (mentions.kind == DISORDER)).tolist():
        words = " ".join(batch.words[mentions.first[row] : mentions.last[row] + 1])
        is_side[row] = part_named(words) is not None or (is_modifier[row] and len(batch.words[before[row]]) > 1)
    return said[before] * is_side


def _trailing(layout: MentionLayout, said: Indices) -> Indices:
    """As in "knee pain b/l", "ankle swelling (R)", "otitis, left", and "edema L>R", which is on both sides."""
    batch, last = layout.batch, layout.mentions.last
    at = batch.following(~among(batch.form, ", ( - :"))[last]
    after, second = np.minimum(at + 1, batch.places[-1]), np.minimum(at + 2, batch.places[-1])
    is_compared = among(batch.form[after], "> < = & / and +") & (said[at] | said[second] == _BOTH) & (said[second] > 0)
    is_compared &= (said[at] > 0) & layout.outside[second]
    ends = batch.empty[after] | among(batch.form[after], _AFTER_A_SIDE)
    # "No pain left" has no side.
    is_plain_word = among(batch.form[at], "left right both either each")
    is_side = (batch.has("left right")[at] | among(batch.stem[at], "bilateral bilaterally")) & ends
    is_side &= ~is_plain_word | (at > last + 1)
    return np.where(is_compared, _BOTH, said[at] * is_side) * layout.outside[at]


def _inside(layout: MentionLayout, said: Indices) -> Indices:
    first, last = layout.mentions.first, layout.mentions.last
    inside = np.zeros_like(first)
    for bit in (_LEFT, _RIGHT):
        inside |= bit * (layout.batch.following((said & bit) > 0)[first - 1] <= last)
    return inside


def _is_sure_side(layout: MentionLayout, places: Indices) -> Flags:
    """Whether a word such as "right" can be nothing but a side there."""
    batch = layout.batch
    after = np.minimum(places + 1, batch.places[-1])
    after += among(batch.form[after], "-")
    return among(batch.form[after], "sided side") | among(batch.form[places], frozenset(ABBREVIATIONS))
