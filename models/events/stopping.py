"""Tell an operation that was begun and given up from one that was finished, by whatever approach."""

import re
from collections.abc import Sequence

from ..extraction import Document
from ..text.assertion import Assertion, Span, read_spans
from ..text.parsing import Sentence
from .lexicon import CUES
from .operations import headed_names
from .sections import Kind, find_sections

_MAY_SAY_SO = re.compile(
    r"abort|abandon|terminat|stop|halt|discontinu|attempt|incomplete|unsuccessful|failed"
    r"|(?:not|n.t|unable) (?:\w+ ){0,2}(?:complet|finish|perform|done|proceed|continu)",
    re.IGNORECASE,
)

# These read a sentence's words in lower case, joined by spaces.
_NAME = re.compile(rf"\w+(?:{'|'.join(sorted(CUES['operation_endings']))}|oscopy|otomy|repair)\b")
_GIVEN_UP = "(?:aborted|abandoned|not (?:be )?(?:safely )?(?:completed|finished))"
_REASON = (
    r"(?:due to|because|secondary to|owing to|early|prematurely|before|prior to|without (?:removing|completing))\b"
)
_WAS = r"(?: (?:was|is|has|had|to|be|been|could|therefore|thus|then|\w+ly))*"
# "The procedure was terminated" is also how many surgeons say that they had finished.
_ENDED_EARLY = rf"(?:{_GIVEN_UP}|(?:terminated|stopped|halted|discontinued)(?: at this (?:point|time))? {_REASON})"
_TO_GIVE_UP = (
    r"(?:abort(?:ed|ing)?|abandon(?:ed|ing)?|(?:decided|elected|chose|made|best) to (?:terminate|stop|halt)"
    r"|(?:unable to|could not|could n't|not to) (?:safely )?(?:complete|finish|proceed with|continue with))"
)
_GOES_ON = re.compile(r"\b(?P<verb>conver(?:t|sion)\w*|resumed|restarted|in favou?r)\b")
_DENIES = re.compile(r"\b(?:not|n't|unable)\b")


def was_stopped(text: str, *, converted: bool = False) -> bool:
    """Whether the note says that its main operation was given up, and not only one approach to it or a lesser part."""
    if not _MAY_SAY_SO.search(text):
        return False
    document = Document.of(text)
    sentences = document.sentences
    sections = find_sections(sentences)
    title = " ; ".join(_written(sentences[index]) for index in headed_names(document, sections))
    names = sorted(_NAME.findall(title), key=lambda name: name.endswith("oscopy"))  # A look comes before the operation.
    own = re.escape(names[0]) if names else "operation"
    if not converted and names.count(names[0] if names else "") <= 1 and _is_titled_so(title, own):
        return True

    named = rf"(?:case|surgery|operation|procedure|{own})"
    which = "(?:(?:rest|remainder) of the |planned |entire |laparoscopic |robotic )?"
    operation = rf"(?:the|this|planned) {which}(?:{named}|\w+ {own})"
    subject = rf"(?:{operation}|(?:^|[,;:] ){named}){_WAS}"
    statement = re.compile(
        rf"{subject} (?P<passive>{_ENDED_EARLY})|(?P<active>{_TO_GIVE_UP}) {operation}"
        rf"|(?:to|we|i) (?P<bare>abort(?:ed)?)(?: [.,;]|$)|{own}{_WAS} (?P<undone>not (?:be )?(?:performed|done))"
    )
    today = [index for section in sections if section.kind not in (Kind.HISTORY, Kind.PLAN) for index in section.body]
    said, went_on = (_saying(pattern, sentences, today) for pattern in (statement, _GOES_ON))
    if converted and not went_on:
        return False
    return max(said, default=-1) > max(went_on, default=-1)


def _saying(pattern: re.Pattern[str], sentences: Sequence[Sentence], indices: Sequence[int]) -> list[int]:
    """Those of the sentences that state what the pattern's group names, and do not only fear, deny or recall it."""
    spans, denials = [], []
    for index in indices:
        text = _written(sentences[index])
        for match in pattern.finditer(text):
            start, end = match.span(match.lastgroup or 0)
            is_denial = bool(_DENIES.search(text[start:end]))
            first, last = text.count(" ", 0, start), text.count(" ", 0, end)
            spans.append(Span(sentences, index, first, last if is_denial else first))
            denials.append(is_denial)
    return [
        span.number
        for span, is_denial, assertion in zip(spans, denials, read_spans(spans))
        if assertion in (Assertion.AFFIRMED, Assertion.FAILED) or (is_denial and assertion == Assertion.DENIED)
    ]


def _written(sentence: Sentence) -> str:
    return " ".join(sentence.words).lower()


def _is_titled_so(title: str, own: str) -> bool:
    """ "Aborted laparoscopic appendectomy" and "appendectomy (abandoned)", but not "…, aborted cholangiogram"."""
    given_up = "(?:aborted|abandoned|attempted|incomplete|unsuccessful|failed)"
    before = rf"(?:^|[,;:(.] |and |with ){given_up} (?:(?!and |with )[\w-]+ ){{0,2}}{own}"
    after = rf"{own}[ ,;:(\[-]+(?:was )?(?:{_GIVEN_UP}|incomplete)(?:$| [).,;\]]| {_REASON}| for | after )"
    return bool(re.search(f"{before}|{after}", title))
