"""Train the ranker of matches by meaning, and measure how often each way of matching by keys is right.

It learns from names that the encoder never saw, each hidden from the index in turn; from names whose whole concept is
hidden, where the answer is none; and from labelled phrases. All are searched in the default vocabulary, and in HPO
alone. labels.tsv has model-labelled spans of real questions that had a near name: each has its concept, or none.
"""

import argparse
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec
import numpy as np
import pyarrow.parquet as pq
from psytar import is_development
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sources import HPO_FILE
from train_encoder import is_held_out

from situs.models.concepts import Vocabulary
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.matcher import How, Matcher
from situs.models.concepts.meaning import ranker
from situs.models.concepts.meaning.encoder import to_unit
from situs.models.concepts.meaning.features import CANDIDATES, compare, features
from situs.models.concepts.meaning.search import encoded
from situs.models.concepts.reading import Reader
from situs.models.concepts.sources import read_obo
from situs.models.concepts.words import Words, key_of

DEVELOPMENT_FOLDS = (0, 1)
# Of the names that could be hidden with their whole concept, so many are.
WITHOUT_CONCEPT = 700
# Real phrases count for more than a vocabulary's own names.
REAL_WEIGHT = 6.0
FOLDS = 3


@dataclass(frozen=True)
class Example:
    """The rows that are right for some terms. The search does not see those very terms, nor the row `hidden`."""

    terms: Words
    right: frozenset[int]
    hidden: int = -1
    weight: float = 1.0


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


class Pairs(NamedTuple):
    """Arrays with an entry for each candidate that the guards allow. `texts` is a hash of the text's terms."""

    features: np.ndarray
    truth: np.ndarray
    weights: np.ndarray
    texts: np.ndarray

    def where(self, chosen: np.ndarray) -> "Pairs":
        return self._make(array[chosen] for array in self)


def pairs(vocabulary: Vocabulary, examples: Sequence[Example]) -> Iterator[Pairs]:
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
        texts = np.array([[zlib.adler32(key_of(example.terms).encode())] * CANDIDATES for example in batch])
        yield Pairs(features(compared), truth[allowed], weights[allowed], texts[allowed])


def fit(training: Pairs) -> Pipeline:
    network = MLPClassifier((24,), alpha=0.3, batch_size=512, learning_rate_init=0.003, tol=1e-3, random_state=0)
    model = make_pipeline(StandardScaler(), network)
    return model.fit(training.features, training.truth, mlpclassifier__sample_weight=training.weights)


def calibration(every: Pairs, real: Pairs) -> tuple[float, float]:
    """Platt's slope and intercept, from the best candidate of each real phrase under a model that did not see it."""
    logits = np.zeros(len(real.truth))
    for fold in range(FOLDS):
        model, unseen = fit(every.where(every.texts % FOLDS != fold)), real.texts % FOLDS == fold
        logits[unseen] = logit(model.predict_proba(real.features[unseen])[:, 1].clip(1e-6, 1 - 1e-6))
    best_first = np.argsort(-logits)
    best = best_first[np.unique(real.texts[best_first], return_index=True)[1]]
    platt = LogisticRegression().fit(logits[best, None], real.truth[best])
    return platt.coef_.item(), platt.intercept_.item()


def stored(model: Pipeline, slope: float, intercept: float, precision: dict[str, float]) -> ranker.StoredRanker:
    """The scaler goes into the first layer, and the calibration into the last."""
    scaler, network = model
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    return ranker.StoredRanker(
        hidden=hidden.astype(float).round(5).tolist(),
        hidden_bias=(network.intercepts_[0] - scaler.mean_ @ hidden).round(5).tolist(),
        output=(slope * network.coefs_[1][:, 0].astype(float)).round(5).tolist(),
        output_bias=round(slope * float(network.intercepts_[1][0]) + intercept, 5),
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
            batches.append(Pairs._make(map(np.concatenate, zip(*pairs(vocabulary, examples)))))
    every, of_default = Pairs._make(map(np.concatenate, zip(*batches))), batches[0]
    slope, intercept = calibration(every, of_default.where(of_default.weights == REAL_WEIGHT))
    print(f"{len(every.truth):,} pairs, {every.truth.sum():,} right; calibration {slope:.2f} x {intercept:+.2f}")
    ranker.FILE.write_bytes(msgspec.json.encode(stored(fit(every), slope, intercept, shrunk(right, given))) + b"\n")


if __name__ == "__main__":
    main()
