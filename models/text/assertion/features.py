"""What the model sees of a cue and a span: the words round and between them, and their places in the parse."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Indices, ranges
from ...learning.features import Features, Keys, among, combine, hashes
from ...learning.templates import Runs, Templates, bucket
from ...memo import by_word
from ..routes import find_route
from ..table import NOTHING, WordTable, either
from .cues import GROUPS, Cues
from .pairs import Pairs

_GROUP_OF = {word: group for group, words in GROUPS.items() for word in words}
_ENDINGS = {"ed": "participle", "ing": "gerund", "ly": "adverb"}
_TAGS = {"word": "NN NNS NNP NNPS JJ JJR JJS", "participle": "VBN", "gerund": "VBG", "verb": "VB VBD VBP VBZ"}
_MODIFIERS = "word number quality degree dash"
_VERBS = "participle gerund verb see make need decide tell be have do change"
_MOST_BETWEEN = 10

# "cue" is the cue's words and "kind" its kind, both with the side that it stands on. "it" is the span.
# A name that ends in "word" is a word itself, and the others are classes of words.
_WORDS = """
kind cue kind+it cue+it kind+it.word kind+distance kind+distance+it side+distance
kind+gap cue+gap kind+gap+it side+gap kind+outline kind+outline+it cue+outline side+outline+it
kind+cue.before cue+cue.before_word kind+cue.after cue+cue.after_word kind+cue.before+cue.after cue+cue.after+it
kind+cue.after+cue.after2 kind+cue.opens+it kind+cue.verb+it kind+cue.verb_word kind+cue.verb+it.opener+verbs
kind+cue.verb+it.article kind+cue.last_verb+it kind+cue.last_verb_word kind+cue.verb+verbs+it cue+cue.verb+verbs
kind+it.before kind+it.before_word kind+it.after kind+it.after_word kind+it.opener+it kind+it.opener+it.opener2
side+it.opener+it.opener2+it kind+it.opener+it.closer kind+it.verb+it.closer kind+it.last_verb+it.opener
kind+it.opener2_word+it.opener kind+it.opener+alternative kind+commas+alternative+verbs kind+it.opener+it.modifier
kind+other kind+other+outline kind+later cue+later+it kind+success+it side+it.word+cue.verb kind+verbs+it
"""
_PARSE = """
kind+path kind+short kind+short+it cue+short side+short kind+length kind+short+governor kind+short+governor_word
kind+short+it.case kind+short+it.article kind+short+it.head kind+short+it.head_word kind+short+governor+it.article
kind+short+top kind+top_word+it.role kind+below+it.role kind+below+it.case+it.head kind+below+it.subject+it.tag
kind+it.tag+it.role kind+cue.role+below+it cue+cue.role+governor kind+below+verbs+commas kind+short+later
side+short+governor+it.word kind+short+joiner
"""
_TEMPLATES = {False: Templates(_WORDS), True: Templates(_WORDS + _PARSE)}

Columns = dict[str, NDArray[Any]]


def pair_features(table: WordTable, cues: Cues, pairs: Pairs, *, parsed: bool) -> Features:
    classes = _classes(table, cues, parsed=parsed)
    cue_first, cue_last = cues.first[pairs.cue], cues.last[pairs.cue]
    follows = cue_first > pairs.last
    start, stop = np.where(follows, pairs.last, cue_last) + 1, np.where(follows, cue_first, pairs.first)
    head = _head(table, pairs) if parsed else pairs.last
    columns = {
        "side": follows,
        "kind": combine("kind", cues.kind[pairs.cue], follows),
        "cue": combine("cue", table.form[cue_first], table.form[cue_last], follows),
        "it": classes[head],
        "it.word": table.form[head],
        **_between(table, cues, classes, start, stop),
        **_around(table, cues, classes, pairs),
    }
    if parsed:
        columns |= _in_parse(table, classes, cue_first, head)
    seen = _classes_between(classes, start, stop)
    by_kind = combine("seen", seen, columns["kind"][:, None]) * (seen != 0)
    by_side = combine("seen", seen, follows[:, None], among(classes[head], _VERBS)[:, None]) * (seen != 0)
    return _TEMPLATES[parsed](columns, None, by_kind, by_side)


def _classes(table: WordTable, cues: Cues, *, parsed: bool) -> Keys:
    """Each word's kind of cue, or else its group, or else its part of speech, which its ending tells roughly."""
    classes = table.hashed(_class_by_spelling)
    if parsed:
        is_open = among(classes, "word participle gerund")
        for name, tags in _TAGS.items():
            classes[is_open & among(table.tag, tags)] = hashes([name])
        classes[among(classes, "participle gerund") & among(table.relation, "amod compound")] = hashes(["word"])
    owners, places = ranges(cues.first, cues.last + 1)
    classes[places] = combine("cue", cues.kind[owners])
    return classes


@by_word
def _class_by_spelling(word: str) -> str:
    if word in _GROUP_OF:
        return _GROUP_OF[word]
    if not word[:1].isalpha():
        return word and "number"
    return _ENDINGS.get(word[-2:]) or _ENDINGS.get(word[-3:], "word")


def _head(table: WordTable, pairs: Pairs) -> Indices:
    """The word of each span that the others depend on."""
    head = pairs.last
    for _ in range(3):
        above = table.head[head]
        head = np.where((above >= pairs.first) & (above <= pairs.last), above, head)
    return head


