"""Which side each site is on."""

import numpy as np

from ..learning.features import hashes
from ..phrase import Side
from .batch import ANATOMY, Indexes
from .scene import Scene

# A side is two bits, so that left and right together make both.
_SIDES: tuple[Side | None, ...] = (None, "left", "right", "both")
_LEFT, _RIGHT, _BOTH = 1, 2, 3


def sides(scene: Scene) -> list[Side | None]:
    """For each mention. A site with no side of its own has that of the one before it: "left arm and leg"."""
    batch, mentions = scene.batch, scene.mentions
    found = _stated(scene) * (mentions.kind == ANATOMY)
    listed = batch.previous(~scene.joiners)[mentions.first[1:]]
    joined = (listed == mentions.last[:-1]) & (listed < mentions.first[1:] - 1)
    takes = (found == 0) & (mentions.kind == ANATOMY) & ~batch.has("unpaired")[mentions.last]
    takes[1:] &= joined
    takes[:1] = False
    return [_SIDES[side] for side in found[np.maximum.accumulate(np.arange(len(found)) * ~takes)].tolist()]


def _stated(scene: Scene) -> Indexes:
    batch, first, last = scene.batch, scene.mentions.first, scene.mentions.last

    said = batch.has("left") * _LEFT | batch.has("right") * _RIGHT | batch.has("both") * _BOTH
    inside = np.zeros_like(first)
    for bit in (_LEFT, _RIGHT):
        inside |= bit * (batch.following(said & bit > 0)[first - 1] <= last)
    # "right and left knee"
    inside |= said[first - 2] * (scene.joiners[first - 1] & scene.outside[first - 2] & (said[first] > 0))
    # "both of my legs", "right-sided chest pain"
    sided, hyphen, bilaterally = batch.stem == hashes(["sided", "-", "bilaterally"])[:, None]
    passed = sided | hyphen | batch.has("article my their your of quality region")
    before = batch.previous(~(scene.outside & passed))[first]
    marked = (said[before] == _BOTH) | (batch.previous(sided)[first] > before)
    # "lt knee": unlike "right", an abbreviation has no other sense.
    marked |= np.isin(batch.stem[before], hashes(["lt", "lft", "rt"]))
    # "knees and ankles bilaterally"
    after = batch.following(~((scene.kinds == ANATOMY + 1) | scene.joiners | batch.has("area article")))[last]
    around = said[before] * (marked & scene.outside[before]) | _BOTH * bilaterally[after]
    return np.where(inside, inside, around)
