"""What a mention's whole message says: whom it speaks of, who has complaints in it, and under which heading."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Flags, Indices
from ...learning.features import among, combine
from ..batch import ANATOMY, Spans
from ..layout import MentionLayout
from .cues import Cues

_NOBODY, _WRITER, _RELATIVE, _PRONOUN, _CHARTED = range(5)
_CHART_WORDS = "patient pt denies denied presents presented reports states admitted history noted c/o h/o s/p bilateral"
_NO_TENSE, PAST, _PRESENT = range(3)
_PAST_VERBS = (
    "had was were did got felt took went came broke fell became began found gave lost threw hit tore underwent caught"
)
_PRESENT_VERBS = "have has 've ve am 'm m is are 're do does get gets feel feels keep keeps"
_LENGTHS = [3, 5, 8, 12, 20]


class Message:
    """A "patient" here is a person who is said to have or feel something, as "my son" is not in "my son drove me"."""

    def __init__(self, layout: MentionLayout, cues: Cues) -> None:
        self._layout, self._cues, batch = layout, cues, layout.batch
        self._document = batch.owners[batch.sentence]
        self._kin = batch.has("relative person their") & ~cues.of("once")  # "as a child"
        self._writer = batch.has("writer my") & ~batch.has("relative")[layout.salient_after]
        self.people = self._kin | self._writer | batch.has("anyone your")
        self._persons = self._find_persons()
        self._patients = self._persons * self._are_patients()
        self._tenses = self._find_tenses()
        self.kinds = np.zeros(len(batch.documents), np.uint64)
        """The kinds of cue that each document holds. A note holds them all, and counts as holding none."""
        kinds = cues.between(batch.begins, batch.stops) * ~batch.in_a_note[batch.begins]
        np.bitwise_or.at(self.kinds, batch.owners, kinds)

    def columns(self, mentions: Spans) -> dict[str, NDArray[Any]]:
        layout, batch, first = self._layout, self._layout.batch, mentions.first
        sentence, document = batch.sentence[first], self._document[first]
        begin, patients = batch.begins[sentence], self._patients

        def in_sentence(flags: Flags) -> Flags:
            return np.bincount(batch.sentence[flags], minlength=len(batch.sentences))[sentence] > 0

        def in_document(flags: Flags) -> Indices:
            return np.minimum(np.bincount(self._document[flags], minlength=len(batch.documents)), 3)[document]

        opening = np.append(batch.begins, 0)[batch.first_sentences[document]] - 1
        determiner = batch.previous(~batch.has("quality color left right region degree") & ~layout.in_site)[first]
        site = batch.following(layout.in_site | batch.has("stop contrast"))[mentions.last]
        return {
            "asked": in_sentence(among(batch.stem, "?")),
            "opening": batch.stem[begin],
            "second": layout.words[begin + 1],
            "opening_group": layout.groups[begin],
            "second_group": layout.groups[begin + 1],
            "length": np.digitize(batch.stops[sentence] - begin, _LENGTHS),
            "is_first": sentence == batch.first_sentences[document],
            "sentences": np.minimum(np.bincount(batch.owners)[document], 4),
            "clinical": batch.in_a_note[first],
            "charted": in_document(among(batch.form, _CHART_WORDS)) + 4 * batch.in_a_note[first],
            "kin": in_sentence(self._kin),
            "writer": in_sentence(self._writer),
            "kins": in_document(self._kin),
            "writers": in_document(self._writer),
            "owners": in_document(batch.has("my")),
            "relatives": in_document(self._persons == _RELATIVE),
            "tellers": in_document(patients == _WRITER),
            "patients": in_document(patients > _WRITER),
            "earlier_who": self._earlier(batch.group * (self._kin | self._writer), begin),
            "patient": patients[batch.previous(patients > 0)[first]],
            "earlier_patient": self._earlier(patients, begin),
            "later_patient": self._later(patients, mentions.last),
            "first_patient": self._later(patients, opening),
            "holder": self._persons[batch.previous(self._persons > 0)[site]] * layout.in_site[site],
            "m.determiner": batch.stem[determiner] * batch.has("article my their your quantifier any")[determiner],
            "m.sited": layout.in_site[site] | layout.in_site[first - 1],
            **self._repeats(mentions),
            **self._course(mentions),
            **self._headings(begin),
        }

    def _find_persons(self) -> Indices:
        batch = self._layout.batch
        # "My 4 yr" is a child, where "I am 4 yr" is none.
        owner = batch.previous(~batch.has("time unit stop") & (batch.group != 0))
        is_child = self._cues.of("age") & batch.has("my")[owner] & (batch.places - owner <= 4)
        # "I am a mother of two"
        before = self._layout.salient_before
        is_role = batch.has("be")[before] & batch.has("writer")[before[before]]
        is_charted = among(batch.stem, "patient pt") & ~is_role
        is_relative = (batch.has("relative") & self._kin & ~is_role) | is_child
        owns_child = np.zeros_like(is_child)
        owns_child[owner[is_child]] = True
        kinds = [is_charted, is_relative, batch.has("person their"), self._writer & ~owns_child]
        return np.select(kinds, [_CHARTED, _RELATIVE, _PRONOUN, _WRITER], _NOBODY)

    def _are_patients(self) -> Flags:
        """Whether each word is the last person before a complaint or a site, or before a verb of having."""
        layout, batch = self._layout, self._layout.batch
        stop = batch.following((self._persons > 0) | ~layout.outside | self._cues.of("told"))
        return ~layout.outside[stop] | self._cues.of("diagnosed")[batch.following(~batch.has("be have degree"))]

    def _find_tenses(self) -> Indices:
        """Of each word's clause, by the last verb up to it. "Have had" and "is swollen" are of the present."""
        batch = self._layout.batch
        is_present = among(batch.form, _PRESENT_VERBS)
        looks_past = among(batch.form, _PAST_VERBS) | among(batch.word["ending"], "ed")
        after_subject = batch.has("writer person relative conjunction")[batch.previous(~batch.has("degree clause"))]
        is_past = looks_past & (after_subject | among(batch.form, "was were") | batch.empty[batch.places - 1])
        tenses = np.select([is_present, is_past], [_PRESENT, PAST], _NO_TENSE)
        return np.where(tenses, tenses, tenses[batch.previous(tenses > 0)])

    def _course(self, mentions: Spans) -> dict[str, NDArray[Any]]:
        """A story that goes on to other complaints, and never comes back to this one, has left it behind."""
        layout, batch = self._layout, self._layout.batch
        is_complaint = layout.ends & ~layout.in_site
        places = np.flatnonzero(is_complaint)
        keys = self._document[places] << 32 | batch.stem[places]
        last_place = dict(zip(keys.tolist(), places.tolist()))
        own_keys = self._document[mentions.last] << 32 | batch.stem[mentions.last]
        latest = np.array([last_place.get(key, 0) for key in own_keys.tolist()], np.intp)
        sentence_end = batch.stops[batch.sentence[mentions.last]] - 1
        return {
            "tense": self._tenses[mentions.first],
            "recurs": (latest > mentions.last) * (1 + self._tenses[latest]),
            "goes_on": self._later(is_complaint & (self._tenses == _PRESENT), mentions.last)
            + 2 * self._later(is_complaint, sentence_end),
        }

    def _earlier(self, values: NDArray[Any], places: Indices) -> NDArray[Any]:
        """The last value that is not 0 before each place, in its document."""
        found = np.maximum.accumulate(self._layout.batch.places * (values != 0))[places - 1]
        return values[found] * (self._document[found] == self._document[places])

    def _later(self, values: NDArray[Any], places: Indices) -> NDArray[Any]:
        marked = np.append(np.flatnonzero(values), 0)
        found = marked[marked[:-1].searchsorted(places, "right")]
        return values[found] * (self._document[found] == self._document[places])

    def _repeats(self, mentions: Spans) -> dict[str, NDArray[Any]]:
        """A subject line's "migraine" is the writer's if the message goes on to "my migraines"."""
        layout, batch = self._layout, self._layout.batch
        complaints = layout.mentions[layout.mentions.kind != ANATOMY]
        patient = self._patients[batch.previous(self._patients > 0)[complaints.first]]

        def key(spans: Spans) -> NDArray[np.int64]:
            return self._document[spans.last] << 32 | batch.stem[spans.last]

        def times(among_these: Spans) -> Indices:
            keys = np.sort(key(among_these))
            return keys.searchsorted(key(mentions), "right") - keys.searchsorted(key(mentions))

        owned = times(complaints[patient == _WRITER]) > 0, times(complaints[patient > _WRITER]) > 0
        return {"repeated": np.minimum(times(complaints), 3), "owned": combine("owned", *owned)}

    def _headings(self, begin: Indices) -> dict[str, NDArray[Any]]:
        """The nearest heading, and the nearest that holds a cue: "Cardiac:" may stand under "Past history:"."""
        batch = self._layout.batch
        is_heading = np.zeros(len(batch.sentences), bool)
        for number in np.flatnonzero(batch.stops - batch.begins <= 8).tolist():
            is_heading[number] = batch.sentences[number].is_heading
        in_heading = is_heading[batch.sentence] & ~batch.empty
        first_word = in_heading & batch.empty[batch.places - 1]
        kind = self._cues.kind[batch.following(self._cues.is_cue)[batch.places - 1]]
        return {
            "heading": self._earlier((kind + np.uint32(1)) * first_word, begin),
            "heading.word": self._earlier(batch.stem * first_word, begin),
            "section": self._earlier(kind * first_word, begin),
        }
