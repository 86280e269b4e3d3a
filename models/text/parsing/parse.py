"""The parse of one sentence."""

from collections.abc import Mapping

import msgspec

from .sentences import Words

ROOT = -1


class Parse(msgspec.Struct, frozen=True, gc=False):
    """Five arrays with an entry a word, in Universal Dependencies. It depends on the sentence's words alone."""

    lemmas: tuple[str, ...]
    """In lower case."""
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    """Penn Treebank tags."""
    heads: tuple[int, ...]
    """The index of each word's head, or ROOT."""
    relations: tuple[str, ...]


Parses = Mapping[Words, Parse]
