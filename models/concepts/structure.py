"""Recognizes the structure of a short phrase from its indicators and its body words, with no parser."""

import re
from collections.abc import Callable
from itertools import groupby, product

from msgspec.structs import replace

from ..phrase import Node
from ..text.sides import LEFT_AND_RIGHT
from .lexicon import word_class
from .words import DETERMINERS, NESTING, Words, split

_CONJUNCTIONS = frozenset({"and", "or"})
_LIST_MARK = re.compile(r"[,/]|&(?!#39;)|(?<!&#39);")
_LONGEST_INDICATOR, _LONGEST_SITE = 3, 6


def phrase_words(text: str) -> Words:
    return split(_LIST_MARK.sub(" and ", LEFT_AND_RIGHT.sub("bilateral", text)))


class PhraseReader:
    def __init__(self, is_site: Callable[[Words], bool]) -> None:
        self._is_site = is_site
        self._indicators = word_class("within") | word_class("beside")
        self._openers = {indicator.split()[0] for indicator in self._indicators}
        self._fillers = word_class("fillers") | DETERMINERS

    def read(self, words: Words) -> Node:
        """The tree of "injury to the back of my head and neck" is injury → (to) back → (of) head, (of) neck."""
        (_, head), *rest = self._segments(words)
        root = self._head(head)
        chains: list[list[tuple[str, Words]]] = []
        for indicator, segment in rest:
            if chains and indicator in NESTING:
                chains[-1].append((indicator, segment))
            else:
                chains.append([(indicator, segment)])
        sites = tuple(site for chain in chains for site in self._chain(chain))
        return replace(root, sites=root.sites + sites)

    def _segments(self, words: Words) -> list[tuple[str, Words]]:
        """The head, then each indicator with the words up to the next."""
        segments: list[tuple[str, Words]] = [("", ())]
        start = 0
        while start < len(words):
            indicator, so_far = segments[-1]
            # With no words before it, "inside" is a noun: "on the inside of my lip".
            if so_far and (length := self._indicator_at(words, start)):
                segments.append((" ".join(words[start : start + length]), ()))
                start += length
                continue
            if words[start] not in self._fillers and (words[start] != "a" or so_far):
                segments[-1] = (indicator, (*so_far, words[start]))
            start += 1
        spatial = segments[:1]
        for indicator, segment in segments[1:]:
            # "Loss of feeling" has no site, but "pain in my" anything is likely to.
            if segment and (indicator in ("in", "on") or any(self._is_site((word,)) for word in segment)):
                spatial.append((indicator, segment))
            else:
                spatial[-1] = (spatial[-1][0], (*spatial[-1][1], *indicator.split(), *segment))
        return spatial

    def _indicator_at(self, words: Words, start: int) -> int:
        if words[start] not in self._openers:
            return 0
        lengths = range(min(_LONGEST_INDICATOR, len(words) - start - 1), 0, -1)
        length = next((n for n in lengths if " ".join(words[start : start + n]) in self._indicators), 0)
        # The "up" of "build up in my nose" belongs to the head.
        return 0 if length == 1 and words[start] not in NESTING and words[start + 1] in NESTING else length

    def _chain(self, chain: list[tuple[str, Words]]) -> tuple[Node, ...]:
        sites: tuple[Node, ...] = ()
        for indicator, segment in reversed(chain):
            *others, last = _coordinated(segment) or [segment]
            sites = (*(_site(part, indicator) for part in others), replace(_site(last, indicator), sites=sites))
        return sites

    def _head(self, words: Words) -> Node:
        """Take the longest run of body words as the site: "knee pain", "swollen left ankle", "my leg hurts"."""
        if words and self._is_site(words):
            return Node(" ".join(words), "anatomy")
        ends = [end for end in range(1, len(words) + 1) if self._ends_site(words[max(end - 2, 0) : end])]
        for length, end in product(range(min(len(words) - 1, _LONGEST_SITE), 0, -1), ends):
            if end >= length and words[end - length] not in _CONJUNCTIONS:
                parts, rest = _coordinated(words[end - length : end]), words[: end - length] + words[end:]
                if all(map(self._is_site, parts)):
                    return Node(" ".join(rest), "disorder", sites=tuple(_site(part, None) for part in parts))
        return Node(" ".join(words), "disorder")

    def _ends_site(self, words: Words) -> bool:
        return self._is_site(words[-1:]) or self._is_site(words)


def _coordinated(words: Words) -> list[Words]:
    return [tuple(part) for joins, part in groupby(words, key=_CONJUNCTIONS.__contains__) if not joins]


def _site(words: Words, indicator: str | None) -> Node:
    return Node(" ".join(words), "anatomy", indicator=indicator)
