"""Train the term vectors that matching by meaning uses, on the default vocabulary's own synonyms and definitions.

A term starts as its all-MiniLM-L6-v2 vector. As in SapBERT, two wordings of one concept are then drawn together, and
away from the other concepts of their batch. Half of the batches hold neighbouring concepts, which are the hard ones.
"""

import argparse
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from sources import HPO_FILE, THESAURUS, default_sources, mondo_definitions
from teacher import teacher_vectors
from torch.nn import functional

from situs.models.concepts import lexicon
from situs.models.concepts.meaning import encoder
from situs.models.concepts.words import Words, key_of, split
from situs.models.text.plurals import singular

ENGLISH_TERMS = 30_000
STEPS, BATCH, TEMPERATURE = 2500, 768, 0.07
LONGEST_DEFINITION = 24
# How often a concept is drawn, by its source. Lay wordings are few, and are most like the text to be coded.
SHARES = {"lay": 12.0, "HP": 2.0, "MONDO": 0.7, "UBERON": 0.3, "ICD10CM": 0.3}
# People surround a complaint with common words, so these are thrown in at random, and come to weigh little.
COMMON_WORDS = 1500


@dataclass
class Wordings:
    """Of one concept. `parent` brings neighbours together when concepts are sorted."""

    names: list[Words]
    definition: Words
    parent: str
    share: float


def is_held_out(terms: Words) -> bool:
    """One name in ten is never trained on, so that the ranker can learn from names that are new to the encoder."""
    return zlib.crc32(key_of(terms).encode()) % 10 == 0


def terms_of(text: str) -> Words:
    return THESAURUS.terms(split(text))


def read_concepts(packages: Path) -> tuple[list[Wordings], Counter[str]]:
    """The concepts to train on, and the number of concepts that have each word in a name."""
    obo = (packages / HPO_FILE).read_text(encoding="utf-8")
    definitions = mondo_definitions(packages) | dict(re.findall(r'\nid: (\S+)\n(?:.+\n)*?def: "(.*?)" \[', obo))
    lay, concepts, counts = defaultdict(list), [], Counter[str]()
    for heading, wordings in lexicon.lay_lists("disorder").items():
        first, *others = heading.split(" | ")
        lay[THESAURUS.key(first)] += [first, *others[:1], *wordings]
    for entry in chain.from_iterable(source.entries for source in default_sources(packages)):
        counts.update(set(split(" ".join(entry.names))))
        exact = [name for name in entry.names if name not in entry.related and not name.isupper()]
        wordings = lay.pop(THESAURUS.key(entry.name), [])
        names = {key_of(terms): terms for terms in map(terms_of, exact + wordings) if not is_held_out(terms)}
        names = [terms for terms in names.values() if 0 < len(terms) <= 8 and all(map(str.isalpha, terms))]
        definition = terms_of(definitions.get(entry.id, "").partition(". ")[0])[:LONGEST_DEFINITION]
        if names and (len(names) > 1 or definition or entry.prefix == "ICD10CM"):
            share = SHARES["lay" if wordings else entry.prefix] * min(len(names), 12) ** 0.5
            concepts.append(Wordings(names, definition, min(entry.parents, default=""), share))
    for wordings in lay.values():
        if names := [terms for terms in map(terms_of, wordings) if terms and not is_held_out(terms)]:
            concepts.append(Wordings(names, (), "", SHARES["lay"]))
    return sorted(concepts, key=lambda concept: concept.parent), counts


def choose_terms(counts: Counter[str]) -> dict[str, str]:
    """Each term that gets a vector of its own, with its commonest spelling."""
    english = (word for word, rank in lexicon.english().items() if rank <= ENGLISH_TERMS or word in counts)
    medical = (word for word, count in counts.most_common() if count > 1)
    lists = [lexicon.lay_lists("disorder"), *map(lexicon.word_lists, ("equivalents", "broader", "guards"))]
    listed = split(" ".join(" ".join([heading, *items]) for one in lists for heading, items in one.items()))
    spellings: dict[str, str] = {}
    for word in filter(str.isalpha, chain(english, medical, listed)):
        spellings.setdefault(singular(word), word)
    return spellings


class TermModel(torch.nn.Module):
    """A term is a map of its teacher's vector, plus the mean of its letter runs, plus a correction of its own."""

    def __init__(self, terms: Sequence[str], teacher: torch.Tensor) -> None:
        super().__init__()
        self.teacher = teacher - teacher.mean(0)
        axes = torch.linalg.svd(self.teacher[::4], full_matrices=False).Vh[: encoder.DIMENSIONS]
        self.project = torch.nn.Parameter(axes.T.clone() * 1.5)
        self.scale = torch.nn.Linear(teacher.shape[1], 1)
        self.own = torch.nn.Embedding(len(terms), encoder.DIMENSIONS + 1, sparse=True)
        self.ngrams = torch.nn.EmbeddingBag(encoder.NGRAM_BUCKETS, encoder.DIMENSIONS)
        for parameter in (self.own.weight, self.ngrams.weight, *self.scale.parameters()):
            torch.nn.init.zeros_(parameter)
        self.buckets = [encoder.ngram_buckets(term) for term in terms]

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        teacher, own = self.teacher[rows], self.own(rows)
        letters = self.ngrams(*as_bags([self.buckets[row] for row in rows.tolist()]))
        direction = functional.normalize(teacher @ self.project + letters + own[:, 1:])
        return direction * torch.exp(2 * own[:, :1] + 4 * self.scale(teacher))


