"""Turn a text that a record system stored as RTF into plain text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

RTF_START = re.compile(r"(?=\{\\rtf\d)")
# striprtf keeps the words that the writer struck out, and ends a table's cell with a bar, which hides a heading.
_STRUCK_OUT = re.compile(r"\\(strike|deleted)1?(?![a-z\d])(?:\\.|[^{}\\]){0,5000}?(?=\\\1[0]|\\plain|\})", re.DOTALL)
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")


def without_rtf(documents: pa.Table) -> pa.Table:
    """The same documents, with plain text in place of any RTF. Offsets index the result."""
    # Arrow finds a regular expression many times faster than a plain substring.
    if not pc.any(pc.match_substring_regex(documents["text"], r"\{\\rtf")).as_py():
        return documents
    texts, reasons = documents["text"].to_pylist(), documents["reason"].to_pylist()
    for row, text in enumerate(texts):
        try:
            texts[row] = text and plain_text(text)
        except (ValueError, TypeError, LookupError, OverflowError):
            reasons[row] = reasons[row] or "RTF that cannot be read"
    for name, values in {"text": texts, "reason": reasons}.items():
        documents = documents.set_column(documents.schema.get_field_index(name), name, pa.array(values, pa.string()))
    return documents


def plain_text(text: str) -> str:
    """A note may be several RTF documents end to end, or have a plain heading or addendum around them."""
    from striprtf.striprtf import rtf_to_text

    heading, *documents = RTF_START.split(text)
    if not documents:
        return text
    parts = [heading]
    for document in documents:
        shown = _CELL_END.sub(r"\\tab", _STRUCK_OUT.sub("", document))
        parts.append(rtf_to_text(shown, errors="replace"))
        if document.count("{") - document.count("\\{") == document.count("}") - document.count("\\}"):
            parts.append(document.rpartition("}")[2].strip("\0"))
    joined = "\n".join(part for part in parts if part.strip())
    # RTF writes a character beyond the first 65,536 as two halves.
    return joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
