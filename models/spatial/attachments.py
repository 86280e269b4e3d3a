"""Relations with no indicator, which need no parse: "knee pain", "pain, chest" and "my leg hurts"."""

import numpy as np

from ..arrays import Flags, totals
from ..learning.features import Features, among
from ..learning.linear import Scores
from ..learning.templates import Templates, count
from .batch import ANATOMY, DISORDER, PREDICATE, Spans
from .layout import MentionLayout
from .links import Pairs, best_for_each

_COMPOUND_REACH = 12
_APPOSITION_REACH = 6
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
_APPOSITION = Templates(
    _SHARED
    + """
gap.distance gap.words gap.groups gap.sites gap.commas gap.ands gap.disorders gap.words+l.after_group gap.words+l.opener
gap.words+t.before_group gap.words+l.trail_group gap.words+t.lead_group gap.disorders+gap.commas+l.after_group claimed
claimed+gap.words t.group+gap.words l.group+gap.words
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


def compound_candidates(layout: MentionLayout) -> Pairs:
    """Pairs of a disorder and a site shortly before it."""
    mentions = layout.mentions
    disorders = np.flatnonzero(mentions.kind == DISORDER)
    at, sites = layout.before(mentions.first[disorders])
    near = mentions.first[disorders[at]] - mentions.last[sites] <= _COMPOUND_REACH
    return Pairs(disorders[at], sites)[near & (mentions.kind[sites] == ANATOMY)]


def compound_features(layout: MentionLayout, pairs: Pairs) -> Features:
    disorders, sites = layout.mentions[pairs.left], layout.mentions[pairs.right]
    columns = layout.describe("t", disorders) | layout.describe("l", sites)
    return _COMPOUND(columns | layout.gap("gap", sites.last, disorders.first), layout.vectors(disorders.last))


def apposition_candidates(layout: MentionLayout) -> Pairs:
    """Pairs of a disorder and a site after it with no word between, as in "pain, chest" or "swelling L ankle"."""
    batch, mentions = layout.batch, layout.mentions
    disorders = np.flatnonzero(mentions.kind == DISORDER)
    at, sites = layout.after(mentions.last[disorders])
    last, first = mentions.last[disorders[at]], mentions.first[sites]
    passed = ~layout.outside | batch.has("comma stop conjunction left right both region")
    is_near = (first - last <= _APPOSITION_REACH) & (batch.following(~passed)[last] > first)
    return Pairs(disorders[at], sites)[is_near & (mentions.kind[sites] == ANATOMY)]


def apposition_features(layout: MentionLayout, pairs: Pairs) -> Features:
    disorders, sites = layout.mentions[pairs.left], layout.mentions[pairs.right]
    next_word = layout.batch.following(~layout.in_site & ~layout.batch.has("conjunction"))[sites.last]
    columns = {
        **layout.describe("t", disorders),
        **layout.describe("l", sites),
        **layout.around_list("t", disorders),
        **layout.around_list("l", sites),
        **layout.gap("gap", disorders.last, sites.first),
        "claimed": layout.groups[next_word],
    }
    return _APPOSITION(columns, layout.vectors(disorders.last))


def predicate_words(layout: MentionLayout) -> Spans:
    """Words that can state a complaint of a site. One that is given a site is a mention, however it was tagged."""
    batch = layout.batch
    # No list holds all that can fill "my knee ___", "my skin feels very ___ and ___" or "I ___ed my wrist".
    unlisted = layout.outside & ~batch.empty & ((batch.group == 0) | batch.has("color quality finding"))
    follows_site = layout.sites[batch.previous(~batch.has("be have feeling modal do degree negator clause"))]
    one_back, two_back = batch.beside(batch.places, -1), batch.beside(batch.places, -2)
    follows_another = batch.has("conjunction")[one_back] & (follows_site & layout.outside)[two_back]
    one_on, two_on = batch.beside(batch.places, 1), batch.beside(batch.places, 2)
    acts_on_site = among(batch.word["ending"], "ed") & batch.has("my their")[one_on] & layout.in_site[two_on]
    listed = layout.outside & batch.has("predicate")
    return Spans.at(np.flatnonzero(listed | (unlisted & (follows_site | follows_another | acts_on_site))), PREDICATE)


def predicate_candidates(layout: MentionLayout, words: Spans) -> Pairs:
    """Pairs of one of `words` and a site on either side of it."""
    at, sites = layout.around(words)
    near = np.abs(words.first[at] - layout.mentions.last[sites]) <= _PREDICATE_REACH
    return Pairs(at, sites)[near & (layout.mentions.kind[sites] == ANATOMY)]


def predicate_features(layout: MentionLayout, words: Spans, pairs: Pairs) -> Features:
    words, sites = words[pairs.left], layout.mentions[pairs.right]
    side = sites.last < words.first
    left, right = np.where(side, sites.last, words.last), np.where(side, words.first, sites.first)
    columns = {
        **layout.describe("t", words),
        **layout.describe("l", sites),
        **layout.around_list("l", sites),
        **layout.gap("gap", left, right),
        "side": side,
        "rivals": count(totals(layout.outside & layout.batch.has("predicate")), left + 1, right),
        "t.uses": layout.batch.uses[1][words.last],
    }
    return _PREDICATE(columns, 3 * layout.vectors(words.last))


def within_clause(layout: MentionLayout, words: Spans, pairs: Pairs, scores: Scores) -> Flags:
    """Whether each pair is a predicate's surest site, or is listed with it and not wanted more from the other side.

    So the leg is not swollen in "my leg hurts and my knee is swollen", nor in "I hit my leg and my knee is swollen".
    """
    sites = layout.mentions.last[pairs.right]
    lists, site_first = (layout.breaks | layout.disorders).cumsum()[sites], sites < words.first[pairs.left]
    best_site, best_predicate = best_for_each(pairs.left, scores), best_for_each(pairs.right, scores)
    is_listed_with_best = (lists == lists[best_site]) & (site_first == site_first[best_predicate])
    return (sites == sites[best_site]) | is_listed_with_best
