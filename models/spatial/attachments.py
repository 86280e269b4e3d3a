"""Relations with no indicator: compounds ("knee pain") and predicates ("my leg hurts"). Neither needs a parse."""

import numpy as np

from ..learning.features import Features, hashes
from ..learning.linear import Scores
from .batch import ANATOMY, DISORDER, PREDICATE, Flags, Spans
from .links import Pairs, best_for_each
from .scene import Scene
from .templates import Templates, count, totals

_COMPOUND_REACH = 12
_PREDICATE_REACH = 16

# t is the disorder or predicate, l the site, and "side" whether the site comes first.
_SHARED = """
t t.group t.ending t.size t.opener t.before t.after t.before_group t.after_group t.after_group+t.after2
l l.group l.ending l.size l.opener l.before l.after l.before_group l.after_group l.before_group+l.before2
"""
_COMPOUND = Templates(
    _SHARED
    + """
gap.distance gap.words gap.groups gap.disorders gap.sites gap.commas gap.ands gap.others t+l t+gap.distance
l.ending+gap.distance gap.groups+l.before_group gap.groups+l.opener gap.groups+t.opener gap.groups+t.after_group
gap.others+gap.disorders+t.opener gap.groups+l.before_group+l.before2 gap.groups+t.group gap.groups+l.ending
"""
)
_PREDICATE = Templates(
    _SHARED
    + """
gap.distance gap.length+side gap.words+side gap.groups+side gap.outline+side gap.disorders gap.sites+side gap.commas
gap.ands gap.others+side gap.subjects+side gap.verbs+side gap.places+side gap.stops gap.links t+side t.ending+side
t.ending+gap.groups+side t.before_group+side t.after_group+side t.opener+side l.opener+side l.before_group+side
l.after_group+side t.before_group+t.before2+side t.uses t.group+side gap.distance+t.ending gap.distance+t.before_group
gap.distance+t gap.sites+gap.subjects+gap.places+side
rivals+gap.sites+side rivals+t.before_group+side l.lead_group+side l.trail_group+side l.trail_group+gap.sites+side
t.group+t.after_group t.group+t.before_group t.group+t.opener t.group+gap.length+side
"""
)


def compound_candidates(scene: Scene) -> Pairs:
    """Pairs of a disorder and a site shortly before it."""
    mentions = scene.mentions
    disorders = np.flatnonzero(mentions.kind == DISORDER)
    at, sites = scene.before(mentions.first[disorders])
    near = mentions.first[disorders[at]] - mentions.last[sites] <= _COMPOUND_REACH
    return Pairs(disorders[at], sites)[near & (mentions.kind[sites] == ANATOMY)]


def compound_features(scene: Scene, pairs: Pairs) -> Features:
    disorders, sites = scene.mentions[pairs.left], scene.mentions[pairs.right]
    columns = scene.describe("t", disorders) | scene.describe("l", sites)
    return _COMPOUND(columns | scene.gap("gap", sites.last, disorders.first), scene.vectors(disorders.last))


def predicate_words(scene: Scene) -> Spans:
    """Words that can state a complaint. One is a mention only if it is given a site."""
    batch = scene.batch
    # No list holds all that can fill "my knee ___", "my skin feels very ___ and ___" or "I ___ed my wrist".
    unlisted = scene.outside & ~batch.empty & ((batch.group == 0) | batch.has("color quality finding"))
    stated = scene.sites[batch.previous(~batch.has("be have feeling modal do degree negator clause"))]
    stated |= np.roll(stated & scene.outside, 2) & np.roll(batch.has("conjunction"), 1)
    done = np.roll(batch.has("my their"), -1) & np.roll(scene.kinds == ANATOMY + 1, -2)
    done &= batch.word["ending"] == hashes(["ed"])
    listed = scene.outside & batch.has("predicate")
    return Spans.at(np.flatnonzero(listed | unlisted & (stated | done)), PREDICATE)


def predicate_candidates(scene: Scene, words: Spans) -> Pairs:
    """Pairs of one of `words` and a site on either side of it."""
    at, sites = map(np.append, scene.before(words.first), scene.after(words.last))
    near = np.abs(words.first[at] - scene.mentions.last[sites]) <= _PREDICATE_REACH
    return Pairs(at, sites)[near & (scene.mentions.kind[sites] == ANATOMY)]


def predicate_features(scene: Scene, words: Spans, pairs: Pairs) -> Features:
    words, sites = words[pairs.left], scene.mentions[pairs.right]
    side = sites.last < words.first
    left, right = np.where(side, sites.last, words.last), np.where(side, words.first, sites.first)
    columns = {
        **scene.describe("t", words),
        **scene.describe("l", sites),
        **scene.around_list("l", sites),
        **scene.gap("gap", left, right),
        "side": side,
        "rivals": count(totals(scene.outside & scene.batch.has("predicate")), left + 1, right),
        "t.uses": scene.batch.uses[1][words.last],
    }
    return _PREDICATE(columns, 3 * scene.vectors(words.last))


def within_clause(scene: Scene, words: Spans, pairs: Pairs, scores: Scores) -> Flags:
    """Whether each pair is a predicate's surest site, or is listed with it and not wanted more from the other side.

    So the leg is not swollen in "my leg hurts and my knee is swollen", nor in "I hit my leg and my knee is swollen".
    """
    sites = scene.mentions.last[pairs.right]
    lists, side = (scene.breaks | scene.disorders).cumsum()[sites], sites < words.first[pairs.left]
    surest, surest_claim = best_for_each(pairs.left, scores), best_for_each(pairs.right, scores)
    return (sites == sites[surest]) | (lists == lists[surest]) & (side == side[surest_claim])
