"""Make labelled sentences look as a hurried writer might type them."""

import random
import string

from corpus import Sentence


def restyle(
    sentence: Sentence,
    *,
    lower: float = 0.0,
    upper: float = 0.0,
    no_final: float = 0.0,
    no_commas: float = 0.0,
    typos: float = 0.0,
) -> Sentence:
    """A copy with its labels kept in step. Each argument is the chance that the sentence gets that kind of noise."""
    words = sentence["words"]
    case_draw = random.random()
    if case_draw < lower:
        words = [word.lower() for word in words]
    elif case_draw < lower + upper:
        words = [word.upper() for word in words]
    if random.random() < typos:
        words = [_typo(word) if random.random() < 0.2 else word for word in words]
    dropped = set()
    if len(words) > 1 and words[-1] in (".", "?", "!") and random.random() < no_final:
        dropped.add(len(words) - 1)
    if random.random() < no_commas:
        dropped.update(index for index, word in enumerate(words) if word == "," and index)
    if heads := sentence.get("head"):
        # The tree must survive, so the root and any mark with dependents stay.
        dropped = {index for index in dropped if heads[index] and index + 1 not in heads}
    restyled = {**sentence, "words": words}
    return _without(restyled, dropped) if dropped else restyled


def _typo(word: str) -> str:
    """One deletion, swap, doubling or substitution after the first letter."""
    if len(word) < 4 or not word.isalpha():
        return word
    index = random.randrange(1, len(word) - 1)
    before, letter, after = word[:index], word[index], word[index + 1 :]
    other = random.choice("aeiou" if letter in "aeiou" else string.ascii_lowercase)
    return before + random.choice((after, after[0] + letter + after[1:], 2 * letter + after, other + after))


def _without(sentence: Sentence, dropped: set[int]) -> Sentence:
    kept = [index for index in range(len(sentence["words"])) if index not in dropped]
    shorter = {key: [values[index] for index in kept] for key, values in sentence.items()}
    spaces = sentence["spaces"]
    shorter["spaces"] = [(spaces[index + 1] or " ") if index + 1 in dropped else spaces[index] for index in kept]
    if "head" in sentence:
        renumbered = {0: 0, **{old + 1: new + 1 for new, old in enumerate(kept)}}
        shorter["head"] = [renumbered[head] for head in shorter["head"]]
    return shorter
