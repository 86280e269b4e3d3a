"""Fill the templates of `templates/` with random choices, which gives lines of markup.

    x20 (I had|I caught) $E~ $LONG_AGO.

is filled twenty times. `(a|b)` is one of its choices, and `$E` one of those in slots.toml. Marks of status after a
slot, such as `~`, go to each complaint in it, so a question mark that is punctuation needs a space before it.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from situs.models.labels.markup import unmark_questions
from situs.models.labels.records import LabelledQuestion

FOLDER = Path(__file__).with_name("templates")
SLOTS = {
    name: [" ".join(choice.split()) for choice in choices.split(";")]
    for name, choices in tomllib.loads((FOLDER / "slots.toml").read_text("utf-8")).items()
}
TEMPLATE = re.compile(r"x(\d+) (.*)")
CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
SLOT = re.compile(r"\$([A-Z_]+)(!?\??\^?~?)")
COMPLAINT = re.compile(r"([{*][^{}*]+)([}*])")


def filled_templates(folder: Path) -> list[LabelledQuestion]:
    return [
        question
        for file in sorted(folder.glob("*.txt"))
        for question in unmark_questions(list(dict.fromkeys(_lines(file))), file.name)
    ]


def _lines(file: Path) -> Iterator[str]:
    for line in file.read_text("utf-8").splitlines():
        if template := TEMPLATE.fullmatch(line):
            random = Random(line)
            yield from (_tidied(_filled(template[2], random), random) for _ in range(int(template[1])))
        else:
            yield line


def _filled(template: str, random: Random) -> str:
    def fill(slot: re.Match[str]) -> str:
        words, marks = _filled(random.choice(SLOTS[slot[1]]), random), slot[2]
        return COMPLAINT.sub(rf"\1{marks}\2", words) if COMPLAINT.search(words) else words + marks

    return CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), SLOT.sub(fill, template))


def _tidied(line: str, random: Random) -> str:
    """With single spaces, and mostly with a capital at the start of each sentence."""
    line = re.sub(r" (?=[.,?!:]|'ve)", "", " ".join(line.split()))
    if random.random() < 0.15:
        return line
    return re.sub(r"(?:^|(?<=[.?] )|(?<=¶))[{*\[]?[a-z]", lambda start: start[0].upper(), line)
