"""Train the ranker of matches by meaning, and measure how often each way of matching by keys is right.

It learns from names that the encoder never saw, each hidden from the index in turn; from names whose whole concept is
hidden, where the answer is none; and from labelled phrases. All are searched in the default vocabulary, and in HPO
alone. labels.tsv has model-labelled spans of real questions that had a near name: each has its concept, or none.
"""

import argparse
import hashlib
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import pyarrow.parquet as pq
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sources import HPO_FILE
from train_encoder import is_held_out

from situs.models.concepts import Vocabulary
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.matcher import How, Matcher
from situs.models.concepts.meaning import ranker
from situs.models.concepts.meaning.encoder import to_unit
from situs.models.concepts.meaning.features import compare, features
from situs.models.concepts.meaning.search import CANDIDATES, encoded
from situs.models.concepts.reading import Reader
from situs.models.concepts.sources import read_obo
from situs.models.concepts.words import Words

DEVELOPMENT_FOLDS = (0, 1)
# Of the names that could be hidden with their whole concept, so many are.
WITHOUT_CONCEPT = 700
# Real phrases count for more than a vocabulary's own names.
REAL_WEIGHT = 6.0


@dataclass(frozen=True)
class Example:
    """The rows that are right for some terms. The search does not see those very terms, nor the row `hidden`."""

    terms: Words
    right: frozenset[int]
    hidden: int = -1
    weight: float = 1.0


def is_development(phrase: str) -> bool:
    """Half of PsyTAR's phrases. The other half is its test split."""
    return hashlib.sha256(" ".join(re.findall(r"\w+", phrase.lower())).encode()).digest()[0] % 2 == 0


def own_names(vocabulary: Vocabulary) -> Iterator[Example]:
    matcher = Matcher(vocabulary)
    keys = dict.fromkeys(matcher.lay_keys("disorder"))
    for row, (id_, _, _) in enumerate(vocabulary.codes()):
        if id_.startswith("HP:") or (id_.startswith("MONDO:") and row % 5 == 0):
            keys |= dict.fromkeys(map(vocabulary.thesaurus.key, vocabulary.names(row)))
    unseen = [key for key in keys if key.replace(" ", "").isalpha() and is_held_out(tuple(key.split()))]
    matches = {tuple(key.split()): matcher.find("disorder", key) for key in unseen}
    found = [(terms, match.record.row) for terms, match in matches.items() if match and match.is_exact]
    names_of_concept = np.bincount(vocabulary.meanings.name_rows, minlength=vocabulary.size)
    yield from (Example(terms, frozenset({row})) for terms, row in found if names_of_concept[row] > 1)
    for terms, row in random.Random(0).sample(found, WITHOUT_CONCEPT):
        yield Example(terms, frozenset(), hidden=row)


def labelled(vocabulary: Vocabulary, data: Path) -> list[tuple[str, frozenset[int]]]:
    """Each phrase with its right rows. PsyTAR says nothing of a phrase whose CUI the vocabulary lacks."""
    labels, rows = data / "labels", dict[str, set[int]]()
    for row, (id_, cui, _) in enumerate(vocabulary.codes()):
        for code in filter(None, (id_, cui)):
            rows.setdefault(code, set()).add(vocabulary.representative(row))
    phrases = [
        (item["text"], frozenset(rows[item["cui"]]))
        for item in pq.read_table(labels / "psytar.parquet").to_pylist()
        if is_development(item["text"]) and item["cui"] in rows
    ]
    for item in pq.read_table(labels / "concepts.parquet", filters=[("fold", "in", DEVELOPMENT_FOLDS)]).to_pylist():
        right = frozenset(row for id_ in item["concept_ids"] for row in rows.get(id_, ()))
        if right or not item["concept_ids"]:
            phrases.append((item["text"], right))
    questions = pq.read_table(data / "corpora/questions.parquet").to_pydict()
    texts = dict(zip(questions["question_id"], questions["text"]))
    for line in Path(__file__).with_name("labels.tsv").read_text().splitlines()[1:]:
        question, start, end, id_ = line.split("\t")
        if not id_ or id_ in rows:
            phrases.append((texts[question][int(start) : int(end)], frozenset(rows.get(id_, ()))))
    return phrases


def pairs(vocabulary: Vocabulary, examples: Sequence[Example]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The features, the truth and the weight of each candidate that the guards allow."""
    index = vocabulary.meanings
    for positions, terms in encoded([example.terms for example in examples]):
        batch = [examples[position] for position in positions]
        candidates = index.nearest(to_unit(terms.sums()), 3 * CANDIDATES)
        wide = compare(index, terms, candidates)
        unseen = (wide.cosines > 0.9999) | (wide.rows == np.array([[example.hidden] for example in batch]))
        kept = np.argsort(unseen, axis=1, kind="stable")[:, :CANDIDATES]
        compared = compare(index, terms, np.take_along_axis(candidates, kept, axis=1))
        allowed = compared.verdict.may_be_same
        truth = np.array([np.isin(rows, list(example.right)) for rows, example in zip(compared.rows, batch)])
        weights = np.array([[example.weight] * CANDIDATES for example in batch])
        weights[np.take_along_axis(unseen, kept, axis=1).any(1)] = 0
        yield features(compared), truth[allowed], weights[allowed]


def fit(values: np.ndarray, truth: np.ndarray, weights: np.ndarray, precision: dict[str, float]) -> ranker.StoredRanker:
    scaler = StandardScaler().fit(values)
    network = MLPClassifier(
        (24,), alpha=0.3, batch_size=512, learning_rate_init=0.003, max_iter=100, tol=1e-3, random_state=0
    )
    network.fit(scaler.transform(values), truth, sample_weight=weights)
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    return ranker.StoredRanker(
        hidden=hidden.astype(float).round(5).tolist(),
        hidden_bias=(network.intercepts_[0] - scaler.mean_ @ hidden).round(5).tolist(),
        output=network.coefs_[1][:, 0].astype(float).round(5).tolist(),
        output_bias=round(float(network.intercepts_[1][0]), 5),
        precision=precision,
    )


def shrunk(right: Counter[str], given: Counter[str]) -> dict[str, float]:
    """Each way's precision, drawn toward that of all ways as if by ten more phrases."""
    overall = right.total() / given.total()
    return {how: round((right[how] + 10 * overall) / (given[how] + 10), 2) for how in get_args(How) if how != "meaning"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/ and labels/")
    args = parser.parse_args()
    batches, right, given = [], Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        default = Vocabulary.open()
        for vocabulary in (default, build_vocabulary([read_obo(args.packages / HPO_FILE)], Path(scratch) / "hpo")):
            reader, examples = Reader(Matcher(vocabulary)), list(own_names(vocabulary))
            for text, rows in labelled(vocabulary, args.data):
                match, _, terms = reader.read_text(text)
                # That the default has no concept for a phrase says nothing new in a part of it.
                if rows or vocabulary is default:
                    examples.append(Example(terms, rows, weight=REAL_WEIGHT))
                if match and vocabulary is default:
                    given[match.how] += 1
                    right[match.how] += match.record.row in rows
            batches += pairs(vocabulary, examples)
    values, truth, weights = map(np.concatenate, zip(*batches))
    print(f"{len(truth):,} pairs, {truth.sum():,} right; by keys, {dict(right)} of {dict(given)}")
    ranker.FILE.write_bytes(msgspec.json.encode(fit(values, truth, weights, shrunk(right, given))) + b"\n")


if __name__ == "__main__":
    main()
