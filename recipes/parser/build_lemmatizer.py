"""Build Stanza's dictionary-only lemmatizer: (lower-cased word, UPOS) -> lemma.

Sources, weakest first: inflections generated for in-domain lemmas, suffix rules for in-domain words, LemmInflect's
tables, EWT's gold lemmas, and lemma_fixes.toml.
"""

import argparse
import gzip
import re
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import lemminflect
from corpus import Sentence, column, load
from stanza.models.lemma.data import build_vocab
from stanza.models.lemma.trainer import Trainer

Entries = defaultdict[str, dict[str, str]]
"""The lemma of each form, by UPOS."""

FIXES = Path(__file__).with_name("lemma_fixes.toml")
INFLECTED = {"VBD": "VERB", "VBN": "VERB", "VBG": "VERB", "VBZ": "VERB", "NNS": "NOUN"}
PREFIX = re.compile(r"(?:re|pre|de|un|non|over|under|post|co|x)-|re|pre|de|un|over|under")
# A plural's ending, its singular's, and whether the rule holds without the singular being seen.
PLURALS = (
    ("ies", "y", True),
    ("(?<=ss|sh|ch)es", "", True),
    ("xes", "x", True),
    ("ae", "a", True),
    ("ices", "ex", False),
    ("ices", "ix", False),
    ("es", "is", False),
    ("i", "us", False),
    ("uses", "us", False),
)


def lemminflect_tables() -> Entries:
    """LemmInflect's tables derive from the SPECIALIST Lexicon."""
    entries: Entries = defaultdict(dict)
    with gzip.open(Path(lemminflect.__file__).parent / "resources/lemma_lu.csv.gz", "rt") as lines:
        words = sorted({line.split(",")[0] for line in lines})
    for word in filter(str.islower, words):
        for upos, lemmas in lemminflect.getAllLemmas(word).items():
            if upos in ("NOUN", "VERB", "ADJ"):
                entries[upos][word] = lemmas[0]
    return entries


def verb_forms(lemma: str) -> set[str]:
    forms = {form for tag in ("VBD", "VBN", "VBG", "VBZ") for form in lemminflect.getInflection(lemma, tag)}
    return forms | ({lemma + "ped", lemma + "ping"} if lemma.endswith("prep") else set())


def apply_fixes(entries: Entries) -> None:
    fixes = tomllib.loads(FIXES.read_text("utf-8"))
    for verb in fixes["verbs"]:
        entries["VERB"].update(dict.fromkeys(verb_forms(verb) | {verb}, verb))
    entries["NOUN"].update({noun: noun for noun in fixes["uninflected"]})
    for upos, lemmas in fixes["lemmas"].items():
        entries[upos].update(lemmas)


def guess_lemma(word: str, upos: str, known: dict[str, str], seen: Counter[str]) -> str:
    """The lemma of an inflected word that no table holds."""
    if prefix := PREFIX.match(word):
        rest = word[prefix.end() :]
        if (len(rest) > 4 or "-" in prefix[0]) and known.get(rest, rest) != rest:
            return prefix[0] + known[rest]
    return guess_singular(word, seen) if upos == "NOUN" else guess_infinitive(word, known, seen)


def guess_singular(word: str, seen: Counter[str]) -> str:
    for plural, singular, certain in PLURALS:
        guess = re.sub(plural + "$", singular, word)
        if guess != word and (certain or seen[guess] > seen[word[:-1]]):
            return guess
    return word[:-1] if re.search(r"[^siu]s$", word) and len(word) > 3 else word


