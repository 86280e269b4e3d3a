"""Find mentions: tag each word as the beginning, inside, end or whole of one, with the lexicon as evidence."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Flags, Indices, ranges
from ..learning.features import Features, Keys, among, combine
from ..learning.linear import Linear, Scores
from ..learning.templates import Runs, Templates, bucket
from ..text.vectors import word_vectors
from .batch import DISORDER, PREDICATE, Batch, Spans
from .classifier import pieces

# A tag is 0 outside a mention, and otherwise 1 + 4 × kind + position.
WHOLE, BEGIN, INSIDE, END = range(4)
TAGS = 13
TAG_KINDS, TAG_POSITIONS = np.divmod(np.arange(TAGS) - 1, 4)
_OPENS = (TAG_KINDS < 0) | (TAG_POSITIONS == WHOLE) | (TAG_POSITIONS == BEGIN)
_CLOSES = (TAG_KINDS < 0) | (TAG_POSITIONS == WHOLE) | (TAG_POSITIONS == END)
_MAY_FOLLOW = np.where(_CLOSES[:, None], _OPENS, ~_OPENS & (TAG_KINDS[:, None] == TAG_KINDS))
_STEPS = np.where(_MAY_FOLLOW.T, 0, -np.inf).astype(np.float32, order="C")
"""A row for each tag, and a column for the one before it."""
EAGERNESS = 0.5
"""Added to the log odds of a mention's tags, among which a doubtful word's chance is divided."""
_SURELY_OUTSIDE = 6
_NEIGHBOUR_DIMENSIONS = 24
_VECTORS_AT_ONCE = 1024

_FUNCTION_WORDS = """comma stop conjunction negator article my their your both quantifier of locative directional
preposition writer person pronoun be have modal do asking contrast clause relative anyone causing"""
_NEVER_IN_A_PHRASE = "comma stop conjunction your writer person asking contrast clause relative anyone causing"
_OF_A_PHRASE = "ability faculty measure extreme losing hardly unwell predicate disorder finding"
_ATTRIBUTES = """painful painless itchy tender sore red tight uncomfortable achy swollen inflamed irritated
scaly flaky dry crusty rough bumpy sensitive faint"""
_CONTENT_WORDS = "part anatomy disorder finding region shorthand"

# "stem-1" is the stem of the word before. `features` makes the other columns, and the lexicon has the plain ones.
_TEMPLATES = Templates("""
form stem group uses rarity+uses shape shape+edits+rarity edits+shape+group edits+uses prefix ending suffix long_suffix
roles name name+group heads+rarity sites+rarity stem-1 stem1 stem-2 stem2 group-1 group1 group-2 group2 roles-1 roles1
name-1 name1 uses-1 uses1 ending-1 ending1 suffix1 shape-1+shape+shape1 stem-1+stem stem+stem1 group-1+stem stem+group1
stem-1+group group+stem1 group-1+group group+group1 group-1+group+group1 group-2+group-1+group group+group1+group2
name+name1 name-1+name ending+group-1 ending+group1 to_site to_site+group to_site+stem from_site from_site+group
from_site+stem site_after+group site_before+group site_before+site_after from_complaint+group from_complaint+stem
governor governor+group content-1+group content1+group owner+form owner+group-1+roles is_function stem-1+stem+stem1
stem+stem1+stem2 stem-2+stem-1+stem stem+word1 stem+word1.roles group+word1 roles+word1.roles word-1+stem
word-1.roles+stem word-1+roles word-1.roles+roles hinder+stem hinder+roles hinder+group+stem1 hinder+ending
to_complaint+group to_complaint+from_complaint to_complaint+from_complaint+ending roles+roles-1 roles+roles1 shape+form
measured+roles measured+shape judged+roles judged+stem judged+shape governor+ending governor+roles stem+name1
stem+name-1 name+rarity name+rarity+shape name+uses name+ending suffix+rarity rarity+shape+group-1 rarity+shape+stem1
name+group-1 name+group1
""")


def candidates(batch: Batch) -> Indices:
    """The places worth classifying. A function word is one only if a name holds it, or a phrase near it might."""
    may_be_in_phrase = (near_a_phrase(batch) & ~batch.has(_NEVER_IN_A_PHRASE)) | among(batch.stem, "- /")
    return np.flatnonzero((~_is_function_word(batch) | may_be_in_phrase) & ~batch.empty & ~batch.unfilled)


def near_a_phrase(batch: Batch) -> Flags:
    """Whether each word is near one that a complaint of several words may hold."""
    is_near = _within(batch, batch.has(_OF_A_PHRASE), before=3, after=2)
    return is_near | _within(batch, batch.has("negator"), before=1, after=3)


def _within(batch: Batch, wanted: Flags, *, before: int, after: int) -> Flags:
    """The wanted places, and so many on either side. The margins keep this inside a sentence."""
    found = wanted.copy()
    for shift in range(1, before + 1):
        found[:-shift] |= wanted[shift:]
    for shift in range(1, after + 1):
        found[shift:] |= wanted[:-shift]
    return found & ~batch.empty


def _is_function_word(batch: Batch) -> Flags:
    return batch.has(_FUNCTION_WORDS) & ~batch.has(_CONTENT_WORDS) & (batch.in_names >> 8 == 0)


def word_columns(batch: Batch) -> dict[str, NDArray[Any]]:
    """What is known of each word by itself, and of the names that hold it."""
    return batch.word | {
        "group": batch.group,
        "roles": batch.roles,
        "name": batch.in_names,
        "uses": combine("uses", *(np.minimum(use, 3) for use in batch.uses)),
    }


def features(batch: Batch, at: Indices) -> Features:
    return _TEMPLATES(_columns(batch, at), _vectors(batch, at))


def scores(tagger: Linear, batch: Batch, at: Indices) -> Scores:
    by_vectors = [_vectors(batch, piece) @ tagger.dense_weights for piece in pieces(at, _VECTORS_AT_ONCE)]
    return _TEMPLATES.scores(tagger, _columns(batch, at)) + np.concatenate(by_vectors, dtype=np.float32)


def _columns(batch: Batch, at: Indices) -> dict[str, NDArray[Any]]:
    heads, _, sites, _ = batch.uses
    window = word_columns(batch)
    columns = {name: values[at] for name, values in window.items()}
    for name in ("stem", "group", "roles", "name", "uses", "ending", "suffix", "shape"):
        columns |= {f"{name}{shift}": window[name][at + shift] for shift in (-2, -1, 1, 2)}

    site, complaint = batch.has("anatomy"), batch.has("disorder finding")
    after, before = batch.following(site)[at], batch.previous(site)[at]
    skipped = batch.has("article my their your both quantifier left right region quality color")
    between = Runs(batch.group, ~skipped)
    content = batch.has("comma conjunction") | skipped
    columns |= {
        "rarity": batch.rarity[at],
        "heads": heads[at],
        "sites": sites[at],
        "to_site": between.key(at + 1, after + 1, 4),
        "from_site": between.key(before, at, 4),
        "site_after": bucket(after - at) * site[after],
        "site_before": bucket(at - before) * site[before],
        "from_complaint": between.key(batch.previous(complaint)[at], at, 3),
        "governor": batch.stem[batch.previous(~skipped)[at]],
        # "My legs ache" has a verb where "I have leg ache" has a disorder.
        "owner": batch.group[batch.previous(~batch.has("anatomy left right region conjunction"))[at]] * site[at - 1],
        "content-1": batch.group[batch.previous(~content)[at]],
        "content1": batch.group[batch.following(~content)[at]],
    }
    return columns | _phrase_columns(batch, at)


def _vectors(batch: Batch, at: Indices) -> Scores:
    table, rows = word_vectors().table, batch.word["vector"]
    near = table[:, :_NEIGHBOUR_DIMENSIONS]
    return 2 * np.hstack([table[rows[at]], near[rows[at - 1]], near[rows[at + 1]]])


def _phrase_columns(batch: Batch, at: Indices) -> dict[str, NDArray[Any]]:
    """Evidence for a complaint of several words: "can't sleep", "lost my voice", "sugar is very high"."""
    is_function = _is_function_word(batch)
    is_content = ~batch.has(f"{_FUNCTION_WORDS} degree") | batch.has("comma stop conjunction")
    after, before = batch.following(is_content)[at], batch.previous(is_content)[at]

    def near(groups: str, *, later: bool = False) -> Keys:
        """The nearest word of these groups within four places, with its distance."""
        wanted = batch.has(groups)
        place = (batch.following if later else batch.previous)(wanted)[at]
        return combine("near", batch.stem[place], place - at) * (wanted[place] & (np.abs(place - at) <= 4))

    complaint = batch.has("disorder finding unwell")
    return {
        "is_function": is_function[at],
        "word1": batch.stem[after],
        "word1.roles": batch.roles[after],
        "word-1": batch.stem[before],
        "word-1.roles": batch.roles[before],
        "hinder": near("negator hardly losing"),
        "measured": near("measure faculty") != 0,
        "judged": near("extreme losing", later=True) != 0,
        "to_complaint": Runs(batch.group, ~batch.empty).key(at + 1, batch.following(complaint)[at] + 1, 3),
    }


def tags(batch: Batch, mentions: Spans) -> Indices:
    owners, places = ranges(mentions.first, mentions.last + 1)
    first, last, kind = places == mentions.first[owners], places == mentions.last[owners], mentions.kind[owners]
    position = np.where(first, np.where(last, WHOLE, BEGIN), np.where(last, END, INSIDE))
    tagged = np.zeros(len(batch.places), np.intp)
    tagged[places] = 1 + 4 * kind + position
    return tagged


def decode(at: Indices, logits: Scores) -> Spans:
    """The best well-formed tags. Viterbi runs on all the stretches of doubtful words at once."""
    gains = logits - logits[:, :1]
    gains[:, 1:] += EAGERNESS
    doubtful = (gains[:, 1:] > -_SURELY_OUTSIDE).any(1)
    at, gains = at[doubtful], gains[doubtful]
    opens, closes = np.diff(at, prepend=-1) > 1, np.diff(at, append=at[-1:] + 2) > 1
    gains[(opens[:, None] & ~_OPENS) | (closes[:, None] & ~_CLOSES)] = -np.inf
    sources, steps, rows = np.zeros(gains.shape, np.intp), [], np.flatnonzero(opens)
    while len(rows := rows[~closes[rows]] + 1):
        before = gains[rows - 1]
        sources[rows] = best = (before[:, None] + _STEPS).argmax(2)
        gains[rows] += np.take_along_axis(before, best, 1) + _STEPS[np.arange(TAGS), best]
        steps.append(rows)
    best = gains.argmax(1)
    for rows in reversed(steps):
        best[rows - 1] = sources[rows, best[rows]]
    first, last = (best > 0) & _OPENS[best], (best > 0) & _CLOSES[best]
    return Spans(at[first], at[last], TAG_KINDS[best[first]])


def join_sides(batch: Batch, spans: Spans) -> Spans:
    """In "right and left knee", the first word is no site of its own."""
    is_side, first = batch.has("left right") & ~batch.has("anatomy"), spans.first
    is_lone_side = is_side[first] & (spans.last == first)
    another_follows = batch.has("conjunction")[first + 1] & is_side[first + 2]
    next_is_its_site = np.append((np.diff(first) == 2) & (spans.last > first)[1:], False)
    dropped = is_lone_side & another_follows & next_is_its_site
    is_widened = np.roll(dropped, 1)
    return Spans(first - 2 * is_widened, spans.last, spans.kind)[~dropped]


def without_attributes(batch: Batch, spans: Spans) -> Spans:
    """In "a painful red bump" the adjectives describe one complaint, and are none themselves."""
    is_attribute = among(batch.form, _ATTRIBUTES)
    noun = batch.following(~is_attribute & ~batch.has("color quality"))[spans.last]
    is_said_of_subject = batch.has("be feeling")[batch.previous(~batch.has("degree"))[spans.first]]
    describes = np.isin(noun, spans.first[spans.kind == DISORDER]) & ~is_said_of_subject
    return spans[~((spans.kind == PREDICATE) & (spans.first == spans.last) & is_attribute[spans.first] & describes)]
