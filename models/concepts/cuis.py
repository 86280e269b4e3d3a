"""Settles which of several UMLS cross-references is a concept's own."""

from dataclasses import replace

from .entries import Entry
from .words import literal, split


def settle_cuis(entries: list[Entry]) -> list[Entry]:
    """HPO gives "Seizure" the CUIs of seizure and of epilepsy. Where UMLS is a source, its names decide."""
    doubtful = {cui for entry in entries for cui in entry.possible_cuis}
    in_umls = {entry.cui: entry for entry in entries if entry.prefix == "UMLS" and entry.cui in doubtful}
    return [
        replace(entry, cui=_named_alike(entry, [in_umls[cui] for cui in entry.possible_cuis if cui in in_umls]))
        if entry.possible_cuis and not entry.cui
        else entry
        for entry in entries
    ]


def _named_alike(entry: Entry, rivals: list[Entry]) -> str | None:
    """The CUI of the one rival that has the entry's title as its own or, failing that, among its synonyms."""
    title = literal(split(entry.name))
    by_title = [rival for rival in rivals if literal(split(rival.name)) == title]
    alike = by_title or [rival for rival in rivals if title in (literal(split(name)) for name in rival.synonyms)]
    return alike[0].cui if len(alike) == 1 else None
