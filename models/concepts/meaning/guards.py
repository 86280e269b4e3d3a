"""Rules out a near name that adds or loses a side, a site, a cause, a negation or a degree of malignancy."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lexicon import english, single_terms, word_lists
from ..words import content


class TermClass(IntEnum):
    SIDE = 1 << 0
    POSITION = 1 << 1
    DENIAL = 1 << 2
    LESS = 1 << 3
    MORE = 1 << 4
    MALIGNANT = 1 << 5
    BENIGN = 1 << 6
    CAUSE = 1 << 7
    COURSE = 1 << 8
    VAGUE = 1 << 9
    SITE = 1 << 10
    NUMBER = 1 << 11
    COMPLAINT = 1 << 12
    UNKNOWN = 1 << 13
    """The encoder has no vector of its own for it."""
    EVERYDAY = 1 << 14


_BY_FORM = {
    TermClass.LESS: re.compile("^(?:hypo(?!thal|phys|spad|chond|gastr|phar|gloss)|brady|micro|oligo)|penia$"),
    TermClass.MORE: re.compile("^(?:hyper|tachy|macro|mega)|megaly$"),
    TermClass.MALIGNANT: re.compile("carcinoma|sarcoma|blastoma"),
    TermClass.NUMBER: re.compile(r"\d|^(?:[a-hj-z]|ii|iii|iv)$"),
}
# The cosine from which one term stands for another. Neighbouring parts are near in meaning, so two sites need more.
SAME, _SYNONYM, CLOSE, AKIN, _RELATED = 0.98, 0.79, 0.7, 0.45, 0.25
_EVERYDAY_RANK = 12_000
_LACK = TermClass.DENIAL | TermClass.LESS


class Alignment(NamedTuple):
    """The terms of one side of each pair, along the first axis, with how near the other side comes to each.

    `nearest_plain` leaves out the other side's sites: "nephropathy" holds the kidney, but the hand is not the foot.
    `nearest_unshared` leaves out the terms that both sides have, and is 1 for those. `nearest_wording` also leaves out
    sites, vague terms and complaints: "trouble getting" may spell out a complaint, but a tenderness is not a pain.
    """

    weights: NDArray[np.floating]
    classes: NDArray[np.uint16]
    nearest: NDArray[np.float32]
    nearest_plain: NDArray[np.float32]
    nearest_unshared: NDArray[np.float32]
    nearest_wording: NDArray[np.float32]

    def where(self, chosen: NDArray[np.bool_]) -> "Alignment":
        """For only some of the pairs."""
        return self._make(array[:, chosen] for array in self)

    def classes_of(self, chosen: NDArray[np.bool_] | bool = True) -> NDArray[np.uint16]:
        return np.bitwise_or.reduce(self.classes * chosen, axis=0)

    def unsaid(self, other_classes: NDArray[np.uint16], *, may_be_implied: bool) -> NDArray[np.uint16]:
        """The classes in which this side says something that the other does not.

        A medical word may imply a site or a lack that the text spells out: "anosmia" for "no smell".
        """
        exact = self.classes_of(self.nearest < SAME) & (TermClass.SIDE | TermClass.NUMBER)
        is_far = self.nearest < CLOSE
        close = self.classes_of(is_far) & (TermClass.POSITION | TermClass.CAUSE | TermClass.COURSE)
        implied = (self.nearest_plain >= AKIN) & may_be_implied
        sites = self.classes_of(is_far & ~implied) & TermClass.SITE
        complaints = self.classes_of((self.nearest < _SYNONYM) & (self.nearest_wording < _RELATED))
        complaints &= TermClass.COMPLAINT.value
        # "No appetite" and "poor appetite" both tell of a lack.
        lacks = np.where(other_classes & _LACK, np.uint16(_LACK), np.uint16(0))
        degrees = self.classes_of() & (TermClass.MALIGNANT | TermClass.BENIGN | TermClass.DENIAL)
        directions = self.classes_of(~implied) & (TermClass.LESS | TermClass.MORE)
        return (exact | close | sites | complaints | ((degrees | directions) & ~(other_classes | lacks))).astype(
            np.uint16
        )


class Verdict(NamedTuple):
    """For each pair of a text and a name: the classes that the name would lose and add, and what that leaves."""

    lost: NDArray[np.uint16]
    added: NDArray[np.uint16]
    may_be_same: NDArray[np.bool_]
    may_be_broader: NDArray[np.bool_]


def judge(text: Alignment, name: Alignment) -> Verdict:
    in_text, in_name = text.classes_of(), name.classes_of()
    lost, added = text.unsaid(in_name, may_be_implied=True), name.unsaid(in_text, may_be_implied=False)
    reverses = _opposes(in_text, in_name) | _opposes(in_name, in_text) | _denies(text, name)
    # Only of a complaint is more still the same: a high level of a vitamin is not any disorder that has its name.
    reverses |= (lost & TermClass.MORE > 0) & (in_text & TermClass.COMPLAINT == 0)
    is_true = ~reverses & ~_extends(text, name) & (added == 0) & (lost & _LACK == 0)
    # "More anxious" and "severe anxiety" are anxiety, if the ranker agrees.
    may_lose = np.uint16(TermClass.MORE | TermClass.COURSE)
    # A rare word that the name has nothing for tells of a kind: "necrotizing" pancreatitis.
    is_rare = text.classes & (TermClass.EVERYDAY | TermClass.VAGUE | may_lose) == 0
    is_a_kind = (name.nearest.min(0) >= SAME) & (is_rare & (text.nearest < CLOSE)).any(0)
    return Verdict(lost, added, may_be_same=is_true & ~is_a_kind & (lost & ~may_lose == 0), may_be_broader=is_true)


def _opposes(one: NDArray[np.uint16], other: NDArray[np.uint16]) -> NDArray[np.bool_]:
    directions = _LACK | TermClass.MORE
    return (one & directions == TermClass.MORE) & (other & directions > 0) & (other & TermClass.MORE == 0)


def _denies(text: Alignment, name: Alignment) -> NDArray[np.bool_]:
    """ "No appetite" tells of a lack, but "no pain", "no trouble sleeping" and "not gaining" deny what they name."""
    in_text, in_name = text.classes_of(), name.classes_of()
    denies_complaint = (in_text & ~in_name & TermClass.DENIAL > 0) & (in_text & TermClass.COMPLAINT > 0)
    turns_in_text, turns_in_name = ((side.classes & (_LACK | TermClass.MORE) > 0).sum(0) for side in (text, name))
    turns_twice = (turns_in_text != turns_in_name) & (np.maximum(turns_in_text, turns_in_name) > 1)
    return denies_complaint | (turns_twice & ((in_text | in_name) & _LACK > 0))


def _extends(text: Alignment, name: Alignment) -> NDArray[np.bool_]:
    """A name with all that a plain text tells, and more, says more: "blood pressure" is not high.

    A rare word may imply the rest, as the falx is that of the cerebrum, and the ranker judges that.
    """
    is_vague = text.classes & TermClass.VAGUE > 0
    is_plain = (text.classes & (TermClass.EVERYDAY | TermClass.SITE | TermClass.COMPLAINT) > 0).all(0) | is_vague.any(0)
    says_more = ((name.nearest < _SYNONYM) & (name.classes & TermClass.VAGUE == 0)).any(0)
    return ((text.nearest >= SAME) | is_vague).all(0) & is_plain & says_more


@lru_cache(maxsize=1 << 15)
def term_classes(term: str) -> int:
    classes = _listed().get(term, 0)
    if classes in (0, TermClass.COMPLAINT):
        classes |= sum(kind for kind, form in _BY_FORM.items() if form.search(term))
    return classes | TermClass.EVERYDAY if english().get(term, _EVERYDAY_RANK) < _EVERYDAY_RANK else classes


@cache
def _listed() -> dict[str, int]:
    listed = {
        term: TermClass[name.upper()].value for name, terms in word_lists("guards").items() for term in content(terms)
    }
    complaints, sites = single_terms("complaints"), single_terms("sites")
    classes = dict.fromkeys(complaints, TermClass.COMPLAINT.value) | dict.fromkeys(sites, TermClass.SITE.value)
    return classes | listed
