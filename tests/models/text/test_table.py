"""The word table, against plain loops over each sentence."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.learning.features import among
from situs.models.text.documents import BatchWords
from situs.models.text.parsing import ROOT, Parse, segment
from situs.models.text.phrases import Phrases, lower
from situs.models.text.table import NOTHING, WordTable

TEXTS = st.lists(st.sampled_from(["No", "no", "pain", "in", "the", "knee", ".", "\n\n"]), max_size=25).map(" ".join)
KNEES_HURT = Parse.of(
    lemmas=["knee", "hurt", "."],
    upos=[""] * 3,
    xpos=["NNS", "VBP", "."],
    heads=[1, ROOT, 1],
    relations=["nsubj", "root", "punct"],
)


@given(TEXTS, st.integers(-6, 6))
def test_neighbours_stay_in_their_sentence(text, offset):
    table = WordTable(segment(text))
    wanted = among(table.form, "no")
    previous, following, beside = table.previous(wanted), table.following(wanted), table.beside(table.places, offset)
    for begin, stop in zip(table.begins, table.stops):
        cues = [place for place in range(begin, stop) if table.words[place].lower() == "no"]
        for place in range(begin, stop):
            assert previous[place] == max((cue for cue in cues if cue < place), default=begin - 1)
            assert following[place] == min((cue for cue in cues if cue > place), default=stop)
            assert beside[place] == (place + offset if begin <= place + offset < stop else NOTHING)
            assert text[slice(*table.offsets(place, place))] == table.words[place]
    assert (beside[table.empty] == NOTHING).all()


def test_only_the_chosen_sentences_are_parsed():
    table = WordTable(segment("I fell. Knees hurt."))
    parsed = table.parsed({table.sentences[1].words: KNEES_HURT}, np.array([1]))
    [verb] = np.flatnonzero(parsed.is_verb)
    assert (parsed.words[verb], parsed.lemmas[parsed.subject[verb]], parsed.head[verb]) == ("hurt", "knee", NOTHING)
    assert not table.is_verb.any()


@pytest.mark.parametrize("words", ["rash rashes", "ovary ovaries", "sinus sinuses", "lamina laminae", "bovie bovies"])
def test_a_phrase_is_found_in_the_plural(words):
    word, plural = words.split()
    assert Phrases({"found": [f"left {word}"]}).names(["the", "left", plural]) == ["found"]


@given(st.lists(TEXTS, max_size=4))
def test_a_document_is_searched_through_its_batch_as_it_is_alone(texts):
    documents, phrases = list(map(segment, texts)), Phrases({"denial": ["no", "no pain"], "site": ["the knee"]})
    for sentences, words in zip(documents, BatchWords(documents), strict=True):
        lowered = [lower(sentence.words) for sentence in sentences]
        assert words.having("no".__eq__) == [number for number, each in enumerate(lowered) if "no" in each]
        assert list(words.find(phrases)) == [
            (n, match) for n, each in enumerate(lowered) for match in phrases.find(each)
        ]
        letters = [list("".join(each)) for each in lowered[::2]]
        assert words.reworded(tuple, range(0, len(sentences), 2)) == letters


def test_sentences_are_taken_with_their_trees():
    table = WordTable(segment("I fell. Knees hurt."))
    taken = table.parsed({table.sentences[1].words: KNEES_HURT}, np.array([1])).take(np.array([1, 0]))
    [verb] = np.flatnonzero(taken.is_verb)
    assert " ".join(filter(None, taken.words)) == "Knees hurt . I fell ."
    assert (taken.words[taken.subject[verb]], taken.head[verb]) == ("Knees", NOTHING)


@given(TEXTS, TEXTS, st.integers(1, 3))
def test_a_source_changes_nothing_in_a_table(text, other, stride):
    sentences = segment(text)
    chosen = [*sentences[::-stride], *segment(other)]
    shared, alone = WordTable(chosen, source=WordTable(sentences)), WordTable(chosen)
    assert (shared.words, shared.form.tolist()) == (alone.words, alone.form.tolist())
