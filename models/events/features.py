"""What the classifiers see of a candidate word."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Indices, totals
from ..learning.features import Keys, among, combine, hashes
from ..learning.templates import template_keys
from ..text.table import MARGIN, NOTHING, WordTable, either
from ..text.vectors import word_vectors
from .mentions import Mentions

_PAPER_WINDOW = 5
_BAG_WINDOW = 8
_VECTOR_WINDOW = 5
_NEAREST_TOPICS = MARGIN
"""More steps than this could cross into the next sentence."""

_Templates = dict[str, tuple[NDArray[np.generic], ...]]


def paper_features(table: WordTable, words: Indices) -> Keys:
    """F1 to F5: the word, its lemma, the words before and after it by position, and whether it is a gerund."""
    offsets = [offset for offset in range(-_PAPER_WINDOW, _PAPER_WINDOW + 1) if offset]
    around = [(offset, table.beside(words, offset)) for offset in offsets]
    return np.column_stack(
        [
            combine("F1", table.form[words]),
            combine("F2", table.lemma[words]),
            *(combine(f"F3/F4 {offset}", table.form[there]) * (there != NOTHING) for offset, there in around),
            combine("F5", among(table.tag[words], "VBG")),
        ]
    )


def word_features(procedure: str, mentions: Mentions, words: Indices) -> Keys:
    """All that a word's own sentence says of it."""
    templates = _syntax(mentions, words) | _arguments(procedure, mentions, words)
    return np.array(
        [*(combine(name, *columns) for name, columns in templates.items()), *_surroundings(mentions, words)]
    ).T


def note_features(procedure: str, mentions: Mentions, occurrences: Indices) -> Keys:
    """A word's features, and what the sentences before it add: what "it" is."""
    words, rows = np.unique(mentions.word[occurrences], return_inverse=True)
    of_words = word_features(procedure, mentions, words).T.take(rows, 1)
    return np.vstack([of_words, antecedent_features(mentions, occurrences).T]).T


def antecedent_features(mentions: Mentions, occurrences: Indices) -> Keys:
    parts, topic = mentions.arguments.parts.keys, mentions.topic[mentions.word[occurrences]]
    anatomy, earlier = parts[mentions.anatomy[occurrences]], parts[mentions.last_anatomy[occurrences]]
    either_one = np.where(anatomy, anatomy, earlier)
    return template_keys({"it": (either_one,), "topic it": (topic, either_one), "earlier": (earlier, anatomy == 0)})


def argument_vectors(mentions: Mentions, words: Indices) -> Indices:
    """Rows of the word vectors: of the word, what it acts on, and where."""
    table = mentions.table
    return table.vector[np.column_stack([words, table.theme[words], table.oblique[words]])]


def meaning(mentions: Mentions, words: Indices) -> NDArray[np.float32]:
    """Side by side: the vectors of a word and of its arguments, and the sums of those before it and after it."""
    table, vectors = mentions.table, word_vectors().table
    offsets = np.r_[-_VECTOR_WINDOW:0, 1 : _VECTOR_WINDOW + 1]
    rows = np.hstack([argument_vectors(mentions, words), table.vector[table.beside(words[:, None], offsets)]])
    sizes = [1, 1, 1, _VECTOR_WINDOW, _VECTOR_WINDOW]
    weights = np.repeat(np.array([2, 2, 2, 0.8, 0.8], np.float32), sizes)
    # One sparse product gathers, weighs and adds all the vectors.
    entries = np.tile(weights, len(words)), rows.ravel(), totals(np.tile(sizes, len(words)))
    sums = sparse.csr_matrix(entries, (len(sizes) * len(words), len(vectors))) @ vectors
    return sums.reshape(len(words), len(sizes) * vectors.shape[1])