def _between(table: WordTable, cues: Cues, classes: Keys, start: Indices, stop: Indices) -> Columns:
    def count(wanted: Flags) -> Indices:
        places = np.flatnonzero(wanted)
        return np.minimum(places.searchsorted(stop) - places.searchsorted(start), 2)

    is_new = np.append(True, classes[1:] != classes[:-1])
    is_filler = among(classes, f"{_MODIFIERS} adverb definite indefinite any")
    latest = cues.last.searchsorted(stop) - 1
    has_cue_between = (latest >= 0) & (cues.last[latest] >= start)
    return {
        "distance": bucket(stop - start),
        "gap": Runs(classes, is_new & ~among(classes, "adverb")).key(start, stop, 5),
        "outline": Runs(classes, ~is_filler & ~among(classes, "comma or")).key(start, stop, 4),
        "verbs": count(among(classes, _VERBS)),
        "commas": count(among(classes, "comma")),
        "other": cues.kind[latest] * has_cue_between,
    }


def _classes_between(classes: Keys, start: Indices, stop: Indices) -> Keys:
    """A row a pair: the classes that its gap holds, each once, and zeros. Of a long gap, both ends count."""
    telling = np.flatnonzero(~among(classes, "word number adverb dash"))
    lowest, highest = telling.searchsorted(start)[:, None], telling.searchsorted(stop)[:, None]
    half = np.arange(_MOST_BETWEEN // 2)
    chosen = np.hstack([lowest + half, highest - 1 - half])
    seen = np.sort(classes[telling.take(chosen, mode="clip")] * ((chosen >= lowest) & (chosen < highest)), 1)
    seen[:, 1:] *= seen[:, 1:] != seen[:, :-1]
    return seen


def _around(table: WordTable, cues: Cues, classes: Keys, pairs: Pairs) -> Columns:
    form, first, last = table.form, pairs.first, pairs.last
    cue_first, cue_last = cues.first[pairs.cue], cues.last[pairs.cue]
    is_verb, is_modifier = among(classes, _VERBS), among(classes, _MODIFIERS)
    is_article = among(classes, "definite indefinite any")
    next_verb, last_verb = table.following(is_verb & ~among(classes, "be do")), table.previous(is_verb)
    before_phrase = table.previous(~is_modifier & ~is_article)
    opener, article = before_phrase[first], table.previous(~is_modifier)[first]
    is_cue = np.zeros(len(classes), bool)
    is_cue[cues.first] = True
    far_end = np.maximum(last, cue_last)
    return {
        "cue.before": classes[cue_first - 1],
        "cue.before_word": form[cue_first - 1],
        "cue.after": classes[cue_last + 1],
        "cue.after_word": form[cue_last + 1],
        "cue.after2": classes[cue_last + 2],
        "cue.opens": classes[before_phrase[cue_first]],
        "cue.verb": classes[next_verb[cue_last]],
        "cue.verb_word": form[next_verb[cue_last]],
        "cue.last_verb": classes[last_verb[cue_first]],
        "cue.last_verb_word": form[last_verb[cue_first]],
        "it.before": classes[first - 1],
        "it.before_word": form[first - 1],
        "it.after": classes[last + 1],
        "it.after_word": form[last + 1],
        "it.article": classes[article] * is_article[article],
        "it.modifier": classes[table.following(is_modifier)[opener]] * (opener + 1 < first),
        "it.opener": classes[opener],
        "it.opener2": classes[table.beside(opener, -1)],
        "it.opener2_word": form[table.beside(opener, -1)],
        "it.closer": classes[table.following(~is_modifier)[last]],
        "it.verb": classes[next_verb[last]],
        "it.last_verb": classes[last_verb[first]],
        "alternative": classes[table.following(among(classes, "or and be contrast"))[last]],
        "later": classes[table.following(is_cue)[far_end]],
        "success": ~table.empty[table.following(among(classes, "success able"))[np.minimum(first, cue_first)]],
    }


def _in_parse(table: WordTable, classes: Keys, cue: Indices, head: Indices) -> Columns:
    """The governor is the word that a cue such as "no" or "not" depends on. A cue such as "unable" is its own."""
    is_dependent = among(table.relation[cue], "det advmod case mark aux amod cc cc:preconj compound")
    governor = np.where(is_dependent, table.head[cue], cue)
    route = find_route(table, governor, head)
    noun = np.where(among(table.relation[head], "amod compound"), table.head[head], head)
    case = table.child("case mark")
    return {
        "path": combine("path", route.path, table.relation[cue]),
        "short": combine("short", route.short, is_dependent),
        "length": route.length,
        "below": route.top == governor,
        "top": classes[route.top],
        "top_word": table.form[route.top],
        "governor": classes[governor],
        "governor_word": table.form[governor],
        "joiner": table.form[table.child("cc")[noun]],
        "cue.role": table.relation[cue],
        "it.tag": table.tag[head],
        "it.role": table.relation[head],
        "it.case": table.form[either(case[noun], case[table.head[noun]])],
        "it.head": classes[table.head[noun]],
        "it.head_word": table.form[table.head[noun]],
        "it.subject": table.child("nsubj nsubj:pass expl")[head] != NOTHING,
    }
