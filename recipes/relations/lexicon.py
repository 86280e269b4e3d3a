"""Compile the lexicon from a vocabulary's names, a list of English words, and the lists beside this file."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from situs.models.concepts.lexicon import word_lists as concept_lists
from situs.models.learning.features import hashes
from situs.models.spatial.lexicon import LONGEST_NAME, Lexicon, Name, name_key
from situs.models.text.anatomy import PART_NAMES, PART_WORDS
from situs.models.text.parsing.tokens import split_words
from situs.models.text.plurals import singular
from situs.models.text.wordlists import word_lists

GROUPS = word_lists(Path(__file__).with_name("groups.toml")) | {"anatomy": frozenset(PART_WORDS)}
TERMS = tomllib.loads(Path(__file__).with_name("terms.toml").read_text("utf-8"))
TERMS["anatomy"] = ",".join(PART_NAMES)
TERMS["lay"] = ",".join(wording for wordings in concept_lists("lay_disorder").values() for wording in wordings)
LISTS = {
    "anatomy": Name.LAY_ANATOMY,
    "disorder": Name.LAY_DISORDER,
    "predicate": Name.PREDICATE,
    "lay": Name.LAY_WORDING,
    "fixed": Name.FIXED,
    "indicator": Name.INDICATOR,
}
OTHER_PERSONS = (("his", "himself"), ("her", "herself"))
ENGLISH_WORDS, COMMON_WORDS, EVERYDAY_WORDS = 40_000, 20_000, 6_000
ASIDE = re.compile(r" ?[(\[].*?[)\]]|,.*")


def compile_lexicon(names: Iterable[tuple[str, str]], english: Sequence[str]) -> Lexicon:
    """`names` are pairs of a name and its group, disorder or anatomy. `english` has the most frequent word first."""
    lists: dict[tuple[str, ...], Name] = defaultdict(lambda: Name(0))
    forms = Counter[str]()
    # How often a word ends a name, and how often it stands elsewhere in one.
    uses = {(group, last): Counter[str]() for group in ("disorder", "anatomy") for last in (True, False)}
    for name, group in sorted({(ASIDE.sub("", name).lower(), group) for name, group in names}):
        words = split_words(name)
        stems = tuple(map(singular, words))
        forms.update(words)
        head = next((at for at in range(1, len(words)) if words[at] in ("of", "in", "with", "due")), len(words)) - 1
        for at, stem in enumerate(stems):
            uses[group, at == head][stem] += 1
        if 0 < len(stems) <= LONGEST_NAME and (len(stems) < 4 or not any(map(str.isdigit, name))):
            lists[stems] |= Name[group.upper()]
    for heading, terms in TERMS.items():
        for term in terms.split(","):
            for variant in _variants(term):
                if len(stems := tuple(map(singular, split_words(variant)))) <= LONGEST_NAME:
                    lists[stems] |= LISTS[heading]

    ranks = {word: rank for rank, word in enumerate(english[:ENGLISH_WORDS])}
    listed = frozenset().union(*GROUPS.values())
    known = {*listed, *ranks, *(word for word in forms if word.isalpha())}
    is_listed = {word: word in listed or singular(word) in listed for word in known}
    words = ["", *sorted(known, key=lambda word: (not is_listed[word], ranks.get(word, len(ranks)), word))]
    rank = np.array([ranks.get(word, ENGLISH_WORDS * 4) for word in words])
    counts = np.array([[use[singular(word)] for use in uses.values()] for word in words])
    groups = np.array([_groups(word) for word in words], np.uint64)
    main_group = [(bits & -bits).bit_length() for bits in groups.tolist()]  # The number of the lowest bit.
    traits = np.column_stack([main_group, np.log2(rank / 64 + 1), np.ceil(np.log(counts + 1))])

    keys = {}
    for _, same_length in groupby(sorted(lists, key=len), key=len):
        group = list(same_length)
        columns = [hashes(column) for column in zip(*group)]
        keys |= zip(name_key(columns).tolist(), map(lists.get, group))
    return Lexicon(
        {
            "lexicon.words": np.frombuffer("\n".join(words).encode(), np.uint8),
            "lexicon.group_names": np.array(list(GROUPS)),
            "lexicon.groups": groups,
            "lexicon.traits": traits.astype(np.uint8),
            "lexicon.common": (groups > 0) | (rank < COMMON_WORDS),
            "lexicon.correctable": (groups > 0) | (rank < EVERYDAY_WORDS) | (counts.sum(1) >= 4),
            # Gaps compress, and the hashes themselves do not.
            "lexicon.name_gaps": np.diff(sorted(keys), prepend=0).astype(np.uint32),
            "lexicon.name_lists": np.array([keys[key] for key in sorted(keys)], np.uint8),
        }
    )


def _variants(term: str) -> set[str]:
    of_others = (re.sub(r"\bmy\b", its, term).replace("myself", itself) for its, itself in OTHER_PERSONS)
    return {term, term.replace("'", ""), *of_others}


def _groups(word: str) -> int:
    def bits(form: str) -> int:
        return sum(1 << bit for bit, members in enumerate(GROUPS.values()) if form in members)

    nouns = -1 << list(GROUPS).index("region") | 1 << list(GROUPS).index("relative")
    return bits(word) | bits(singular(word)) & nouns & ~(1 << list(GROUPS).index("shorthand"))
