"""Run the compact Stanza models through ONNX Runtime, arrays in and out.

Seven eighths of `stanza.Pipeline`'s time on these weights is Python around the networks, and importing torch takes
seconds. This path gives the same parses. recipes/parser/compile.py makes its files from the Stanza checkpoints.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from functools import lru_cache
from itertools import chain, pairwise, repeat, starmap
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...arrays import numbered, totals
from .parse import Parse, Trees
from .runtime import open_session
from .sentences import Words
from .trees import best_trees

S = TypeVar("S", bound=Sized)

_UNKNOWN, _ROOT = 1, 3  # Stanza's ids
_BATCH_WORDS = 1_500  # More would not fit in the processor's cache.
_CACHED_WORDS = 50_000
_REPEATED_MARKS = re.compile(r"(?<=^[?!])[?!]+$")


class CompactNetworks:
    """A batch holds sequences of one length, so nothing is padded, and no parse depends on its neighbours."""

    def __init__(self, folder: Path) -> None:
        self.speller, self.tagger, self.attacher, self.labeller = (
            open_session(folder / f"{name}.onnx") for name in ("speller", "tagger", "attacher", "labeller")
        )
        lists = json.loads(gzip.decompress((folder / "lists.json.gz").read_bytes()))
        self.ids = {name: {unit: i for i, unit in enumerate(lists[name])} for name in ("char", "word", "lemma")}
        self.upos, self.xpos, self.relations = (np.array(lists[name], object) for name in ("upos", "xpos", "relation"))
        self.labels = (*self.upos, *self.xpos, *self.relations)
        self.dictionary: dict[str, dict[str, str]] = lists["dictionary"]
        self.entry = lru_cache(_CACHED_WORDS)(self._entry)
        self.spelled: dict[str, bytes] = {}

    def __call__(self, sentences: Sequence[Words]) -> list[Parse]:
        """The words of all the sentences lie end to end, and a batch is a table of their places."""
        words, numbers = numbered(chain.from_iterable(sentences))
        bounds = totals(np.fromiter(map(len, sentences), np.intp)).tolist()
        # The networks take all the first words, then all the second words, and so on.
        batches = [
            np.add.outer(np.arange(len(batch[0])), [places.start for places in batch])
            for batch in by_length(starmap(range, pairwise(bounds)))
        ]
        vectors, (upos, xpos, heads, relations) = self._vectors(words), np.empty((4, len(numbers)), np.int64)
        for places in batches:
            scores = self.tagger.run(None, {"words": vectors.take(numbers[places], 0)})
            upos[places], xpos[places] = (each.argmax(1).reshape(places.shape) for each in scores)

        tagged, entries = np.unique(numbers * len(self.upos) + upos, return_inverse=True)
        word_numbers, tags = (each.tolist() for each in np.divmod(tagged, len(self.upos)))
        lemmas, *ids = zip(*map(self.entry, map(list(words).__getitem__, word_numbers), tags))
        inputs = np.vstack([np.array(ids).take(entries, 1), upos, xpos])
        for places in batches:
            heads[places], relations[places] = self._attach(inputs.take(places, 1))

        table = np.column_stack([upos, xpos + len(self.upos), relations + len(self.upos) + len(self.xpos), heads])
        return Trees(self.labels, table, np.array(bounds)).parses(np.array(lemmas, object)[entries].tolist())

    def _vectors(self, words: Collection[str]) -> NDArray[np.float32]:
        """The tagger's input depends on the word alone, so its character network reads each word once."""
        if len(self.spelled) > _CACHED_WORDS:
            self.spelled.clear()
        forms = {word: _simplify(word) for word in words if word not in self.spelled}
        vectors = {}
        for batch in by_length(dict.fromkeys(forms.values())):
            characters = self._look_up("char", "".join(batch)).reshape(len(batch), -1).T
            [rows] = self.speller.run(
                None, {"characters": characters, "words": self._look_up("word", map(str.lower, batch))}
            )
            vectors.update(zip(batch, map(np.ndarray.tobytes, rows)))
        self.spelled.update((word, vectors[form]) for word, form in forms.items())
        return np.frombuffer(b"".join(map(self.spelled.__getitem__, words)), np.float32).reshape(len(words), -1)

    def _look_up(self, kind: str, units: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.ids[kind].get, units, repeat(_UNKNOWN)), np.int64)

    def _entry(self, word: str, upos: int) -> tuple[str, int, int]:
        """A tagged word's lemma, and the parser's ids for the word and the lemma."""
        word = word.lower()
        lemma = self.dictionary.get(self.upos[upos], {}).get(word, word).lower()
        return lemma, self.ids["word"].get(_simplify(word), _UNKNOWN), self.ids["lemma"].get(lemma, _UNKNOWN)

    def _attach(self, ids: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The heads and relations of a batch, from the ids of its words, lemmas and two tags."""
        inputs = np.concatenate([np.full_like(ids[:, :1], _ROOT), ids], 1)
        arcs, dependents, governors = self.attacher.run(None, dict(zip(("words", "lemmas", "upos", "xpos"), inputs)))
        heads = best_trees(arcs)[:, 1:].T
        pairs = {"dependents": dependents[1:], "governors": governors[heads, np.arange(len(arcs))]}
        [scores] = self.labeller.run(None, {name: side.reshape(heads.size, -1) for name, side in pairs.items()})
        return heads - 1, scores.argmax(1).reshape(heads.shape)


def by_length(sequences: Iterable[S], units: int = _BATCH_WORDS) -> Iterator[list[S]]:
    """Groups of sequences of one length, with about so many words or characters in each."""
    groups = defaultdict(list)
    for sequence in sequences:
        groups[len(sequence)].append(sequence)
    for length, group in groups.items():
        size = units // length + 1
        yield from (group[first : first + size] for first in range(0, len(group), size))


def _simplify(word: str) -> str:
    """Stanza reads "??!" as "?"."""
    return _REPEATED_MARKS.sub("", word) if word[0] in "?!" else word
