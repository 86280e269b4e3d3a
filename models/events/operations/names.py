"""Find the operations in a written name, such as "Exploratory laparotomy, resection of the sigmoid colon"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ...memo import by_word
from ...text.parsing import Words
from .catalog import Operation, Phrase
from .words import LISTS, forms, is_act, is_major_act

VAGUE = 1
"""A name of a smaller size, such as "examination under anesthesia", may stand for more than it says."""

_WIDEST_GAP = 5
"""How many other words may stand among those of a synonym."""
_SHORTEST_MISSPELT = 9
_SIZABLE = 2
_DETAILS = 2
"""With more words than these beside its act, a name needs no diagnosis."""
_UNLISTED_FIRST, _UNLISTED_LATER, _UNLISTED_MINOR = 2.2, 1.3, 0.0
"""The size of an operation that is in no list. Surgeons tend to name the main one first."""


class Clause(NamedTuple):
    """The part of a name that has one act in it. `start` counts the name's forms."""

    item: int
    start: int
    words: Words
    forms: Phrase


class Named(NamedTuple):
    operation: Operation
    clause: Clause
    places: frozenset[int]
    """Among the name's forms."""
    is_attempted: bool = False


class NameReader:
    """A synonym's words may come in any order within a clause, or run on unbroken across clauses."""

    def __init__(self, operations: Sequence[Operation]) -> None:
        uses = Counter(form for each in operations for synonym in each.synonyms for form in synonym)
        self._by_rarest: dict[str, list[tuple[Phrase, Operation]]] = defaultdict(list)
        for operation in operations:
            for synonym in operation.synonyms:
                self._by_rarest[min(synonym, key=uses.__getitem__)].append((synonym, operation))
        self._long_words = sorted(form for form in uses if len(form) >= _SHORTEST_MISSPELT)
        self._known = frozenset(uses)
        self._spelt = by_word(lambda word: tuple(map(self._nearest, forms(word))))
        self._has_act = by_word(lambda word: any(map(self._says_act, forms(word))))
        self._acts = {synonym[0] for each in operations for synonym in each.synonyms if len(synonym) == 1}
        self.read = lru_cache(1 << 12)(self._read)

    def _read(self, items: tuple[Words, ...], diagnosis: frozenset[str] = frozenset()) -> list[Named]:
        """Each clause's operations, the largest first. The diagnosis completes a name such as "Excision of mass"."""
        clauses = self._clauses(items)
        whole = tuple(form for clause in clauses for form in clause.forms)
        ends = {clause.item: clause.start + len(clause.forms) for clause in clauses}
        found = [each for clause in clauses for each in self._in_clause(clause, whole[: ends[clause.item]])]
        found = _most_specific(found)
        completed = [each for clause in clauses if diagnosis for each in self._completed(clause, diagnosis, found)]
        if completed:
            best = max(completed, key=lambda each: (len(each.places), each.operation.size))
            rest = [each for each in found if not each.places <= best.places]
            if all(each.operation.size < _SIZABLE and not each.operation.has_file for each in rest):
                found = [*rest, best]
        taken = {place for each in found for place in each.places}
        found += [_unlisted(clause) for clause in clauses if _is_unlisted(clause, taken)]
        today = [
            each._replace(is_attempted=True) if _follows(each, "attempted") else each
            for each in filter(_is_today, found)
        ]
        return sorted(today, key=lambda each: (each.is_attempted, -each.operation.size, min(each.places)))

    def _clauses(self, items: Sequence[Words]) -> list[Clause]:
        clauses, start = [], 0
        for item, words in enumerate(items):
            for part in self._split(tuple(map(str.lower, words))):
                found = tuple(chain.from_iterable(map(self._spelt, part)))
                clauses.append(Clause(item=item, start=start, words=part, forms=found))
                start += len(found)
        return clauses

    def _split(self, words: Words) -> Iterator[Words]:
        """At the last separator between two acts, so that "Arthroscopy, right knee" stays whole."""
        start, separator, has_act = 0, None, False
        for place, word in enumerate(words):
            if word in LISTS["separators"] and has_act:
                separator = place
            elif word == "with" and separator is not None and words[separator] == ",":
                separator = None
            elif self._has_act(word):
                if separator is not None:
                    yield words[start:separator]
                    start = separator
                separator, has_act = None, True
        yield words[start:]

    def _says_act(self, form: str) -> bool:
        return is_act(form) or form in self._acts

    def _nearest(self, form: str) -> str:
        if len(form) < _SHORTEST_MISSPELT or form in self._known:
            return form
        near = process.extractOne(form, self._long_words, scorer=OSA.distance, score_cutoff=1 + len(form) // 14)
        # "-otomy", "-ostomy" and "-ectomy" are close in spelling, and are different operations.
        is_other_act = near and form.endswith(("otomy", "ostomy", "ectomy")) and form[-6:] != near[0][-6:]
        return near[0] if near and not is_other_act else form

    def _candidates(self, words: Collection[str]) -> Iterator[tuple[Phrase, Operation]]:
        return chain.from_iterable(filter(None, map(self._by_rarest.get, dict.fromkeys(words))))

    def _in_clause(self, clause: Clause, whole: Phrase) -> Iterator[Named]:
        onward = whole[clause.start : clause.start + len(clause.forms) + _WIDEST_GAP]
        available = set(onward)
        for synonym, operation in self._candidates(onward):
            if available.issuperset(synonym) and not _is_ruled_out(operation, clause):
                for places in _unbroken(synonym, clause, whole) or _scattered(synonym, clause):
                    yield Named(operation, clause, frozenset(places))

    def _completed(self, clause: Clause, diagnosis: frozenset[str], found: Sequence[Named]) -> Iterator[Named]:
        """The act is the clause's own, and the diagnosis adds to all that the clause names already."""
        own = [each for each in found if each.clause is clause]
        named = {place for each in own for place in each.places}
        specific = [each for each in own if each.operation.size >= VAGUE]
        available = diagnosis.union(clause.forms)
        for synonym, operation in self._candidates([*clause.forms, *sorted(diagnosis)]):
            if not available.issuperset(synonym) or _is_ruled_out(operation, clause):
                continue
            borrowed = set(synonym) - set(clause.forms)
            places = frozenset(clause.start + at for at, form in enumerate(clause.forms) if form in synonym)
            is_own_act = any(map(is_act, synonym)) and not any(map(self._says_act, borrowed))
            is_vague = len(clause.forms) <= len(places | named) + _DETAILS
            if borrowed and is_own_act and is_vague and all(each.places <= places for each in specific):
                yield Named(operation, clause, places)


def _is_ruled_out(operation: Operation, clause: Clause) -> bool:
    return any(map(set(clause.forms).issuperset, operation.unless))


def _unbroken(synonym: Phrase, clause: Clause, whole: Phrase) -> list[Sequence[int]]:
    starts = [start for start, form in enumerate(clause.forms, clause.start) if form == synonym[0]]
    return [range(start, start + len(synonym)) for start in starts if whole[start : start + len(synonym)] == synonym]


def _scattered(synonym: Phrase, clause: Clause) -> list[Sequence[int]]:
    """Only a synonym with a telling word scatters: not "D & C", nor "anterior resection"."""
    is_telling = any(len(form) > 1 and form not in LISTS["directions"] and not _is_plain_act(form) for form in synonym)
    if not is_telling or not set(clause.forms).issuperset(synonym):
        return []
    options = [[at for at, form in enumerate(clause.forms) if form == wanted] for wanted in synonym]
    anchor = min(options, key=len)[0]
    places = [min(each, key=lambda at: abs(at - anchor)) for each in options]
    between = clause.forms[min(places) : max(places)]
    # What follows "with" is another thing, except after a scope: "arthroscopy with debridement of the knee".
    is_divided = "with" in between and not any(form.endswith("scopy") or form == "reduction" for form in synonym)
    if is_divided or len(between) >= len(synonym) + _WIDEST_GAP:
        return []
    return [[clause.start + at for at in places]]


def _is_plain_act(form: str) -> bool:
    return form in ("excision", "repair", "insertion")


def _most_specific(found: Sequence[Named]) -> list[Named]:
    """A "partial mastectomy" is no mastectomy. A file that a user added has first claim to its words."""

    def gives_way(one: Named, other: Named) -> bool:
        if one.operation.is_added != other.operation.is_added:
            return other.operation.is_added and (one.places <= other.places or other.places <= one.places)
        if one.places == other.places:
            return other.operation.has_file and not one.operation.has_file
        return one.places < other.places

    return [one for one in found if not any(gives_way(one, other) for other in found)]


def _follows(named: Named, cues: str, reach: int = 4) -> bool:
    """Whether one of the cues stands in the clause shortly before the name."""
    if LISTS[cues].isdisjoint(named.clause.words):
        return False
    place, before = named.clause.start, []
    for word in named.clause.words:
        place += len(forms(word))
        if place > min(named.places):
            break
        before = [] if word in ("with", "to", ")", ",") else [*before, word]
    return not LISTS[cues].isdisjoint(before[-reach:])


def _is_today(named: Named) -> bool:
    return not _follows(named, "not_today")


def _is_unlisted(clause: Clause, taken: Collection[int]) -> bool:
    """Its own act, which stands before any detail, is in no name that was found."""
    if clause.start in taken:
        return False
    head = _head(clause)
    acts = [clause.start + at for at, form in enumerate(head) if is_act(form)]
    is_untouched = all(place not in taken for place in range(clause.start, clause.start + len(head)))
    return is_untouched and (bool(acts) or (not clause.start and not taken and bool(_short_name(clause))))


def _unlisted(clause: Clause) -> Named:
    is_major = any(map(is_major_act, _head(clause)))
    size = _UNLISTED_MINOR if not is_major else _UNLISTED_LATER if clause.start else _UNLISTED_FIRST
    places = frozenset(clause.start + at for at, form in enumerate(clause.forms) if is_act(form))
    return Named(Operation(name=_short_name(clause), size=size), clause, places or frozenset([clause.start]))


def _head(clause: Clause) -> Phrase:
    words = takewhile(lambda word: word not in LISTS["details"] and word != "(", clause.words[1:])
    return clause.forms[: sum(len(forms(word)) for word in (*clause.words[:1], *words))]


def _short_name(clause: Clause) -> str:
    """ "1. Removal of the left branchial cleft cyst" and "Branchial cleft cyst excision" come out the same."""
    kept = dict.fromkeys(form for form in _head(clause) if form.isalpha() and form not in LISTS["modifiers"])
    return " ".join(sorted(kept, key=is_act))