def guess_infinitive(word: str, known: dict[str, str], seen: Counter[str]) -> str:
    if not re.search(r"...(ed|ing|s)$", word):
        return word
    stem = re.sub(r"(ed|ing|e?s)$", "", word)
    guesses = [stem, stem + "e"]
    if stem[-1] == stem[-2]:
        guesses.append(stem[:-1])
    if stem[-1] == "i":
        guesses.append(stem[:-1] + "y")
    verbs = [guess for guess in guesses if known.get(guess) == guess]
    if len(verbs) == 1:
        return verbs[0]
    if stem.endswith(("at", "iz")) and not stem.endswith(("eat", "oat")):
        return stem + "e"
    if seen[commonest := max(guesses, key=seen.__getitem__)] >= 2:
        return commonest
    return lemminflect.getAllLemmasOOV(word, "VERB")["VERB"][0]


def guess_missing(entries: Entries, tagged: Counter[tuple[str, str]], seen: Counter[str]) -> Entries:
    guessed: Entries = defaultdict(dict)
    for (word, xpos), _ in tagged.most_common():
        upos = INFLECTED.get(xpos)
        if upos and re.fullmatch(r"[a-z]+(-[a-z]+)?", word) and word not in entries[upos]:
            guessed[upos][word] = guess_lemma(word, upos, entries[upos], seen)
    return guessed


def add_inflections(entries: Entries, verbs: set[str], tagged: Counter[tuple[str, str]]) -> None:
    for verb in verbs:
        for form in verb_forms(verb):
            entries["VERB"].setdefault(form, verb)
    for (word, xpos), count in tagged.items():
        if xpos == "NN" and count >= 2 and len(word) > 3 and word.isalpha() and word not in entries["NOUN"]:
            for form in lemminflect.getInflection(word, "NNS"):
                entries["NOUN"].setdefault(form, word)


def add_gold(entries: Entries, treebank: list[Sentence], seen: Counter[str]) -> None:
    gold = defaultdict(Counter)
    unbroken = [sentence for sentence in treebank if "goeswith" not in sentence["rel"]]
    for word, upos, xpos, lemma in zip(*(column(unbroken, key) for key in ("words", "upos", "xpos", "lemma"))):
        if lemma != "_" and xpos != "GW":
            gold[word.lower(), upos][lemma] += 1
    for (word, upos), lemmas in gold.items():
        [(lemma, count)] = lemmas.most_common(1)
        # EWT lemmas correct typos: one sighting must not rewrite a real word.
        if count >= 3 or lemma.lower() == word or (word not in entries[upos] and seen[word] < 5):
            entries[upos][word] = lemma


def save_lemmatizer(entries: Entries, path: Path) -> None:
    language = {"lang": "en", "shorthand": "en_clinical"}
    settings = {**language, "dict_only": True, "caseless": True, "pos": True, "batch_size": 5000}
    trainer = Trainer(args=settings, vocab=build_vocab([("a", "X", "a")], "en"))
    # A word absent from the dictionary comes back lower-cased, so such entries need no room.
    trainer.pos_dict = {
        upos: {word: lemma for word, lemma in sorted(lemmas.items()) if word != lemma}
        for upos, lemmas in sorted(entries.items())
    }
    trainer.save(str(path))
    print(sum(map(len, trainer.pos_dict.values())), "entries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="print the commonest entries made by rule")
    args = parser.parse_args()
    in_domain = load(args.data, "notes-labelled") + load(args.data, "questions-labelled")
    words = [word.lower() for word in column(in_domain, "words")]
    seen, tagged = Counter(words), Counter(zip(words, column(in_domain, "xpos")))

    entries = lemminflect_tables()
    apply_fixes(entries)  # First so that the guesses build on them, and last so that they win.
    guessed = guess_missing(entries, tagged, seen)
    for upos, lemmas in guessed.items():
        if args.show:
            print(upos, " ".join(f"{word}>{lemma}" for word, lemma in list(lemmas.items())[:330]))
        entries[upos].update(lemmas)
    new_verbs = {lemma for word, lemma in guessed["VERB"].items() if word != lemma and seen[word] >= 2}
    add_inflections(entries, new_verbs, tagged)
    add_gold(entries, load(args.data, "ewt-train"), seen)
    apply_fixes(entries)
    save_lemmatizer(entries, args.out)


if __name__ == "__main__":
    main()
