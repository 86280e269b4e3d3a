"""ICD-10-CM's tabular list, in the XML that the CDC publishes."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ...errors import SitusError
from ..entries import Entry, Release, Source
from .lines import malformed, open_source

# Coding conventions that say nothing of the patient.
_SAYS_NOTHING = re.compile(
    r"""\b(?:
        (?:of\ |at\ )?unspecified\ (?:degree|site|type|cause|origin|organism|side|part
            |ligament|quadrant|body\ region|severity)s?
        | (?:site|part|organism|cause|type|level)\ (?:unspecified|not\ specified)
        | unspecified | not\ elsewhere\ classified | NOS | including\ .*
        | (?<=t\ )side$ | region$  # "right side" is right, and "lumbar region" lumbar
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DENIES = re.compile(r"\b(?:without|uncomplicated|not intractable)\b", re.IGNORECASE)
_OPTIONAL = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LUMP = "Localized swelling, mass and lump"


def read_icd10cm(path: Path) -> Source:
    with open_source(path) as file:
        try:
            root = ElementTree.parse(file).getroot()
        except ElementTree.ParseError as error:
            raise malformed(path, error.position[0], "this is not well-formed XML. Download it again.") from None
        except (LookupError, ValueError):
            raise malformed(path, 1, "the XML declares an unknown encoding. Download it again.") from None
    entries = list(_entries(path, root))
    if not entries:
        raise SitusError(f"{path} has no <diag> elements. Give ICD-10-CM's tabular XML, not its index.")
    return Source((Release("ICD-10-CM", root.findtext("version", "").strip()),), entries)


def _entries(path: Path, root: ElementTree.Element) -> Iterator[Entry]:
    parents = {child: _id(diag) for diag in root.iter("diag") for child in diag.findall("diag")}
    for position, diag in enumerate(root.iter("diag")):
        name = diag.findtext("desc", "").strip()
        if not name or not diag.findtext("name", "").strip():
            raise malformed(path, _line_of_diag(path, position), "this <diag> lacks its <name> or <desc>. Add it.")
        if diag.get("placeholder") == "true":
            continue
        # What is filed under an "Other ..." code is narrower than the code. Drugs and scores are filed under the rest.
        is_a_class = name.startswith(("Other", "Poisoning by", "Coma scale"))
        notes = [] if is_a_class else [note.text or "" for note in diag.findall("inclusionTerm/note")]
        # "Laceration of scalp NOS" is filed under "without foreign body", but a text must say so to get that code.
        if _DENIES.search(_OPTIONAL.sub("", name)):
            notes = [note for note in notes if _DENIES.search(note)]
        yield Entry(
            id=_id(diag),
            name=name,
            group="disorder",
            synonyms=tuple(wording for wording in _wordings(name) if wording != name),
            related=tuple(wording for note in notes for wording in _wordings(note)),
            parents=(parents[diag],) if diag in parents else (),
        )


def _id(diag: ElementTree.Element) -> str:
    return f"ICD10CM:{diag.findtext('name', '').strip()}"


def _line_of_diag(path: Path, position: int) -> int:
    data = path.read_bytes()
    starts = [match.start() for match in re.finditer(rb"<diag[\s/>]", data)]
    return data.count(b"\n", 0, starts[position] if position < len(starts) else 0) + 1


def _wordings(title: str) -> list[str]:
    """A title as people would say it. Words in parentheses or brackets may be said or left out."""
    titles = [title.replace(_LUMP, word) for word in ("Swelling", "Mass")] if _LUMP in title else [title]
    forms = [form for title in titles for form in (_OPTIONAL.sub("", title), title.replace("(s)", ""))]
    wordings = (" ".join(_SAYS_NOTHING.sub("", form).replace(",", " ").split()) for form in forms)
    return [wording for wording in dict.fromkeys(wordings) if wording]
