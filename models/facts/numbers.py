"""Read the quantity that goes with a term: "EBL <25 cc", "a tourniquet time of 1 hour and 5 minutes"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..text.number_words import NUMBER_WORDS
from ..text.phrases import Phrases
from .cues import NUMBER_CUES

_REACH = 10
_DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+|\d{1,9}(?:\.\d+)?|\.\d+")
_CLOCK = re.compile(r"(\d):([0-5]\d)")
_LITERS = re.compile(r"(\d)l")
_MULTIPLES = {"hundred": 100, "thousand": 1000}
_SCALES = {
    "volume": {"ml mls cc ccs milliliter milliliters millilitre millilitres": 1, "l liter liters litre litres": 1000},
    "time": {"s sec secs second seconds": 1 / 60, "min mins minute minutes": 1, "h hr hrs hour hours": 60},
    "length": {"mm millimeter millimeters": 1, "cm centimeter centimeters": 10, "inch inches": 25.4},
    "mass": {"mcg": 1e-6, "mg": 1e-3, "g gm gms gram grams": 1, "kg kilogram kilograms": 1000},
    "gauge": {"fr french f": 1},
    "pressure": {"mmhg": 1},
    "units": {"unit units u": 1},
    "share": {"% percent": 1},
    "angle": {"degree degrees °": 1},
}
_UNITS = {
    word: (dimension, size)
    for dimension, scale in _SCALES.items()
    for words, size in scale.items()
    for word in words.split()
}


class Quantity(NamedTuple):
    """The words from `first` to `last` give a number, or a word that stands for one, such as "minimal"."""

    value: float | str
    first: int
    last: int


def quantity_of(words: list[str], first: int, last: int, unit: str, choices: Phrases) -> Quantity | None:
    """Of the term from `first` to `last` among lower-case words. A number beats a word."""
    worded = {match.first: Quantity(match.name, match.first, match.last) for match in choices.find(words)}
    found = [each for each in (_after(words, last, unit, worded), _before(words, first, unit, worded)) if each]
    return min(found, key=lambda each: isinstance(each.value, str), default=None)


def _after(words: list[str], term: int, unit: str, worded: dict[int, Quantity]) -> Quantity | None:
    """The first quantity in the term's clause, or the number that follows a word: "minimal, under 10 mL"."""
    word, place, is_adjacent = None, term + 1, True
    while place < min(len(words), term + 1 + _REACH):
        if number := _number_at(words, place, unit, needs_unit=not is_adjacent):
            is_of_another = _word(words, number.last + 1).isalpha()
            return word if word and is_of_another else number
        if not word and place in worded:
            word, place, is_adjacent = worded[place], worded[place].last + 1, True
            continue
        is_filler = words[place] in NUMBER_CUES["fillers"]
        if (word and not is_filler) or (not word and words[place] in NUMBER_CUES["breaks"] and place > term + 1):
            break
        is_adjacent = is_filler and (is_adjacent or words[place] in ("was", "is", ":"))
        place += 1
    return word


def _before(words: list[str], term: int, unit: str, worded: dict[int, Quantity]) -> Quantity | None:
    """One that leads up to the term: "50 cc of estimated blood loss"."""
    for place in range(max(term - _REACH // 2 - 1, 0), term):
        found = _number_at(words, place, unit, needs_unit=True) or worded.get(place)
        if found and found.last < term and NUMBER_CUES["links"].issuperset(words[found.last + 1 : term]):
            return found
    return None


def _number_at(words: Sequence[str], first: int, unit: str, *, needs_unit: bool) -> Quantity | None:
    """In `unit`. Of a range, the upper end. A number in a unit of another kind is none."""
    dimension, size = _UNITS.get(unit.lower(), (unit.lower(), 1))
    if dimension == "time" and (clock := _CLOCK.fullmatch(words[first])):
        return Quantity((60 * int(clock[1]) + int(clock[2])) / size, first, first)
    if dimension == "volume" and (liters := _LITERS.fullmatch(words[first])):
        return Quantity(1000 * int(liters[1]) / size, first, first)
    if not (read := _numeral(words, first)):
        return None
    number, stop = read
    joiners = ("-", "to", "or", "and") if words[first - 1 : first] == ["between"] else ("-", "to", "or")
    if _word(words, stop) in joiners and (upper := _numeral(words, stop + 1)):
        number, stop = upper
    stop += _word(words, stop) == "-" and _word(words, stop + 1) in _UNITS
    written = _word(words, stop)
    if written not in _UNITS and written != dimension:
        return None if needs_unit else Quantity(number, first, stop - 1)
    written_dimension, written_size = _UNITS.get(written, (written, 1))
    if written_dimension != dimension:
        return None
    whole = Quantity(number * written_size / size, first, stop)
    rest = stop + 1 + (_word(words, stop + 1) in ("and", ","))
    has_minutes = dimension == "time" and written_size > 1 and rest < len(words)
    if has_minutes and (minutes := _number_at(words, rest, unit, needs_unit=True)):
        return Quantity(float(whole.value) + float(minutes.value), first, minutes.last)
    return whole


def _numeral(words: Sequence[str], first: int) -> tuple[float, int] | None:
    """A number in digits or in words, and the place after it."""
    if _DIGITS.fullmatch(_word(words, first)):
        return float(words[first].replace(",", "")), first + 1
    total, group, stop = 0, 0, first
    for place in range(first, len(words)):
        word = words[place]
        if word in NUMBER_WORDS and (place == first or group % (10 if NUMBER_WORDS[word] < 10 else 100) == 0):
            group += NUMBER_WORDS[word]
        elif word in _MULTIPLES:
            group = max(group, 1) * _MULTIPLES[word]
            total, group = (total + group, 0) if word == "thousand" else (total, group)
        elif word in ("-", "and") and stop == place > first:
            continue
        else:
            break
        stop = place + 1
    return (float(total + group), stop) if stop > first else None


def _word(words: Sequence[str], place: int) -> str:
    return words[place] if place < len(words) else ""


def written(number: float) -> str:
    """As a fact's value: "50", "2.5"."""
    return f"{number:.3f}".rstrip("0").rstrip(".")
