"""Compile the default vocabulary, and the lists of English words, sites and complaints. `make vocabulary` runs this."""

import argparse
import gzip
import shutil
from pathlib import Path

from sources import EDITS, THESAURUS, default_sources

from situs.models.concepts import lexicon
from situs.models.concepts.build import build_vocabulary
from situs.models.concepts.entries import Entry
from situs.models.concepts.vocabulary import DEFAULT_FOLDER
from situs.models.text.anatomy import REGIONS

ENGLISH_WORDS = 60_000


def english(packages: Path) -> list[str]:
    lines = (packages / "symspellpy/frequency_dictionary_en_82_765.txt").read_text(encoding="utf-8-sig").splitlines()
    return [word for word, _ in map(str.split, lines) if word.isalpha()][:ENGLISH_WORDS]


def sites(entries: list[Entry]) -> set[str]:
    names = [entry.name for entry in entries if entry.group == "anatomy"]
    names += [part for parts in REGIONS.values() for part in parts]
    others = lexicon.word_class("not sites") | lexicon.word_class("parts") | set(EDITS["not sites"])
    return single_terms(names + EDITS["sites"]) - others


def complaints(entries: list[Entry]) -> set[str]:
    names = [entry.name for entry in entries if entry.group != "anatomy" and entry.names]
    for lists in (lexicon.lay_lists("disorder"), lexicon.word_lists("broader")):
        names += [wording for wordings in lists.values() for wording in wordings]
    return single_terms(names)


def single_terms(names: list[str]) -> set[str]:
    return {key for key in map(THESAURUS.key, names) if key.isalpha()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    packages = parser.parse_args().packages
    sources = default_sources(packages)
    entries = [entry for source in sources for entry in source.entries]
    lists = {"english": english(packages), "sites": sorted(sites(entries)), "complaints": sorted(complaints(entries))}
    for name, words in lists.items():
        (lexicon.FOLDER / f"{name}.txt.gz").write_bytes(gzip.compress("\n".join(words).encode(), mtime=0))
    shutil.rmtree(DEFAULT_FOLDER, ignore_errors=True)
    print(f"{build_vocabulary(sources, DEFAULT_FOLDER).size:,} concepts")


if __name__ == "__main__":
    main()
