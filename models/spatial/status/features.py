"""What the status classifiers see of a mention: its words, the reading of assertion, its clause and its message."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...arrays import ranges, totals
from ...learning.features import Features, Keys, combine
from ...learning.linear import Linear, Scores
from ...learning.templates import Templates
from ...text.assertion import Assertion, Assertions, Setting, read_places, setting_of
from ...text.vectors import word_vectors
from ..batch import Spans
from ..layout import MentionLayout
from .cues import Cues, kind_keys
from .message import PAST, Message

# m is the mention. "no", "if", "cause" and "who" are the nearest words of those kinds before it, and "verb" the nearest
# auxiliary or verb of feeling. "last" and "next" are the cues on either side, and "read" is the reading of assertion.
_SHARED = """
m m.group m.kind m.before m.after m.before_group m.after_group m.opener m.before_group+m.before2 m.after_group+m.after2
m.lead m.lead_group+m.lead2 m.lead+m.lead2 m.trail m.lead+m.trail_group m.before+m.after m.opener+m.after_group asked
opening opening+second clinical read read+read.cue read+clinical read.denied read+m.opener read+m.before
read+read.length read+m.kind read.cue+read.next read.cue+read.previous read.cue+read.length read+last read+next
read+next.word read+last.word last+last.length next+next.length last.word next.word last+last.groups next+next.groups
last+next last+clinical verb verb+verb.subject verb+verb.next verb+verb.previous verb.subject+verb.length
verb+verb.previous+verb.subject heading+clinical section+clinical heading.word
"""
_DENIED = """
read.denied+read.cue read.denied+read.length read.denied+m.lead read.denied+m.after read.denied+m.trail
read.denied+asked read.denied+m.kind read.denied+m.opener read.denied+clinical read.denied+verb read.denied+next
read.denied+last read.cue+read.words read.cue+read.groups read.cue+m.after+m.after2 read.cue+read.outline
read.cue+m.lead read.cue+m read.cue+read.subjects+read.stops read.cue+read.others+read.commas
read.cue+read.next+read.next2 read.cue+if read.cue+m.trail
"""
_HYPOTHETICAL = """
m.before+asked m.opener+asked opening+asked opening_group+second_group+asked if if+if.length if+if.groups if.groups
if.outline if+if.subjects if+if.disorders if+asked if+if.next no.length who who+asked who.group+asked
who.group+who.groups who.group+who.next who.group+if next_who+asked writer writer+asked writer+writers+asked
cause+cause.length cause+cause.groups+asked sentences+asked m.lead+asked m.lead_group+m.lead2+asked
m.trail_group+opening_group m.kind+opening_group m.lead_group+if m.lead_group+if.group+m.opener m.opener+if.group
read.considered read.considered+clinical read.considered+m.opener read.considered+read.cue m.determiner
m.determiner+asked m.determiner+last m.determiner+if m.determiner+writers m.determiner+opening owned owned+m.determiner
owned+repeated+asked tellers+asked+m.determiner tellers+sentences+is_first tellers+repeated+is_first tellers+last
tellers+opening m.sited+tellers last+last.disorders+last.others next+next.disorders+next.others verb+verb.subject+if
verb+verb.subject+m.determiner m.kind+asked+writer m.course+asked m.course+tellers m.course+m.determiner tense+asked
tense+writer m.group+tellers m.group+asked length+asked+tellers heading.word+tellers heading.word+repeated
"""
_OTHER = """
who who.group who.group+who.length who.group+who.groups who+who.next who.group+who.next who.group+who.previous
who.group+who.subjects+who.stops who.group+next_who next_who next_who+who.length earlier_who earlier_who+who.group
earlier_who+who.group+next_who kin kin+who.group kin+earlier_who+who.group kins+who.group+earlier_who kins+writers
kins+kin+writer writer writer+asked asked+who.group+earlier_who owners+asked sentences+asked kins+writers+sentences
opening+writers owners+sentences kins writers+who.group+next_who patient patient+who.group patient+earlier_patient
earlier_patient+who.group first_patient first_patient+patient first_patient+earlier_patient+patient
later_patient+patient+earlier_patient patients+tellers patients+tellers+patient relatives+who.group
relatives+patient+clinical patient+clinical who.group+clinical earlier_patient+patient+clinical holder holder+patient
holder+clinical next_who+next_who.groups next_who+next_who.length+patient who.group+last who.group+next
relatives+patient+charted relatives+who+charted relatives+earlier_patient+charted section+patient
"""
_PAST = """
read.history read.history+clinical read.history+read.cue+clinical verb+last verb+next verb+verb.previous+next
verb+m.determiner verb+verb.subject+clinical verb+verb.length verb+verb.groups next+next.disorders+next.stops
last+last.disorders+last.stops next+next.previous next+next.negators next.word+next.previous last+last.next
last.word+last.next next+next.next last+last.stops+clinical last+last.verbs+clinical last+last.others+clinical
last+last.others+charted last+last.previous last+last.outline m+verb m+last m+next next_verb next_verb+next_verb.next
next_verb+next next_verb+m.determiner section+verb section+length section+last tense+clinical tense+recurs+clinical
tense+goes_on+clinical tense+goes_on+recurs tense+last+clinical tense+next+clinical tense+m.determiner
tense+m.kind+clinical tense+m.group tense+sentences+goes_on tense+m m.course m.course+tense+clinical
m.course+tense+goes_on m.course+tense+last m.course+tense+next m.course+m.lead m.course+m.trail tense+m.lead
tense+m.trail tense+opening tense+next.word
"""
_OWN = {"negated": _DENIED, "hypothetical": _HYPOTHETICAL, "other": _OTHER, "past": _PAST}
FLAGS = tuple(_OWN)
"""The classifiers, in the order in which their statuses take precedence."""
_WINDOW = np.array([*range(-8, 0), *range(1, 6)])
_NEAR = np.array([-4, -3, -2, -1, 1, 2])
_SURENESS = [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98]
_LEAST_CHANCE = 1e-3

Columns = dict[str, NDArray[Any]]


@cache
def _templates(*flags: str) -> Templates:
    return Templates(" ".join(dict.fromkeys(" ".join([_SHARED, *map(_OWN.__getitem__, flags)]).split())))


@dataclass(frozen=True)
class Reading:
    """A batch and its mentions, with what is worked out once for all of them."""

    layout: MentionLayout

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.layout.batch)

    @cached_property
    def message(self) -> Message:
        return Message(self.layout, self.cues)

    def features_by_flag(self, mentions: Spans) -> dict[str, Features]:
        """What each flag's classifier learns from."""
        evidence = self._evidence(mentions)
        return {flag: _templates(flag)(*evidence) for flag in FLAGS}

    def scores(self, classifier: Linear, mentions: Spans) -> Scores:
        """By the features of all the flags, each only once."""
        return _templates(*FLAGS).scores(classifier, *self._evidence(mentions))

    def _evidence(self, mentions: Spans) -> tuple[Columns, Scores, Keys, Keys]:
        layout, batch = self.layout, self.layout.batch
        assertions = self._assertions(mentions)
        columns = {
            **layout.describe("m", mentions),
            **layout.around_list("m", mentions),
            **self._neighbours(mentions, assertions),
            **self.message.columns(mentions),
            "read": assertions.values,
            "m.course": self.cues.kind[mentions.last],
        }
        for value in (Assertion.DENIED, Assertion.CONSIDERED, Assertion.HISTORY):
            columns[f"read.{value.name.lower()}"] = np.digitize(assertions.probabilities[:, value], _SURENESS)
        for name in ("last", "next"):
            columns[f"{name}.word"], columns[name] = columns[name], columns[f"{name}.kind"]
        columns["read.cue"] = batch.form[assertions.cue]
        log_odds = np.log(assertions.probabilities + _LEAST_CHANCE) / 4
        read = log_odds - log_odds[:, :1], assertions.probabilities
        dense = np.hstack([layout.vectors(mentions.last), *read, *self._vectors(mentions)], dtype=np.float32)
        return columns, dense, self._words(mentions), self._kinds(mentions, columns)

    def _assertions(self, mentions: Spans) -> Assertions:
        batch = self.layout.batch
        settings: list[Setting] = [None] * len(batch.sentences)
        numbers = np.unique(batch.sentence[mentions.first])
        owners = batch.owners[numbers]
        indexes = numbers - batch.first_sentences[owners]
        for number, owner, index in zip(numbers.tolist(), owners.tolist(), indexes.tolist()):
            settings[number] = setting_of(batch.documents[owner].sentences, index)
        return read_places(batch, mentions.first, mentions.last, settings)

    def _neighbours(self, mentions: Spans, assertions: Assertions) -> Columns:
        """The nearest word of each kind, its own neighbours and the way to it. All are 0 where there is none."""
        layout, batch, first, last = self.layout, self.layout.batch, mentions.first, mentions.last
        is_cue, is_verb = layout.outside & self.cues.is_cue, layout.outside & batch.has("be have do feeling")
        people = self.message.people
        nearest = {
            "no": batch.previous(layout.outside & batch.has("negator"))[first],
            "if": batch.previous(batch.has("supposing modal asking"))[first],
            "cause": batch.previous(batch.has("causing"))[first],
            "who": batch.previous(people)[first],
            "next_who": batch.following(people)[last],
            "last": batch.previous(is_cue)[first],
            "next": batch.following(is_cue)[last],
            "verb": batch.previous(is_verb)[first],
            "next_verb": batch.following(is_verb)[last],
            "read": assertions.cue,
        }
        places = np.array(list(nearest.values()))
        after = layout.salient_after[places]
        parts = {
            "": np.where(is_verb[places], batch.word["form"][places], batch.stem[places]),
            ".kind": self.cues.kind[places],
            ".group": batch.group[places],
            ".next": layout.words[after],
            ".next2": layout.words[layout.salient_after[after]],
            ".previous": layout.groups[places - 1],
            ".subject": batch.group[batch.previous(people | batch.has("pronoun"))[places]],
            **layout.gap("", places, np.where(places > last, last, first)),
        }
        # One higher where there is such a word, so that absence is a value of its own.
        table = np.array(list(parts.values()), np.uint32)
        table += np.uint32(1)
        table *= ~batch.empty[places]
        columns = {name + part: rows[row] for part, rows in zip(parts, table) for row, name in enumerate(nearest)}
        return columns | {"next_who": batch.group[nearest["next_who"]]}

    def _vectors(self, mentions: Spans) -> list[Scores]:
        """Of the nearest words, and the direction of the whole sentence's. Mentions are left out of both."""
        layout, batch, table = self.layout, self.layout.batch, word_vectors().table
        rows, before = batch.word["vector"] * layout.outside, layout.salient_before[mentions.first]
        near = before, layout.salient_before[before], layout.salient_after[mentions.last]
        sentences, own = np.unique(batch.sentence[mentions.first], return_inverse=True)
        _, places = ranges(batch.begins[sentences], batch.stops[sentences])
        bounds = totals(batch.stops[sentences] - batch.begins[sentences])
        words = sparse.csr_matrix(
            (np.ones(len(places), np.float32), rows[places], bounds), (len(sentences), len(table))
        )
        sums = words @ table
        direction = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1)
        return [*(table[rows[places]] for places in near), 2 * direction[own]]

    def _words(self, mentions: Spans) -> Keys:
        """The words on either side, and the nearest pairs of them."""
        batch, words, first = self.layout.batch, self.layout.words, mentions.first[:, None]
        sentence = batch.sentence[first]
        window = np.clip(first + _WINDOW, batch.begins[sentence] - 1, batch.stops[sentence])
        near = np.where(_NEAR < 0, first - 1, mentions.last[:, None]) + _NEAR
        near = np.clip(near, batch.begins[sentence] - 2, batch.stops[sentence])
        nearby = combine("nearby", words[window], _WINDOW > 0) * ~batch.empty[window]
        return np.hstack([nearby, combine("pair", words[near], words[near + 1], _NEAR > 0)])

    def _kinds(self, mentions: Spans, columns: Columns) -> Keys:
        """The kinds of cue on either side in the sentence, in the next sentence, and in the whole message."""
        batch, cues = self.layout.batch, self.cues
        sentence = batch.sentence[mentions.first]
        before = cues.between(batch.begins[sentence] - 1, mentions.first)
        after = cues.between(mentions.last + 1, batch.stops[sentence] + 1)
        following = np.minimum(sentence + 1, len(batch.sentences) - 1)
        goes_on = (following > sentence) & (batch.owners[following] == batch.owners[sentence])
        later = cues.between(batch.begins[following], batch.stops[following]) * goes_on
        is_past_tense = (columns["tense"] == PAST) + 2 * columns["clinical"]
        return np.hstack(
            [
                kind_keys("before", before, columns["clinical"]),
                kind_keys("after", after),
                kind_keys("sentence", before | after, is_past_tense),
                kind_keys("later", later, is_past_tense, most=3),
                kind_keys("message", self.message.kinds[batch.owners[sentence]], is_past_tense, most=6),
            ]
        )