def as_bags(lists: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.tensor(list(chain.from_iterable(lists))), torch.tensor([0, *accumulate(map(len, lists[:-1]))])


def batches(concepts: list[Wordings], rows: dict[str, int], noise: list[str]) -> Iterator[list[list[int]]]:
    """Each batch lists a wording of every concept drawn, and then a name of each."""
    chance, shares = random.Random(0), list(accumulate(concept.share for concept in concepts))
    for step in range(STEPS):
        run = 6 if step % 2 else 1
        starts = chance.choices(range(len(concepts)), cum_weights=shares, k=BATCH // run)
        drawn = dict.fromkeys((start + offset) % len(concepts) for start in starts for offset in range(run))
        wordings, names = [], []
        for concept in map(concepts.__getitem__, drawn):
            wording, name = chance.sample(concept.names, 2) if len(concept.names) > 1 else concept.names * 2
            if concept.definition and (wording == name or chance.random() < 0.25):
                wording = concept.definition
            elif chance.random() < 0.3:
                wording = (*wording, *chance.choices(noise, k=chance.randint(1, 3)))
            pair = [[rows[term] for term in dict.fromkeys(terms) if term in rows] for terms in (wording, name)]
            if all(pair):
                wordings.append(pair[0])
                names.append(pair[1])
        yield wordings + names


def train(model: TermModel, steps: Iterator[list[list[int]]]) -> None:
    shared = [{"params": [model.project, *model.scale.parameters()], "lr": 1e-3}, {"params": model.ngrams.parameters()}]
    optimizers = [torch.optim.Adam(shared, lr=2e-3, fused=True), torch.optim.SparseAdam(model.own.parameters(), 2e-3)]
    schedules = [torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, STEPS) for optimizer in optimizers]
    for batch in steps:
        terms, offsets = as_bags(batch)
        distinct, positions = terms.unique(return_inverse=True)
        vectors = functional.normalize(functional.embedding_bag(positions, model(distinct), offsets, mode="sum"))
        wordings, names = vectors.chunk(2)
        logits, right = wordings @ names.T / TEMPERATURE, torch.arange(len(names))
        (functional.cross_entropy(logits, right) + functional.cross_entropy(logits.T, right)).backward()
        for optimizer, schedule in zip(optimizers, schedules):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()


def fit_ngrams(model: TermModel, vectors: np.ndarray) -> np.ndarray:
    """Vectors for runs of letters, whose sum is near a term's own vector. They stand in for terms that have none."""
    from scipy import sparse
    from scipy.sparse.linalg import LinearOperator, cg

    buckets, starts = (tensor.numpy() for tensor in as_bags(model.buckets))
    shape = len(vectors), encoder.NGRAM_BUCKETS
    counts = sparse.csr_array((np.ones(len(buckets)), buckets, [*starts, len(buckets)]), shape)
    ridge = LinearOperator((shape[1],) * 2, lambda x: counts.T @ (counts @ x) + 3 * x)  # pyright: ignore[reportCallIssue]
    fitted = np.column_stack([cg(ridge, column, maxiter=25)[0] for column in (counts.T @ vectors).T])
    return np.rint(fitted * 127 / np.abs(fitted).max()).astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    packages = parser.parse_args().packages
    concepts, counts = read_concepts(packages)
    spellings = choose_terms(counts)
    rows = {term: row for row, term in enumerate(spellings)}
    teacher = torch.from_numpy(teacher_vectors(list(spellings.values()), packages / "teacher.npz"))
    in_names = Counter(term for concept in concepts for term in set(chain.from_iterable(concept.names)))
    common = [term for term in list(spellings)[:COMMON_WORDS] if in_names[term] < 8 and terms_of(term) == (term,)]
    torch.manual_seed(0)
    model = TermModel(list(spellings), teacher)
    train(model, batches(concepts, rows, common))

    vectors = model(torch.arange(len(rows))).detach().numpy()
    lengths = np.linalg.norm(vectors, axis=1)
    weights = np.rint(encoder.WEIGHT_UNIT * lengths / np.median(lengths)).clip(1, 255).astype(np.uint8)
    encoder.FOLDER.mkdir(exist_ok=True)
    (encoder.FOLDER / "terms.txt").write_text("\n".join(rows) + "\n", encoding="utf-8")
    np.save(encoder.FOLDER / "vectors.npy", encoder.to_unit(vectors))
    np.save(encoder.FOLDER / "weights.npy", weights)
    np.save(encoder.FOLDER / "ngrams.npy", fit_ngrams(model, vectors / lengths[:, None]))


if __name__ == "__main__":
    main()
