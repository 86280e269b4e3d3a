"""What the scorer sees of a mention."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np

from ..arrays import Flags, Indices, ranges, totals
from ..learning.features import Features, Keys, among, combine, hashes
from ..memo import by_word
from ..text.plurals import singular
from ..text.vectors import word_vectors
from .cues import CLASSES
from .injuries import Injuries
from .mentions import NO_SENTENCE, CaseTable, Mention
from .particulars import side_features
from .records import Part

_NEAR = 5
_SHORTEST_NARRATIVE = 10
_BREAKS = ", ; and followed then but"
_ANSWER = 8
"""The words of a field's value that its heading is read with."""
_CLASS_OF = {word: name for name, words in CLASSES.items() if name != "vague" for word in words}
_BEFORE_THE_OPERATION = (Part.BACKGROUND, Part.DIAGNOSIS, Part.NAME)


class MentionFeatures:
    def __init__(self, cases: CaseTable) -> None:
        self.cases, self.table, self.injuries = cases, cases.table, Injuries(cases)
        self.form = self.table.hashed(lambda word: "0" if word[:1].isdigit() else word)
        self.word_class = self.table.hashed(_class_of)

    def __call__(self, by_variable: Mapping[str, Sequence[Mention]]) -> dict[str, Features]:
        """Each variable's mentions are all that their notes have of it. Most variables have the same features."""
        found, alike = {}, {}
        for name, mentions in by_variable.items():
            if name == "injury":
                found[name] = self.injuries.features(mentions)
            elif name == "laterality":
                found[name] = self._features([mentions], of_side=True)
            else:
                alike[name] = mentions
        if alike:
            features = self._features(list(alike.values()), of_side=False)
            bounds = pairwise(accumulate(map(len, alike.values()), initial=0))
            found |= {name: features.between(start, stop) for name, (start, stop) in zip(alike, bounds)}
        return found

    def _features(self, by_variable: Sequence[Sequence[Mention]], *, of_side: bool) -> Features:
        mentions = list(chain.from_iterable(by_variable))
        variable = np.repeat(np.arange(len(by_variable)), list(map(len, by_variable)))
        cases, table, form, word_class = self.cases, self.table, self.form, self.word_class
        senses, phrases, _, *places = zip(*mentions)
        sentence, first, last = map(np.array, places)
        phrase, value = hashes(phrases), hashes(each.value or "" for each in senses)
        role, part = np.fromiter((each.role for each in senses), np.intp), cases.part[sentence]
        is_vague = among(phrase, CLASSES["vague"])
        heading, answer = cases.heading[sentence], cases.answer[sentence]
        is_heading = answer != NO_SENTENCE
        before = table.beside(first[:, None], -np.arange(1, _NEAR + 1))
        after = table.beside(last[:, None], np.arange(1, _NEAR + 1))
        class_before, class_after = word_class[self._classed_before[first]], word_class[self._classed_after[last]]
        columns = [
            combine("phrase", phrase),
            combine("phrase+part", phrase, part),
            combine("last", form[last]),
            combine("value", value, role, is_vague),
            combine("part", part, is_heading),
            combine("part+role", part, role, is_vague),
            combine("before", form[before[:, :2]], np.arange(2)),
            combine("after", form[after[:, :2]], np.arange(2)),
            combine("two before", form[before[:, 0]], form[before[:, 1]]),
            combine("two after", form[after[:, 0]], form[after[:, 1]]),
            combine("phrase+before", phrase, form[before[:, 0]]),
            combine("phrase+after", phrase, form[after[:, 0]]),
            combine("own class", word_class[first]),
            combine("class before", class_before),
            combine("class after", class_after),
            combine("classes", class_before, class_after),
            combine("near before", form[before]) * ~table.empty[before],
            combine("near after", form[after]) * ~table.empty[after],
            combine("kind+classes", word_class[last], class_before, class_after),
            combine("kind+before", word_class[last], form[before[:, 0]]),
            combine("kind+after", word_class[last], form[after[:, 0]]),
            np.where(self._progress[sentence] < 0, 0, combine("progress", self._progress[sentence], value)),
            *self._of_the_note(variable, phrases, value, sentence),
        ]
        rows, classes = self._bag("class", word_class, sentence)
        in_clause, clause = ranges(self._break_before[first] + 1, self._break_after[last])
        near = [(side, word_class[places]) for side, places in (("before", before), ("after", after))]
        columns += [combine(f"kind+class {side}", word_class[last, None], each) for side, each in near]
        bags = [
            self._bag("sentence", form, sentence),
            (rows, combine("sentence class", classes)),
            (rows, combine("kind+sentence class", word_class[last][rows], classes)),
            (in_clause, combine("clause class", word_class[clause])),
            (in_clause, combine("clause", form[clause])),
            self._bag("next class", word_class, self._next[sentence]),
            self._bag("heading", form, np.where(part == Part.NARRATIVE, NO_SENTENCE, heading)),
            self._bag("answer", form, answer, _ANSWER),
            self._bag("answer class", word_class, answer, _ANSWER),
        ]
        if of_side:
            columns += side_features(cases, mentions)
            bags.append(self._bag("name", form, np.array(cases.main_names)[cases.case[sentence]]))
        keys = np.column_stack(columns).astype(np.uint32, copy=False)
        rows = np.concatenate([np.repeat(np.arange(len(keys)), keys.shape[1]), *(rows for rows, _ in bags)])
        # Each feature counts once a mention, however often its word occurs.
        pairs = np.sort(rows << 32 | np.concatenate([keys.ravel(), *(bag for _, bag in bags)]))
        pairs = pairs.compress(np.append(True, pairs[1:] != pairs[:-1]))
        vectors = word_vectors().table
        around = table.vector[np.hstack([before[:, :2], after[:, :3]])]
        dense = [vectors[table.vector[last]], vectors.take(around.T, 0).mean(0)]
        return Features(pairs.astype(np.uint32), pairs.searchsorted(np.arange(len(keys) + 1) << 32), np.hstack(dense))

    def _bag(self, name: str, column: Keys, sentences: Indices, most: int = 1000) -> tuple[Indices, Keys]:
        begins = self.table.begins[sentences]
        stops = np.where(sentences == NO_SENTENCE, begins, np.minimum(self.table.stops[sentences], begins + most))
        rows, places = ranges(begins, stops)
        return rows, combine(name, column[places])

    def _of_the_note(self, variable: Indices, phrases: Sequence[str], value: Keys, sentence: Indices) -> list[Keys]:
        """A tear that the diagnosis names is the one being treated; the side that a note keeps naming is its own."""
        cases, part = self.cases, self.cases.part[sentence]
        # The mentions of one variable in one note are a group.
        group = variable * len(cases.cases) + cases.case[sentence]
        stem = hashes(map(_stem, phrases))
        is_early = np.isin(part, _BEFORE_THE_OPERATION)
        same_stem, same_value = (np.unique(group << 32 | key, return_inverse=True)[1] for key in (stem, value))
        parts = (*_BEFORE_THE_OPERATION, Part.FIELD)
        known = [_any_in_group(same, part == each) for same in (same_stem, same_value) for each in parts]
        has_field = _any_in_group(group, part == Part.FIELD)
        to_come = np.searchsorted(group, group, "right") - np.arange(len(group)) - 1
        is_main = np.array(cases.main_names)[cases.case[sentence]] == sentence
        share = 4 * np.bincount(same_value)[same_value] // np.bincount(group)[group]
        return [
            *(combine(f"known {number}", flags, is_early) for number, flags in enumerate(known)),
            combine("other field", has_field & ~known[-1], value),
            combine("to come", np.minimum(to_come, 4)),
            combine("main", is_main, _any_in_group(group, is_main)),
            combine("share", share, is_early),
        ]

    @cached_property
    def _progress(self) -> Indices:
        """Which fifth of its narrative each sentence is in. It is -1 outside one, and in one too short to tell."""
        cases = self.cases
        is_told = cases.part == Part.NARRATIVE
        before = totals(is_told)
        earlier, size = before[:-1] - before[cases.bounds[cases.case]], np.diff(before[cases.bounds])[cases.case]
        return np.where(is_told & (size >= _SHORTEST_NARRATIVE), 5 * earlier // np.maximum(size, 1), -1)

    @cached_property
    def _next(self) -> Indices:
        case = self.cases.case
        return np.where(np.append(case[1:] == case[:-1], False), np.arange(1, len(case) + 1), NO_SENTENCE)

    @cached_property
    def _break_before(self) -> Indices:
        return self.table.previous(among(self.form, _BREAKS))

    @cached_property
    def _break_after(self) -> Indices:
        return self.table.following(among(self.form, _BREAKS))

    @cached_property
    def _classed_before(self) -> Indices:
        return self.table.previous(self.word_class != 0)

    @cached_property
    def _classed_after(self) -> Indices:
        return self.table.following(self.word_class != 0)


@by_word
def _stem(phrase: str) -> str:
    return singular(phrase.split()[-1])[:4]


def _class_of(word: str) -> str:
    return _CLASS_OF.get(word, "")


def _any_in_group(groups: Indices, flags: Flags) -> Flags:
    return np.bincount(groups, flags)[groups] > 0
