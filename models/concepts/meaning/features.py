"""Compares texts with their candidate names, term by term."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .encoder import UNIT, WEIGHT_UNIT, Terms
from .guards import AKIN, SAME, Alignment, TermClass, Verdict, judge
from .index import LONGEST_NAME, MeaningIndex, Standing

CANDIDATES = 16
# How sharply the nearest names count in a concept's share of the candidates.
_SHARPNESS = 20
# A small vocabulary has no near rival. The ranker learned from large ones, where one is hardly ever farther than this.
_FARTHEST_RIVAL = 0.5
_NO_WORDING = TermClass.COMPLAINT | TermClass.VAGUE | TermClass.SITE
_TELLING = (TermClass.SITE, TermClass.COMPLAINT, TermClass.UNKNOWN)


class Comparison(NamedTuple):
    """Arrays with a row for each text and a column for each of its candidates."""

    rows: NDArray[np.uint32]
    standings: NDArray[np.uint8]
    cosines: NDArray[np.float32]
    text: Alignment
    name: Alignment
    verdict: Verdict


def compare(index: MeaningIndex, texts: Terms, candidates: NDArray[np.intp]) -> Comparison:
    """`texts` have a row each, all with one number of terms. `candidates` are positions in the index."""
    count, width = candidates.shape
    names = index.terms.take(index.name_terms[candidates].reshape(count, -1))
    products = names.vectors.astype(np.float32) @ texts.vectors.astype(np.float32).transpose(0, 2, 1)
    # The axes are the text's term, the name's term, the text and the candidate: NumPy is quickest over the first ones.
    products = np.ascontiguousarray(products.reshape(count, width, LONGEST_NAME, -1).transpose(3, 2, 0, 1))
    similarity = products / UNIT**2
    name_weights, name_classes = _by_term(names.weights, width), _by_term(names.classes, width)
    text_weights = texts.weights.T[:, :, None].repeat(width, axis=2)
    text_classes = texts.classes.T[:, :, None].repeat(width, axis=2)
    in_text, in_name = similarity.max(1), np.where(name_weights, similarity.max(0), np.float32(1))
    text_shares, name_shares = in_text >= SAME, in_name >= SAME
    text = Alignment(
        weights=text_weights / np.float32(WEIGHT_UNIT),
        classes=text_classes,
        nearest=in_text,
        nearest_wording=(similarity * (~name_shares & (name_classes & _NO_WORDING == 0))).max(1),
        nearest_unshared=np.maximum((similarity * ~name_shares).max(1), text_shares),
        nearest_plain=(similarity * (name_classes & TermClass.SITE == 0)).max(1),
    )
    name = Alignment(
        weights=name_weights / np.float32(WEIGHT_UNIT),
        classes=name_classes,
        nearest=in_name,
        nearest_wording=(similarity * (~text_shares & (text_classes & _NO_WORDING == 0))[:, None]).max(0),
        nearest_unshared=np.maximum((similarity * ~text_shares[:, None]).max(0), name_shares),
        nearest_plain=(similarity * (text_classes & TermClass.SITE == 0)[:, None]).max(0),
    )
    dots = ((products * text_weights[:, None]).sum(0) * name_weights).sum(0)
    lengths = np.linalg.norm(texts.sums(), axis=1)[:, None] * index.name_lengths[candidates]
    return Comparison(
        rows=index.name_rows[candidates],
        standings=index.name_standings[candidates],
        cosines=dots / np.maximum(lengths, 1),
        text=text,
        name=name,
        verdict=judge(text, name),
    )


def _by_term(values: NDArray[Any], width: int) -> NDArray[Any]:
    return np.ascontiguousarray(values.reshape(len(values), width, -1).transpose(2, 0, 1))


def features(pairs: Comparison) -> NDArray[np.float32]:
    """A row for each pair that the guards allow."""
    allowed = pairs.verdict.may_be_same
    texts = np.nonzero(allowed)[0]
    cosines, of_text = pairs.cosines[allowed], pairs.cosines[texts]
    same_concept = pairs.rows[texts] == pairs.rows[allowed][:, None]
    votes = np.exp(_SHARPNESS * (of_text - 1))
    columns = [
        cosines,
        cosines - of_text.max(1),
        cosines - (of_text * ~same_concept).max(1, initial=_FARTHEST_RIVAL),
        cosines - (of_text * (allowed[texts] & ~same_concept)).max(1),
        (votes * same_concept).sum(1) / votes.sum(1),
        same_concept.sum(1) / CANDIDATES,
        *(pairs.standings[allowed] & bit > 0 for bit in Standing),
        *(pairs.verdict.lost[allowed] & bit > 0 for bit in (TermClass.MORE, TermClass.COURSE)),
        *_coverage(pairs.text.where(allowed)),
        *_coverage(pairs.name.where(allowed)),
    ]
    return np.array(columns, np.float32).T


def _coverage(side: Alignment) -> list[Any]:
    """How much of one side the other leaves unsaid."""
    present, unaligned = side.weights > 0, side.nearest < AKIN
    gaps = side.weights * (1 - side.nearest)
    return [
        present.sum(0),
        (present & (side.nearest >= SAME)).sum(0),
        unaligned.sum(0),
        side.nearest.min(0),
        gaps.max(0),
        gaps.sum(0) / side.weights.sum(0),
        (side.weights * unaligned).max(0),
        (side.weights * unaligned).sum(0),
        (unaligned & (side.classes & TermClass.VAGUE > 0)).any(0),
        *(np.where(side.classes & kind, side.nearest, 1).min(0) for kind in _TELLING),
        (side.classes & TermClass.COMPLAINT > 0).sum(0),
        side.nearest.min(0) >= SAME,
        side.nearest_unshared.min(0),
        (side.weights * (1 - side.nearest_unshared)).max(0),
        np.where(side.classes & (TermClass.EVERYDAY | TermClass.VAGUE), 1, side.nearest_unshared).min(0),
        np.where(side.classes & TermClass.COMPLAINT, side.nearest_unshared, 1).min(0),
        (side.classes & TermClass.EVERYDAY > 0).sum(0) / present.sum(0),
    ]
