"""The `check` command."""

import sys
from dataclasses import dataclass
from pathlib import Path

from ...models.errors import SitusError
from ..options import ENCODING_HELP, MODELS_HELP, PROCEDURES_HELP, Command, option, positional


@dataclass(kw_only=True)
class Check(Command):
    """Print one note with its steps, its facts and what it leaves out."""

    file: str = positional("FILE", "a note as plain text or RTF (default: standard input)", "-")
    procedure: str | None = option("NAME", "read the note as this procedure (default: recognize it)")
    procedures: str | None = option("DIR", PROCEDURES_HELP)
    models: str | None = option("DIR", MODELS_HELP)
    encoding: str = option("NAME", ENCODING_HELP, "utf-8")

    def execute(self) -> None:
        from ...models.events import EventExtractor
        from ...review.check import as_text, check_note

        text, extractor = self._read(), EventExtractor(self.models, procedures=self.procedures)
        if self.procedure and self.procedure not in extractor.procedures:
            raise SitusError(f"--procedure {self.procedure} is unknown. Choose from {', '.join(extractor.procedures)}.")
        print(as_text(check_note(text, extractor, self.procedure)))

    def _read(self) -> str:
        name = "Standard input" if self.file == "-" else self.file
        if sys.stdin.isatty() if self.file == "-" else not Path(self.file).exists() or Path(self.file).is_dir():
            raise SitusError(f"{name} holds no note. Name a text file, or pipe one in: situs check note.txt")
        data = sys.stdin.buffer.read() if self.file == "-" else Path(self.file).read_bytes()
        try:
            text = data.decode(self.encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise SitusError(
                f"{name} is not text in {self.encoding}. Name its --encoding, or save it as text."
            ) from error
        if not text.strip():
            raise SitusError(f"{name} is empty. Give the text of one note.")
        if text.lstrip().startswith("{\\rtf"):
            from ...transforms.io.inputs.rtf import plain_text

            return plain_text(text)
        return text
