"""Fit PsyTAR's spans to this project's conventions: python -m recipes.relations.narrow DATA

Its spans hold sites, degrees and times ("intense headaches for the first 3 days"), and it leaves some complaints out.
A tagger that has never seen PsyTAR chooses the words of each span, and adds the complaints that it is sure of.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import softmax

from situs.models.extraction import Document
from situs.models.learning.linear import Linear, Scores
from situs.models.spatial import recognizer
from situs.models.spatial.batch import ANATOMY, KINDS, Batch, Spans
from situs.models.spatial.gold import Gold
from situs.models.spatial.joint import fit_recognizer
from situs.models.spatial.lexicon import Lexicon
from situs.models.spatial.model import Model
from situs.models.spatial.training import with_careless_copies

from .label_sets import RECIPE, REVIEWS, examples_of, read_label_sets, read_texts

LONGEST_SPAN = 6
"""In words. A longer span in which the tagger finds nothing is a description, and its sentence is left out."""


def narrowed(data: Path, tagger: Linear, lexicon: Lexicon) -> pa.Table:
    texts, wide = read_texts(data), defaultdict(set)
    for row in pq.read_table(data / "labels/psytar_spans.parquet").to_pylist():
        wide[row["question_id"]].add((row["start"], row["end"]))
    ids = sorted(wide)
    batch = Batch([Document.of(texts[id_]) for id_ in ids], lexicon)
    at = recognizer.candidates(batch)
    scores = np.full((len(batch.places), recognizer.TAGS), -20, np.float32)
    scores[:, 0] = 0
    scores[at] = recognizer.scores(tagger, batch, at)
    found = recognizer.decode(at, scores[at])
    found = found[found.kind != ANATOMY]
    rows = []
    for number, id_ in enumerate(ids):
        first, last = batch.locate(number, *zip(*sorted(wide[id_], key=lambda span: span[1] - span[0])))
        spans = found[batch.owners[batch.sentence[found.first]] == number].table.tolist()
        if first.all() and _complete(spans, list(zip(first.tolist(), last.tolist())), scores):
            for begin, end, kind in sorted(spans):
                start, stop = batch.offsets(begin, end)
                rows.append({"question_id": id_, "start": start, "end": stop, "status": None, "kind": KINDS[kind]})
    return pa.Table.from_pylist(rows)


def _complete(spans: list[Sequence[int]], wide: Sequence[tuple[int, int]], scores: Scores) -> bool:
    """Add a span inside each wide one that has none, and say whether that could be done."""
    for first, last in wide:
        if not any(begin <= last and first <= end for begin, end, _ in spans):
            if last - first >= LONGEST_SPAN:
                return False
            spans.append(_likeliest(first, last, scores))
    return True


def _likeliest(first: int, last: int, scores: Scores) -> Sequence[int]:
    """The run of words that is likeliest to be a complaint, with the kind that its last word is likeliest to have."""
    chances = softmax(scores[first : last + 1], axis=1)
    by_kind = np.column_stack([chances[:, kind == recognizer.TAG_KINDS].sum(1) for kind in range(len(KINDS))])
    by_kind[:, ANATOMY] = 0
    likely = np.flatnonzero(by_kind.sum(1) > by_kind.sum(1).max() / 8)
    return (
        Spans(first + likely[:1], first + likely[-1:], by_kind[likely].sum(0).argmax(keepdims=True)).table[0].tolist()
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    data, lexicon = arguments.parse_args().data, Model.read().lexicon
    label_sets = read_label_sets(data, read_texts(data)) | {REVIEWS: []}
    tagger = fit_recognizer(Gold(with_careless_copies(examples_of(label_sets)), lexicon))["mention"]
    pq.write_table(narrowed(data, tagger, lexicon), RECIPE / "complaints/reviews.parquet", compression="zstd")


if __name__ == "__main__":
    main()
