"""Turn text as it was stored into text as the models expect it, keeping the way back to every character."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

BLANK = "___"
"""The one word that stands for any de-identification mark."""

Offsets = NDArray[np.int64]

_PARAGRAPH_TAGS = "p|div|h[1-6]|ul|ol|li|table|tr|blockquote|pre|hr|html|body|head|title|section"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|sub|sup|small|big|code|mark|o:p"
_SPACING_TAGS = "td|th|tbody|thead|img|meta|link|!doctype"
_TAG_END = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000}|\s+html[^<>]{0,200})?\s*/?>"
# Other words in brackets, such as [COPD], are the writer's own.
_IDENTIFIERS = (
    "name|person|patient|doctor|provider|surgeon|date|time|age|dob|id|idnum|mrn|ssn|number|phi|redacted|profession|"
    "location|address|city|state|country|zip|hospital|organization|contact|phone|fax|email|url"
)
_IDENTIFIER = rf"(?i:(?:[a-z]{{1,15}}[_ ]){{0,2}}(?:{_IDENTIFIERS})(?:[_ -]?\d{{1,3}})?)"

# Each alternative starts with a fixed character, which lets the engine skip through plain text.
_NOISE = re.compile(
    "|".join(
        (
            r"<(?P<hidden>(?i:style|script)\b[^<]{0,20000}</\w+>|!--[^<]{0,2000}?-->)",
            rf"<(?P<paragraph>/?(?i:{_PARAGRAPH_TAGS}){_TAG_END})",
            rf"<(?P<line>(?i:br){_TAG_END})",
            rf"<(?P<inline>/?(?i:{_INLINE_TAGS}){_TAG_END})",
            rf"<(?P<spacing>/?(?i:{_SPACING_TAGS}){_TAG_END})",
            r"&(?P<entity>(?:amp;)?(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8}\d{0,2});)",
            rf"\[(?P<mark>\*\*[^\]\n]{{0,100}}\*\*\]|{_IDENTIFIER}\])",
            r"_(?P<excel>x000D_\n?)",
            r"_(?P<rule>_+)",
            r"\r(?P<crlf>\n?)",
        )
    )
)
_NOISE_OPENERS = "<&[_\r"
"""Those characters. Most texts have none, and to look for each is quicker still."""
# JSON, databases and HL7 write a line break as \n or \.br\. "head\neck" and "left\right" are no such escape.
_ESCAPE = re.compile(r"\\(?:r\\n|[nrt]|\.br\\)")
_SURE_ESCAPE = re.compile(r"\\(?:n(?![aeiouy])|(?<![A-Za-z]\\)n|\.br\\)")
_ODD = re.compile(r"[^\n\r -~]")
_PLAIN = b"\n\r" + bytes(range(ord(" "), ord("~") + 1))
"""What is not odd. To delete these bytes is much quicker than to search for any other."""
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("‘’‚′´ʼ\x91\x92", "'"),
        **dict.fromkeys("“”„″«»\x93\x94", '"'),
        **dict.fromkeys("‐‑‒–—−\x96\x97", "-"),
        **dict.fromkeys("●○◦▪■‣·⁃\uf0b7\x95", "•"),
        **dict.fromkeys("\v\f\x85\u2028\u2029", "\n"),
        **dict.fromkeys("☐□", " [ ] "),
        **dict.fromkeys("☒☑✅", " [x] "),
        "×": "x",
        "⁄": "/",
    }
)
_REPLACEMENTS = {
    "paragraph": "\n\n",
    "line": "\n",
    "crlf": "\n",
    "excel": "\n",
    "inline": "",
    "mark": BLANK,
    "rule": BLANK,
}

# Some exports write a comma wherever the note had a line break: after a full stop or a colon, and around headings.
_COMMA_BREAK = re.compile(
    r""",(?: (?<=[.:?!],) (?:(?![ ])|(?<!\.\w\.,)(?<!etc\.,))
           | (?<=[.:][ ],) | (?<=[ ]{2},)(?![ ]?[a-z]) | (?<=[.:][ ]{2},) | (?<=[.:],,)
           | (?<=[A-Z]{4},) (?=[A-Z][a-z]|A[ ][a-z]|\d\d?\.[ ])
           | (?<=[a-z\d)],) (?=[A-Z]{4}[A-Z /]{0,40}:|\d\d?\.[ ]{2}) )""",
    re.VERBOSE,
)


class Cleaned(NamedTuple):
    """Cleaned text, and for each of its characters the start and the end of what it came from in the original."""

    text: str
    origins: tuple[Offsets, Offsets] | None = None
    """None if every character is still in its place, as in most texts."""

    def original(self, starts: list[int], ends: list[int]) -> tuple[list[int], list[int]]:
        """Where spans of the cleaned text stand in the original."""
        if not self.origins:
            return starts, ends
        return self.origins[0][starts].tolist(), self.origins[1][np.array(ends, np.intp) - 1].tolist()


def clean(text: str) -> Cleaned:
    """Resolve markup, entities, de-identification marks, accents, emoji and odd spaces."""
    cleaned = Cleaned(text)
    if _SURE_ESCAPE.search(text):
        cleaned = _replace(cleaned, [(m, " " if m[0] == "\\t" else "\n") for m in _ESCAPE.finditer(text)])
    if any(map(cleaned.text.__contains__, _NOISE_OPENERS)):
        cleaned = _replace(cleaned, [(m, _resolve(m)) for m in _NOISE.finditer(cleaned.text)])
    if cleaned.text.encode(errors="surrogatepass").translate(None, _PLAIN):
        cleaned = _replace(cleaned, [(m, _plain(m[0])) for m in _ODD.finditer(cleaned.text)])
    return Cleaned(_COMMA_BREAK.sub("\n", cleaned.text), cleaned.origins)


@lru_cache(4096)
def line_breaks(gap: str) -> int:
    """How many stand between two sentences of the original text, however it writes them."""
    return clean(gap).text.count("\n")


def _resolve(noise: re.Match[str]) -> str:
    if noise.lastgroup == "entity":
        # Twice, since web forms escape what is already escaped; lower-cased, for text that was put in capitals.
        return html.unescape(html.unescape(noise[0].lower() if noise[0].isupper() else noise[0]))
    return _REPLACEMENTS.get(noise.lastgroup or "", " ")


@lru_cache(4096)
def _plain(character: str) -> str:
    """A character without its accents; a space for emoji and controls; nothing for what has no width."""
    plain = " " if unicodedata.decomposition(character).startswith("<fraction>") else ""  # 1½ is not 11/2
    for part in unicodedata.normalize("NFKD", character.translate(_LOOKALIKES)).translate(_LOOKALIKES):
        category = unicodedata.category(part)
        if category in ("Mn", "Me", "Cf"):
            continue
        is_blank = part not in "\n°" and (category[0] in "ZC" or category in ("So", "Sk"))
        plain += " " if is_blank else part
    return plain


def _replace(source: Cleaned, edits: list[tuple[re.Match[str], str]]) -> Cleaned:
    edits = [(match, new) for match, new in edits if match[0] != new]
    if not edits:
        return source
    pieces, done, size = [], 0, len(source.text)
    starts, ends = source.origins or (np.arange(size), np.arange(1, size + 1))
    copies, ends = np.ones(size, np.int64), ends.copy()
    for match, new in edits:
        start, end = match.span()
        pieces += source.text[done:start], new
        done = end
        copies[start:end], copies[start], ends[start] = 0, len(new), ends[end - 1]
        if not new and unicodedata.combining(match[0][0]):
            # An accent belongs to its letter's span, and the letter may carry several.
            letter = max(start - 1, 0)
            while letter > max(start - 8, 0) and not copies[letter]:
                letter -= 1
            ends[letter] = ends[start]
    text = "".join(pieces) + source.text[done:]
    return Cleaned(text, (np.repeat(starts, copies), np.repeat(ends, copies)))
