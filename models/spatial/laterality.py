"""Which side each site is on."""

import numpy as np

from ..arrays import Indices
from ..learning.features import among
from ..text.sides import ABBREVIATIONS, Side
from .batch import ANATOMY
from .layout import MentionLayout

# A side is two bits, so that left and right together make both.
_SIDES: tuple[Side | None, ...] = (None, "left", "right", "both")
_LEFT, _RIGHT, _BOTH = 1, 2, 3


def sides(layout: MentionLayout) -> list[Side | None]:
    """For each mention. A site with no side of its own has that of the one before it: "left arm and leg"."""
    batch, mentions = layout.batch, layout.mentions
    is_site = mentions.kind == ANATOMY
    stated = _stated(layout) * is_site
    before_joiners = batch.previous(~layout.joiners)[mentions.first[1:]]
    is_joined = (before_joiners == mentions.last[:-1]) & (before_joiners < mentions.first[1:] - 1)
    inherits = np.append(False, is_joined) & is_site & (stated == 0) & ~batch.has("unpaired")[mentions.last]
    source = np.maximum.accumulate(np.where(inherits, 0, np.arange(len(mentions))))
    return [_SIDES[side] for side in stated[source].tolist()]


def _stated(layout: MentionLayout) -> Indices:
    batch, first, last = layout.batch, layout.mentions.first, layout.mentions.last
    said = batch.has("left") * _LEFT | batch.has("right") * _RIGHT | batch.has("both") * _BOTH
    inside = np.zeros_like(first)
    for bit in (_LEFT, _RIGHT):
        inside |= bit * (batch.following((said & bit) > 0)[first - 1] <= last)
    # "right and left knee"
    is_second_side = layout.joiners[first - 1] & layout.outside[first - 2] & (said[first] > 0)
    inside |= said[first - 2] * is_second_side
    # "both of my legs", "right-sided chest pain", "lt knee"
    passed = among(batch.stem, "sided -") | batch.has("article my their your of quality region")
    before = batch.previous(~(layout.outside & passed))[first]
    is_sided = batch.previous(among(batch.stem, "sided"))[first] > before
    is_side = (said[before] == _BOTH) | is_sided | among(batch.form[before], frozenset(ABBREVIATIONS))
    # "knees and ankles bilaterally"
    after = batch.following(~(layout.in_site | layout.joiners | batch.has("area article")))[last]
    around = said[before] * (is_side & layout.outside[before]) | _BOTH * among(batch.stem[after], "bilaterally")
    return np.where(inside, inside, around)
