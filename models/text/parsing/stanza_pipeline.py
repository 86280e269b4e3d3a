"""Parse through `stanza.Pipeline`, which runs any Stanza model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stanza

from ...errors import SitusError
from .parse import Parse
from .sentences import Words


class StanzaPipeline:
    """Words in, parses out, on a GPU if there is one. Offsets stay with Situs: Stanza would invent its own."""

    def __init__(self, folder: Path, package: str = "default") -> None:
        try:
            self.stanza: Any = stanza.Pipeline(
                "en",
                dir=str(folder),
                package=package,
                processors="tokenize,pos,lemma,depparse",
                tokenize_pretokenized=True,
                depparse_resolve_head_constraints=False,
                download_method=None,  # pyright: ignore[reportArgumentType]
                logging_level="CRITICAL",
            )
        except Exception as error:  # Stanza and torch raise a dozen kinds for a missing or damaged file.
            raise SitusError(
                f"Stanza cannot load English pos, lemma and depparse models from {folder} ({type(error).__name__}). "
                "Download them again, or leave out --parser."
            ) from error

    def __call__(self, sentences: Sequence[Words]) -> list[Parse]:
        document = self.stanza([list(words) for words in sentences])
        return [
            Parse.of(
                lemmas=tuple((word.lemma or word.text).lower().replace(" ", "") for word in sentence.words),
                upos=tuple(word.upos for word in sentence.words),
                xpos=tuple(word.xpos for word in sentence.words),
                heads=tuple(word.head - 1 for word in sentence.words),
                relations=tuple(word.deprel for word in sentence.words),
            )
            for sentence in document.sentences
        ]
