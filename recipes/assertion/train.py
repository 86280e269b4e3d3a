"""Train the reading of assertion: python train.py DATA [--evaluate]

With --evaluate it leaves out the documents that labels.parquet holds out, scores them, and writes nothing.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import optimize, sparse
from synthetic import HERE, synthetic_sentences

from situs.models.learning.linear import KeyIndex, Linear
from situs.models.learning.scores import Score, score_table
from situs.models.text.assertion import Assertion, has_cue
from situs.models.text.assertion.cues import Cues
from situs.models.text.assertion.features import pair_features
from situs.models.text.assertion.model import LEARNED, NAMES, WEIGHTS
from situs.models.text.assertion.pairs import Pairs
from situs.models.text.parsing import Parser, Parses, Sentence, Words, segment
from situs.models.text.table import WordTable

PENALTY = 1.0
FILLINGS, SYNTHETIC_WEIGHT, EVENT_WEIGHT = 8, 0.6, 0.5
SMALLEST_WEIGHT = 0.02


@dataclass(frozen=True)
class Example:
    words: Words
    first: int
    last: int
    allowed: tuple[Assertion, ...]
    """An event's label does not tell denied from failed."""
    weight: float = 1.0
    document: str = ""
    held_out: bool = False


def real_examples(data: Path) -> Iterator[Example]:
    texts = {}
    for name in ("notes", "questions"):
        corpus = pq.read_table(data / f"corpora/{name}.parquet")
        texts |= zip(corpus[f"{name[:-1]}_id"].to_pylist(), corpus["text"].to_pylist())
    labels: defaultdict[str, dict[int, tuple[tuple[Assertion, ...], float]]] = defaultdict(dict)
    # The product is scored on these notes.
    scored = ("narratives", "facts", "sentence_steps")
    tested = {each for name in scored for each in pq.read_table(data / f"labels/{name}.parquet")["note_id"].to_pylist()}
    for event in pq.read_table(HERE.parent / "events/labels/events.parquet").to_pylist():
        allowed = (Assertion.DENIED, Assertion.FAILED) if event["negated"] else (Assertion.AFFIRMED,)
        if event["note_id"] not in tested:
            labels[event["note_id"]][event["start"]] = allowed, EVENT_WEIGHT
    rows = pq.read_table(HERE / "labels.parquet").to_pylist()
    for row in rows:
        labels[row["document_id"]][row["start"]] = (Assertion[row["assertion"].upper()],), 1.0
    held_out = {row["document_id"] for row in rows if row["held_out"]}
    for document, by_start in labels.items():
        for sentence in segment(texts[document]):
            places = [place for place, start in enumerate(sentence.starts) if start in by_start]
            for place in places if places and has_cue(sentence.words) else ():
                allowed, weight = by_start[sentence.starts[place]]
                yield Example(sentence.words, place, place, allowed, weight, document, document in held_out)


def synthetic_examples() -> Iterator[Example]:
    for words, spans in synthetic_sentences(FILLINGS):
        for first, last, assertion in spans:
            yield Example(words, first, last, (assertion,), SYNTHETIC_WEIGHT)


class Problem:
    """Examples as features. Which cue decides a span is not labelled, so the fit sums over them."""

    def __init__(self, examples: Sequence[Example], parses: Parses | None) -> None:
        numbers = {words: number for number, words in enumerate(dict.fromkeys(each.words for each in examples))}
        table = WordTable([Sentence(words, starts=[], ends=[], quoted=False) for words in numbers])
        table = table.parsed(parses) if parses else table
        begins = table.begins[[numbers[each.words] for each in examples]]
        first, last = begins + [each.first for each in examples], begins + [each.last for each in examples]
        cues = Cues.find(table)
        pairs = Pairs.find(table, cues, first, last)
        self.features, self.span = pair_features(table, cues, pairs, parsed=bool(parses)), pairs.span
        self.by_span = sparse.csr_matrix(
            (np.ones(len(pairs)), (pairs.span, range(len(pairs)))), (len(first), len(pairs))
        )
        self.allowed = np.array([[each in example.allowed for each in Assertion][:5] for example in examples])
        # A span with no cue in reach is affirmed, whatever its label.
        self.weights = np.array([each.weight for each in examples]) * (np.diff(self.by_span.indptr) > 0)

    def odds(self, by_cue: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.column_stack([np.ones(len(self.weights)), self.by_span @ by_cue])

    def fit(self) -> Linear:
        keys, counts = np.unique(self.features.keys, return_counts=True)
        keys = keys[(counts > 1) & (keys != 0)]
        matrix = KeyIndex(keys).matrix(self.features)[:, : len(keys)]

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            by_cue = np.exp(np.clip(matrix @ flat.reshape(len(keys), -1).astype(np.float32), -40, 40), dtype=float)
            odds = self.odds(by_cue)
            total, right = odds.sum(1), (odds * self.allowed).sum(1) + 1e-30
            slopes = self.weights[:, None] * (1 / total[:, None] - self.allowed[:, 1:] / right[:, None])
            gradient = matrix.T @ (by_cue * slopes[self.span]).astype(np.float32)
            return self.weights @ np.log(total / right) + PENALTY * flat @ flat / 2, gradient.ravel() + PENALTY * flat

        start = np.zeros(len(keys) * len(LEARNED))
        fitted = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 70, "maxcor": 5})
        weights = fitted.x.reshape(len(keys), -1)
        kept = np.abs(weights).max(1) > SMALLEST_WEIGHT
        return Linear.of(np.array(LEARNED), keys[kept], weights[kept], np.zeros(len(LEARNED)))

    def predict(self, model: Linear) -> NDArray[np.intp]:
        return self.odds(np.exp(model.scores(self.features))).argmax(1)


def report(name: str, examples: Sequence[Example], found: NDArray[np.intp]) -> None:
    wanted = np.array([each.allowed[0] for each in examples])
    rows = [
        (each.name.lower(), Score.of({*np.flatnonzero(found == each)}, {*np.flatnonzero(wanted == each)}))
        for each in (Assertion.AFFIRMED, *LEARNED)
    ]
    print(score_table(name, rows), f"right: {100 * np.mean(found == wanted):.1f}% of {len(examples)} words\n")


def main(data: Path, *, evaluate: bool) -> None:
    examples = [*real_examples(data), *synthetic_examples()]
    parses = Parser()(each.words for each in examples)
    training = [each for each in examples if not (evaluate and each.held_out)]
    testing = [each for each in examples if each.held_out and each.weight == 1]
    arrays = {}
    for parsed, name in NAMES.items():
        model = Problem(training, parses if parsed else None).fit()
        arrays |= model.to_arrays(name)
        if evaluate:
            report(name, testing, Problem(testing, parses if parsed else None).predict(model))
    if not evaluate:
        np.savez_compressed(WEIGHTS, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]), evaluate="--evaluate" in sys.argv)
