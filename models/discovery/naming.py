"""Name and describe a step by what its sentences do, and to what."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..arrays import Flags
from ..learning.features import among
from .sentences import Sentences
from .vocabulary import PublicWords

_VAGUE_VERBS = frozenset(("use", "utilize", "do", "perform", "carry", "take", "note", "appear", "see", "bring", "turn"))
_VAGUE_NOUNS = frozenset(("procedure", "attention", "care", "time", "fashion", "point", "area", "side", "total", "mm"))
_ACTS_DESCRIBED, _PARTS, _WORDS_NAMED = 4, 3, 3


class Wording(NamedTuple):
    name: str
    description: str
    anatomy: tuple[str, ...]


def word_step(
    sentences: Sentences, members: Flags, words: PublicWords, *, weighted: Iterable[str], taken: Collection[str]
) -> Wording:
    """Its name is the verb and object that most notes use, unless an earlier step has `taken` that.

    A step with no such verb is named by the first of its `weighted` words.
    """
    notes, parts = _acts(sentences, members, words)
    verbs, nouns = Counter[str](), Counter[str]()
    for (verb, noun), owners in notes.items():
        verbs[verb] += len(owners)
        nouns[noun] += len(owners)

    def support(act: tuple[str, str]) -> float:
        verb, noun = act
        weight = (0.4 if verb in _VAGUE_VERBS else 1) * (1 if noun else 0.2) * (1.3 if " " in noun else 1)
        return weight * (len(notes[act]) + 0.2 * verbs[verb] + 0.3 * nouns[noun] * bool(noun))

    acts = [" ".join(filter(None, act)) for act in sorted(sorted(notes), key=support, reverse=True)]
    # "Place speculum" adds nothing to "place lid speculum".
    acts = [each for at, each in enumerate(acts) if not any(_is_within(each, other) for other in acts[:at])]
    name = next((each for each in acts if each not in taken), ", ".join(list(weighted)[:_WORDS_NAMED]))
    description = "; ".join(acts[:_ACTS_DESCRIBED]).capitalize()
    anatomy = tuple(part for part, owners in parts.most_common(_PARTS) if owners > 1)
    return Wording(name, description and f"{description}.", anatomy)


def _is_within(act: str, other: str) -> bool:
    return {*act.split()} <= {*other.split()}


def _acts(
    sentences: Sentences, members: Flags, words: PublicWords
) -> tuple[dict[tuple[str, str], set[int]], Counter[str]]:
    """The notes of each verb with its object, and how many notes act on each part of the body."""
    story, (rows, events) = sentences.lines.story, sentences.events
    mentions, table = story.mentions, story.mentions.table
    modifier = table.child("compound amod", last=True)
    is_noun = among(table.tag, "NN NNS NNP")

    def public(place: int) -> str:
        word = table.words[place].lower()
        return (table.lemmas[place] if table.is_verb[place] else word) if word in words.words else ""

    notes: dict[tuple[str, str], set[int]] = defaultdict(set)
    parts = set()
    for row, event in zip(rows[members[rows]].tolist(), story.words[events[members[rows]]].tolist()):
        place, note = int(mentions.word[event]), int(sentences.note[row])
        theme = int(table.theme[place])
        if table.is_verb[place] and (verb := public(place)):
            noun = public(theme) if is_noun[theme] and table.words[theme].lower() not in _VAGUE_NOUNS else ""
            notes[verb, noun].add(note)
            if noun and not table.is_verb[modifier[theme]] and (adjective := public(modifier[theme])):
                notes[verb, f"{adjective} {noun}"].add(note)
        if part := mentions.arguments.parts.names[mentions.anatomy[event]]:
            parts.add((part, note))
    return notes, Counter(part for part, _ in sorted(parts))
