"""The numbers below a hundred, as English spells them."""

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NUMBER_WORDS = {word: number for number, word in enumerate(f"zero {_ONES} {_TEENS}".split())}
NUMBER_WORDS |= zip(_TENS.split(), range(20, 100, 10))

SPELLED_NUMBER = f"(?:(?:{'|'.join(_TENS.split())}) (?:- )?(?:{'|'.join(_ONES.split())})|{'|'.join(NUMBER_WORDS)})"
"""A pattern for words that are joined by spaces: "five", "twenty five", "twenty - five"."""


def value_of(spelled: str) -> int:
    """Of what `SPELLED_NUMBER` matches."""
    return sum(NUMBER_WORDS[word] for word in spelled.split() if word != "-")
