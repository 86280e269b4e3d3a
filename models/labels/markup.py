"""Text with its labels written in. In a file, lines that start with # are comments.

A note's narrative is a paragraph, with every event marked by its type or its steps:

    No drain was [placed P_ACTION negated]. Both were [stapled APP11+APP12].

In a file that has the line "# steps only", just the steps particular to the operation are marked.

A question is a line:

    No {pain!} <in> the [back] <of 2:3,4> my [head] or [neck], but her [knee] *hurts^:5*.

`{disorder}`, `[anatomy]` and `*predicate*` are mentions, numbered from 1. After its words a complaint may be marked
denied (!), hypothetical (?), someone else's (^) or past (~), and after a colon come its sites in a compound or as a
predicate.
`<indicator>` relates the mention before it to the one after, unless it names `trajectors:landmarks`.
In a line that starts with "^ ", every complaint is someone else's. ¶ stands for a line break.
Two comments speak of their whole file: "# written by: clinician", and "# marks: complaints" if no site is marked.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from ..errors import SitusError
from ..event_types import ACTION, TYPES
from .records import EventLabel, LabelledNote, LabelledQuestion, LabelledWord, Marks, MentionLabel, RelationLabel, Span

_EVENT = re.compile(r"\[(?P<word>[^\s\[\]]+) (?P<label>[\w+.-]+)(?P<negated> negated)?\]")
_NUMBERS = r"\d{1,3}(?:,\d{1,3})*"
_MENTION_OR_INDICATOR = re.compile(
    rf"(?P<open>[{{*])(?P<complaint>[^{{}}*!?^~:]+)(?P<flags>[!?^~]*)(?::(?P<sites>{_NUMBERS}))?[}}*]"
    r"|\[(?P<site>[^\[\]]+)\]"
    rf"|<(?P<indicator>[^<>\d]+?)(?: (?P<trajectors>{_NUMBERS}):(?P<landmarks>{_NUMBERS}))?>"
)


def is_marked(path: Path) -> bool:
    """Whether the path is a .txt file, or a folder of those and of no label files."""
    return path.suffix == ".txt" or (any(path.glob("*.txt")) and not any(path.glob("*.parquet")))


def read_marked_notes(path: Path) -> list[LabelledNote]:
    """From a file, or a folder's .txt files."""
    return [
        unmark_note(paragraph, f"paragraph {number} of {name}", steps_only="# steps only" in content.splitlines())
        for name, content in _read(path)
        for number, paragraph in enumerate(re.sub(r"(?m)^#.*\n", "", content).strip().split("\n\n"), 1)
    ]


def read_marked_questions(path: Path) -> list[LabelledQuestion]:
    """From a file, or a folder's .txt files."""
    return [question for name, content in _read(path) for question in unmark_questions(content.splitlines(), name)]


def unmark_questions(lines: Sequence[str], name: str) -> list[LabelledQuestion]:
    """The lines of one file."""
    marks = Marks.COMPLAINTS if "# marks: complaints" in lines else Marks.EVERYTHING
    written_by = "clinician" if "# written by: clinician" in lines else "patient"
    return [
        replace(unmark_question(line, f"{name}:{number}"), marks=marks, written_by=written_by)
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith("#")
    ]


def unmark_note(marked: str, id_: str = "the paragraph", *, steps_only: bool = False) -> LabelledNote:
    text, marks = _strip_marks(marked, _EVENT, "word")
    words = []
    for mark, span in marks:
        event_type, steps = (mark["label"], []) if mark["label"] in TYPES else (ACTION, mark["label"].split("+"))
        try:
            words.append(LabelledWord(*span, EventLabel(event_type, tuple(steps), bool(mark["negated"]))))
        except ValueError as error:
            raise SitusError(f"A label in {id_} is wrong: {error}. Mend it.") from error
    return LabelledNote(
        id=id_, text=text, words=words, narrative=(0, len(text)), complete=not steps_only, steps_only=steps_only
    )


def unmark_question(line: str, id_: str = "the line") -> LabelledQuestion:
    marked = line.removeprefix("^ ").replace("¶", "\n")
    text, marks = _strip_marks(marked, _MENTION_OR_INDICATOR, "complaint", "site", "indicator")
    whose = "other" if line.startswith("^ ") else "self"
    mentions, relations = [], []
    for mark, span in marks:
        if mark["indicator"]:
            trajectors = _numbers(mark["trajectors"]) or [len(mentions) - 1]
            landmarks = _numbers(mark["landmarks"]) or [len(mentions)]
            relations += [RelationLabel(*pair, span) for pair in product(trajectors, landmarks)]
        elif mark["site"]:
            mentions.append(MentionLabel(*span, "anatomy", experiencer=whose))
        else:
            relations += [RelationLabel(len(mentions), site) for site in _numbers(mark["sites"])]
            complaint = MentionLabel(
                *span,
                kind="predicate" if mark["open"] == "*" else "disorder",
                negated="!" in mark["flags"],
                hypothetical="?" in mark["flags"],
                experiencer="other" if "^" in mark["flags"] else whose,
                past="~" in mark["flags"],
            )
            mentions.append(complaint)
    sites = {number for number, mention in enumerate(mentions) if mention.kind == "anatomy"}
    if not all(each.trajector in range(len(mentions)) and each.landmark in sites for each in relations):
        raise SitusError(f"A relation in {id_} has no trajector, or no [anatomy] as its landmark. Mend its numbers.")
    return LabelledQuestion(id=id_, text=text, regions=[(0, len(text))], mentions=mentions, relations=relations)


def _read(path: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        try:
            yield file.name, file.read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise SitusError(f"{file} is missing or is not UTF-8 text. Check the path, or save it as that.") from error


def _strip_marks(marked: str, pattern: re.Pattern[str], *groups: str) -> tuple[str, list[tuple[re.Match[str], Span]]]:
    """The plain text, and each mark with the span of its words there. The words are in one of `groups`."""
    text, done, marks = "", 0, []
    for mark in pattern.finditer(marked):
        words = next(mark[group] for group in groups if mark[group])
        text += marked[done : mark.start()] + words
        marks.append((mark, (len(text) - len(words), len(text))))
        done = mark.end()
    return text + marked[done:], marks


def _numbers(text: str | None) -> list[int]:
    return [int(number) - 1 for number in text.split(",")] if text else []
