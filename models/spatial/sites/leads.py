"""Read the words between a site and the mention before it: "but not in my", "that radiates down the"."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from ...text.assertion import denials
from ...text.parsing import Words
from ...text.phrases import Phrases
from ...text.wordlists import word_lists

WORDS = word_lists(Path(__file__).with_name("leads.toml"))
PREPOSITIONS = WORDS["toward"] | WORDS["along"] | WORDS["within"] | {"from"}
_VERBS = WORDS["radiating"] | WORDS["moving"] | WORDS["reaching"] | WORDS["starting"]
_KNOWN = frozenset().union(*(words for name, words in WORDS.items() if name != "placed"))
_LISTING = WORDS["joiner"] | WORDS["determiner"]
_EXCEPTIONS = Phrases({"except": [*WORDS["excepting"], "other than", "apart from", "aside from"]})
_LONGEST_LEAD = 16
_EMPHASIS = frozenset({"just", "only", "simply", "limited", "confined"})


class Lead(NamedTuple):
    way: Literal["listed", "travels", "onward", "from", "stays"]
    """`listed` is a bare "and", `travels` has a verb of travel, and `onward` a direction with no verb."""
    denied: bool = False
    continues: bool = False
    """Whether it can only be speaking of a complaint that came before."""
    has_pronoun: bool = False


@lru_cache(1 << 14)
def read_lead(words: Words) -> Lead:
    """`words` are in lower case. Only their end is read, back to the first that is no part of a lead."""
    if words and _LISTING.issuperset(words):
        return Lead("listed" if not WORDS["joiner"].isdisjoint(words) else "stays")
    words = words[-_LONGEST_LEAD:]
    denying, start = denials(words), len(words)
    while start and (words[start - 1] in _KNOWN or start - 1 in denying):
        start -= 1
    return _read_own_words(words[start:], frozenset(at - start for at in denying), is_whole=start == 0)


@lru_cache(1 << 12)
def _read_own_words(lead: Words, denying: frozenset[int], *, is_whole: bool) -> Lead:
    # In "not in my chest but in my back" and "that does not stop, and goes down my leg", a denial ends with its clause.
    clause = max((at + 1 for at, word in enumerate(lead) if word in ("but", "and", ",", ";")), default=0)
    negators = [at for at in denying if at >= clause and _EMPHASIS.isdisjoint(lead[at + 1 : at + 2])]
    way, has_pronoun = _way(lead), not WORDS["pronoun"].isdisjoint(lead)
    denied = bool(negators) or any(_EXCEPTIONS.find(list(lead[clause:])))
    has_subject = is_whole or has_pronoun
    if way == "travels" and WORDS["radiating"].isdisjoint(lead) and not (has_subject or "and" in lead):
        way = "stays"
    narrows = denied or not WORDS["narrowing"].isdisjoint(lead)
    says_where = not PREPOSITIONS.isdisjoint(lead) or (narrows and is_whole and _is_elliptical(lead))
    continues = way == "travels" or (has_subject and says_where)
    return Lead(way, denied=denied, continues=continues, has_pronoun=has_pronoun)


def _way(lead: Words) -> Literal["travels", "onward", "from", "stays"]:
    verb = max((at for at, word in enumerate(lead) if word in _VERBS), default=None)
    prepositions = [word for word in lead[verb or 0 :] if word in PREPOSITIONS]
    if prepositions[-1:] == ["from"]:
        return "from"
    has_direction = not WORDS["toward"].isdisjoint(prepositions)
    if verb is None:
        return "onward" if has_direction else "stays"
    if lead[verb] in WORDS["starting"]:
        return "from"
    if lead[verb] in WORDS["moving"]:
        return "travels" if has_direction or not WORDS["along"].isdisjoint(prepositions) else "stays"
    return "travels" if prepositions or lead[verb] in WORDS["reaching"] else "stays"


def _is_elliptical(lead: Words) -> bool:
    """Whether it is like "but not my [right knee]", and has no verb, as "and I do not have my [tonsils]" has."""
    return {"i", "he", "she", "we", "have", "has", "had", "no"}.isdisjoint(lead)