def _syntax(mentions: Mentions, words: Indices) -> _Templates:
    table = mentions.table
    form, lemma, tag, relation, topic = table.form, table.lemma, table.tag, table.relation, mentions.topic
    head = table.head[words]
    before2, before, after, after2 = (table.beside(words, offset) for offset in (-2, -1, 1, 2))
    own, role, case = lemma[words], relation[words], form[table.child("case mark")[words]]
    complement = table.child("xcomp ccomp advcl")[words]
    negator = mentions.assertions.negator[words]
    verb_before, verb_after = table.previous(table.is_verb), table.following(table.is_verb)[words]
    last_verb, next_verb = verb_before[words], table.following(table.is_verb & ~among(lemma, "be have"))[words]
    is_prose = among(form, "the a an was were is are we i")
    is_terse = np.bincount(table.sentence, is_prose)[table.sentence[words]] == 0
    has_verb = np.bincount(table.sentence, table.is_verb)[table.sentence[words]] > 0
    return {
        "terse": (is_terse, has_verb, tag[words], role),
        "terse topic": (is_terse, has_verb, topic[words], table.is_verb[words]),
        "terse lemma": (is_terse, own * is_terse),
        "form": (form[words],),
        "lemma": (own,),
        "topic": (topic[words], tag[words]),
        "suffix": (table.hashed(_suffix)[words], tag[words]),
        "tag role": (tag[words], role),
        "lemma role": (own, role),
        "lemma case": (own, case),
        "-1": (form[before], tag[words]),
        "+1": (form[after], tag[words]),
        "-1 form": (form[before], form[words]),
        "form +1": (form[words], form[after]),
        "-2 -1": (form[before2], form[before]),
        "+1 +2": (form[after], form[after2]),
        "tags": (tag[before], tag[words], tag[after]),
        "head": (lemma[head], role),
        "head case": (lemma[head], case, table.is_verb[words]),
        "head lemma": (lemma[head], own),
        "head topic": (topic[head], topic[words], role),
        "roles": (relation[head], tag[head], role, tag[words]),
        "copula": (table.child("cop")[words] != NOTHING, tag[words], role),
        "complement": (own, relation[complement], tag[complement]),
        "negator": (form[negator], mentions.assertions.denied[words], role),
        "denied topic": (negator == NOTHING, topic[words], table.is_verb[words]),
        "denied verbs": (negator == NOTHING, table.is_verb[words], topic[last_verb], topic[next_verb], tag[next_verb]),
        "before negator": (form[table.beside(negator, -1)], negator == NOTHING, table.is_verb[words]),
        "denier": (negator > last_verb, topic[verb_before[negator]], table.is_verb[words]),
        "denied subject": (negator > last_verb, form[verb_after], table.is_verb[words]),
        "last verb": (form[last_verb], table.is_verb[words]),
        "next verb": (own, tag[verb_after]),
        "verbs around": (topic[last_verb], topic[next_verb], tag[words]),
        "auxiliary": (form[table.child("aux aux:pass")[words]], tag[words]),
    }


def _suffix(word: str) -> str:
    return word[-3:]


def _arguments(procedure: str, mentions: Mentions, words: Indices) -> _Templates:
    table, arguments = mentions.table, mentions.arguments
    form, lemma, own, topic = table.form, table.lemma, table.lemma[words], mentions.topic[words]
    theme, oblique, last_oblique = table.theme[words], table.oblique[words], table.last_oblique[words]
    case, modifier = table.child("case"), table.child("compound amod", last=True)
    instrument = arguments.instruments.keys[arguments.instrument[words]]
    anatomy = arguments.parts.keys[arguments.anatomy[words]]
    is_conjunct = among(table.relation[words], "conj")
    conjunct = either(np.where(is_conjunct, table.head[words], NOTHING), table.conjunct[words])
    theme_topic = np.where(mentions.topic[theme], mentions.topic[theme], mentions.topic[modifier[theme]])
    name = hashes([procedure])
    return {
        "theme": (lemma[theme],),
        "subject": (lemma[table.subject[words]],),
        "lemma theme": (own, lemma[theme]),
        "theme topic": (theme_topic, table.is_verb[words]),
        "topics": (topic, theme_topic),
        "theme modifier": (lemma[modifier[theme]],),
        "theme of": (lemma[table.object[theme]],),
        "lemma theme modifier": (own, lemma[modifier[theme]]),
        "oblique": (form[case[oblique]], lemma[oblique]),
        "last oblique": (form[case[last_oblique]], lemma[last_oblique]),
        "lemma oblique": (own, lemma[oblique]),
        "lemma preposition": (own, form[case[oblique]]),
        "particle": (own, form[table.child("compound:prt advmod", last=True)[words]]),
        "conjunct": (lemma[conjunct],),
        "instrument": (instrument,),
        "anatomy": (anatomy,),
        "lemma instrument": (own, instrument),
        "lemma anatomy": (own, anatomy),
        "topic anatomy": (topic, anatomy),
        "procedure anatomy": (name, anatomy),
        "procedure topic anatomy": (name, topic, anatomy),
        "procedure lemma": (name, own),
    }


def _surroundings(mentions: Mentions, words: Indices) -> Iterator[Keys]:
    """The lemmas and topics on each side, as bags."""
    table, has_topic = mentions.table, mentions.topic != 0
    is_verb = table.is_verb[words]
    for side, sign, nearest in (("before", -1, table.previous(has_topic)), ("after", 1, table.following(has_topic))):
        keys, room = combine(side, table.lemma), np.abs((table.first if sign < 0 else table.last)[words] - words)
        for distance in range(1, _BAG_WINDOW + 1):
            yield keys.take(words + sign * distance, mode="clip") * (room >= distance)
        there = words
        for _ in range(_NEAREST_TOPICS):
            there = nearest[there]
            yield combine(f"topic {side}", mentions.topic[there], is_verb) * ~table.empty[there]
