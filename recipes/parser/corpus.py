"""The corpus files that pass between the steps of the recipe.

A corpus is gzipped JSON lines, one sentence a line: `words`, `spaces` (what follows each word: nothing, a space, or a
blank line) and, where known, `lemma`, `upos`, `xpos`, `head` and `rel`.
"""

import gzip
import json
from pathlib import Path
from typing import Any

Sentence = dict[str, list[Any]]

PARAGRAPH = "\n\n"
_COLUMNS = ("words", "spaces", "lemma", "upos", "xpos", "head", "rel")


def load(folder: Path, name: str) -> list[Sentence]:
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def save(sentences: list[Sentence], folder: Path, name: str) -> None:
    with gzip.open(folder / f"{name}.jsonl.gz", "wt", encoding="utf-8", compresslevel=5) as file:
        for sentence in sentences:
            file.write(json.dumps(sentence, ensure_ascii=False, separators=(",", ":")) + "\n")


def column(sentences: list[Sentence], key: str) -> list[Any]:
    """One field of every word, in order."""
    return [value for sentence in sentences for value in sentence[key]]


def word_count(sentences: list[Sentence]) -> int:
    return sum(len(sentence["words"]) for sentence in sentences)


def text_of(sentences: list[Sentence]) -> str:
    return "".join(word + space for word, space in zip(column(sentences, "words"), column(sentences, "spaces")))


def read_ewt(checkout: Path, split: str) -> list[Sentence]:
    return _read_conllu(checkout / f"en_ewt-ud-{split}.conllu")


def read_gentle_medical(checkout: Path) -> list[Sentence]:
    return _read_conllu(checkout / "en_gentle-ud-test.conllu", "GENTLE_medical")


def _read_conllu(path: Path, id_prefix: str = "") -> list[Sentence]:
    sentences: list[Sentence] = []
    for block in path.read_text("utf-8").strip().split("\n\n"):
        if f"# sent_id = {id_prefix}" not in block:
            continue
        if sentences and ("# newpar" in block or "# newdoc" in block):
            sentences[-1]["spaces"][-1] = PARAGRAPH
        sentences.append(_read_block(block))
    sentences[-1]["spaces"][-1] = PARAGRAPH
    return sentences


def _read_block(block: str) -> Sentence:
    """Multiword tokens become adjacent words, and empty nodes are left out."""
    sentence: Sentence = {key: [] for key in _COLUMNS}
    token_end, token_space = 0, " "
    for line in block.split("\n"):
        if line.startswith("#"):
            continue
        number, word, lemma, upos, xpos, _, head, relation, _, remarks = line.split("\t")
        if "." in number:
            continue
        space = "" if "SpaceAfter=No" in remarks else " "
        if "-" in number:
            token_end, token_space = int(number.split("-")[1]), space
            continue
        if int(number) <= token_end:
            space = token_space if int(number) == token_end else ""
        for key, value in zip(_COLUMNS, (word, space, lemma, upos, xpos, int(head), relation)):
            sentence[key].append(value)
    return sentence
