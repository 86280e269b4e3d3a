"""Where a note may tell of an injury, and what its scorer sees there.

Dictation seldom says "injury". It says that the bladder was entered, which is harm in a hysterectomy and a step of a
prostatectomy. Real injuries are too few to learn words from, so the scorer sees classes of words, in pairs.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, repeat

import numpy as np

from ..arrays import Flags, Indices, ranges, totals
from ..learning.features import ABSENT, Features, Keys, among, combine, hashes
from ..text.phrases import phrases_of
from ..text.table import NOTHING
from ..text.vectors import word_vectors
from .injury_words import (
    HARMS,
    OPERATIONS,
    READING,
    SIGNALS,
    STRUCTURES,
    can_be_harmed,
    hinted_of,
    lexicon,
    repair_signals,
    signal_flags,
    violent_kinds,
)
from .mentions import NO_SENTENCE, CaseTable, Mention
from .records import Part
from .variables import YES, Role, Sense, common_variables

_REACH = 8
"""In words, between a term and its structure."""
_NEAR = 7
"""In words, on each side of a term. A long sentence has a signal of nearly every kind somewhere."""
_REPAIR_WITHIN = 2
"""In sentences."""
_VECTOR_SCALE = 0.5


class Injuries:
    def __init__(self, cases: CaseTable) -> None:
        self.cases, self.table = cases, cases.table
        numbers, entries = lexicon()
        rows = np.fromiter(map(numbers.get, self.table.spellings.lowered, repeat(0)), np.intp)
        self.kind, self.structure, self.signals, self.opens = (column[rows][self.table.numbers] for column in entries.T)
        """For each place. Kinds and structures count from 1; the other two have a bit for each list of words."""

    def hints(self) -> Iterator[Mention]:
        """Everyday words, such as "entered", that are said of a structure that can be harmed."""
        places = np.flatnonzero(self.kind > len(HARMS))
        structure = self.structure[self.structure_of(places, places)]
        is_opened = self._opened[self.cases.case[self.table.sentence[places]]] >> structure & 1
        places = places[hinted_of()[self.kind[places] - len(HARMS) - 1, structure] & (is_opened == 0)]
        sense, sentences = Sense(common_variables()["injury"], Role.SIGN, YES), self.table.sentence[places]
        for place, sentence, case in zip(places.tolist(), sentences.tolist(), self.cases.case[sentences].tolist()):
            yield Mention(sense, self.table.lowered[place], case, sentence, place, place)

    def are_hints(self, mentions: Sequence[Mention]) -> Flags:
        return self.kind[[each.last for each in mentions]] > len(HARMS)

    def features(self, mentions: Sequence[Mention]) -> Features:
        cases, table, form = self.cases, self.table, self.table.form
        case, sentence, first, last = np.array([(m.case, m.sentence, m.first, m.last) for m in mentions]).T
        phrase, kind, harmed = (
            hashes(each.phrase for each in mentions),
            self.kind[last],
            self.structure_of(first, last),
        )
        structure, part = self.structure[harmed], cases.part[sentence]
        before = table.beside(first[:, None], -np.arange(1, _NEAR + 1))
        after = table.beside(last[:, None], np.arange(1, _NEAR + 1))
        is_opened = self._opened[case] >> structure & 1
        # No structure, one that can be harmed, one that is opened on purpose, a bystander, or one that must be spared.
        standing = np.where(can_be_harmed(structure), 1 + is_opened, 3 * (structure > 0))
        standing[[self._has_spared(each) for each in mentions]] = 4
        is_hint, treated = self.are_hints(mentions), self._treated(case, structure)
        force = np.where(is_hint, 0, 1 + np.isin(kind, violent_kinds()))
        main = [
            kind,
            force,
            standing,
            treated,
            self._is_named(case, harmed),
            np.where(part >= Part.PLAN, Part.PLAN, part),
        ]

        near = np.bitwise_or.reduce(self.signals[np.hstack([before, after])], axis=1)
        told, following = self._told[sentence], self._told_after(sentence)
        flags = {
            "near": signal_flags(near),
            "told": signal_flags(told),
            "following": signal_flags(following) & repair_signals(),
        }
        numbers, structures = np.arange(len(SIGNALS)), np.arange(1, len(STRUCTURES) + 1)
        pairs = combinations_with_replacement(range(len(main)), 2)
        columns = [combine("main", np.array(a), np.array(b), main[a], main[b]) for a, b in pairs]
        for name, flag in flags.items():
            for number, other in enumerate((np.zeros_like(kind), force, kind, standing, 5 * force + standing)):
                columns.append(combine(f"{name} {number}", numbers, other[:, None]) * flag)
        columns += [
            combine("force+standing+treated", force, standing, treated),
            combine("structure", structure, is_opened),
            combine("kind+structure", kind, structure, is_opened),
            combine("kind+standing+treated", kind, standing, treated),
            combine("structure+treated", structure, treated),
            combine("kind+opened", kind[:, None], structures) * (self._opened[case, None] >> structures & 1 > 0),
            combine("phrase", phrase),
            combine("phrase+standing", phrase, standing),
            combine("phrase+structure", phrase, structure),
            combine("harmed", form[harmed]),
            combine("kind+harmed", kind, form[harmed]),
            combine("harmed+before", form[harmed], form[harmed - (harmed != NOTHING)]),
            combine("before", form[before[:, :2]], np.arange(2)),
            combine("after", form[after[:, :2]], np.arange(2)),
            *(combine(f"{name}+before", key, form[before[:, 0]]) for name, key in (("kind", kind), ("phrase", phrase))),
            *(combine(f"{name}+after", key, form[after[:, 0]]) for name, key in (("kind", kind), ("phrase", phrase))),
            combine("kind+two after", kind, form[after[:, 0]], form[after[:, 1]]),
            combine("near", form[np.hstack([before, after])]) * ~table.empty[np.hstack([before, after])],
            combine("heading", self._heading(sentence)) * (part != Part.NARRATIVE),
            combine("is heading", cases.answer[sentence] != NO_SENTENCE, is_hint),
        ]
        vectors = word_vectors().table
        dense = _VECTOR_SCALE * np.hstack([vectors[table.vector[last]], vectors[table.vector[harmed]]])
        keys = np.column_stack(columns)
        return Features(keys[keys != ABSENT], totals((keys != ABSENT).sum(1)), dense)

    def structure_of(self, first: Indices, last: Indices) -> Indices:
        """The place of what each term is said of: "the *dura* was torn", "a *dural* tear", "a tear in the *dura*"."""
        table, steps = self.table, np.arange(1, _REACH + 1)
        sides = table.beside(first[:, None], -steps), table.beside(last[:, None], steps)
        (before, back), (after, ahead) = (self._nearest_structure(side) for side in sides)
        is_passive = among(table.form[sides[0][:, :3]], READING["passive"]).any(1) & (before != NOTHING)
        is_passive &= ~among(table.form[sides[0][:, :3]], "a an there").any(1)
        is_cut_off = among(table.form[sides[1][:, 0]], READING["breaks"])
        looks_back = is_passive | (back <= 1) | (after == NOTHING) | (is_cut_off & (back < ahead))
        own = np.where(self.structure[last] > 0, last, np.where(self.structure[first] > 0, first, NOTHING))
        return np.where(own != NOTHING, own, np.where(looks_back, before, after))

    def _nearest_structure(self, places: Indices) -> tuple[Indices, Indices]:
        """Of each row of places: the first structure or NOTHING, and how many words come before it."""
        is_structure = self.structure[places] > 0
        nearest, is_found = is_structure.argmax(1), is_structure.any(1)
        return np.where(is_found, places[np.arange(len(places)), nearest], NOTHING), np.where(is_found, nearest, _REACH)

    def _has_spared(self, mention: Mention) -> bool:
        spares = self.cases.cases[mention.case].spares
        return bool(spares) and any(phrases_of(spares).find(self.cases.words(mention.sentence)))

    def _is_named(self, case: Indices, places: Indices) -> Flags:
        """Whether the operation's name or diagnosis has the very word."""
        named, form = self._of_the_aim, self.table.form
        known = combine("named", self.cases.case[self.table.sentence[named]], form[named])
        return (places != NOTHING) & np.isin(combine("named", case, form[places]), known)

    def _heading(self, sentence: Indices) -> Keys:
        heading = self.cases.heading[sentence]
        return self.table.form[np.where(heading == NO_SENTENCE, NOTHING, self.table.begins[heading])]

    def _told_after(self, sentence: Indices) -> Indices:
        case = self.cases.case
        following = np.minimum(sentence[:, None] + np.arange(1, _REPAIR_WITHIN + 1), len(case) - 1)
        is_own = (case[following] == case[sentence, None]) & (following > sentence[:, None])
        return np.bitwise_or.reduce(self._told[following] * is_own, axis=1)

    @cached_property
    def _told(self) -> Indices:
        """The signals of each sentence."""
        return np.bitwise_or.reduceat(self.signals, self.table.begins)

    @cached_property
    def _of_the_aim(self) -> Indices:
        """The places of the main operation's name, and of the diagnosis and indications less the consent."""
        cases, table = self.cases, self.table
        is_early = (cases.part == Part.BACKGROUND) | np.isin(np.arange(len(cases.part)), cases.main_names)
        rows, places = ranges(table.begins[is_early], table.stops[is_early])
        return places[~np.isin(rows, rows[among(table.form[places], OPERATIONS["consenting"])])]

    def _treated(self, case: Indices, structure: Indices) -> Indices:
        """0 if the operation treats no harm, 1 if another structure's, 2 if this one's, and 3 if it is for trauma."""
        aim, table = self._of_the_aim, self.table
        treating, trauma = (
            table.sentence[aim[among(table.form[aim], OPERATIONS[each])]] for each in ("treating", "trauma")
        )
        beside = aim[np.isin(table.sentence[aim], treating) & (self.structure[aim] > 0)]
        treated = combine("treated", self.cases.case[table.sentence[beside]], self.structure[beside])
        is_this = np.isin(combine("treated", case, structure), treated)
        is_trauma, is_other = (np.isin(case, self.cases.case[each]) for each in (trauma, treating))
        return np.select([is_this, is_trauma, is_other], [2, 3, 1])

    @cached_property
    def _opened(self) -> Indices:
        """For each note, a bit for each structure that its operations open on purpose."""
        cases, table = self.cases, self.table
        is_naming = cases.part == Part.NAME
        _, places = ranges(table.begins[is_naming], table.stops[is_naming])
        opened = np.zeros(len(cases.cases), np.intp)
        np.bitwise_or.at(opened, cases.case[table.sentence[places]], self.opens[places])
        return opened
