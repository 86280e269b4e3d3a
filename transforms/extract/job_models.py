"""What an extraction job must say of its models, so that the shared steps can run it."""

import json
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

import pyarrow as pa

from ...models import extraction
from ...models.extraction import Document, Extractor
from ...models.fingerprints import fingerprint, folder_fingerprint
from ...models.learning.storage import StoredModel
from .choices import ModelChoice, ParserChoice
from .columns import Rows

Labels = dict[tuple[Any, ...], str]


class Models(ABC):
    """Each job has its own kind."""

    id_column: ClassVar[str]
    documents_table: ClassVar[str]
    schemas: ClassVar[Mapping[str, pa.Schema]]
    labels_table: ClassVar[str]
    model: ModelChoice
    parser: ParserChoice

    @abstractmethod
    def fingerprints(self) -> dict[str, str]:
        """Of everything besides the parser and the code that decides the rows."""

    @abstractmethod
    def decode(self, stored: StoredModel) -> Extractor[Any, Any]: ...

    @abstractmethod
    def tabulate(self, rows: Rows, documents: Sequence[Document], results: Sequence[Any]) -> dict[str, dict[str, Any]]:
        """The columns of the job's own tables."""

    @staticmethod
    @abstractmethod
    def labels(table: pa.Table) -> Labels:
        """What `labels_table` says of each span, for comparing two runs."""

    def describe(self) -> dict[str, Any]:
        """What the manifest must hold for later commands to read the run."""
        return {}

    def procedure_of(self, column: str | None) -> str | None:
        return None

    @cached_property
    def key(self) -> str:
        return fingerprint(self.parser.fingerprint, json.dumps(self.fingerprints()))

    def extractor(self, stored: StoredModel) -> Extractor[Any, Any]:
        """Decoded once a process: a runner may fetch the side input for every bundle, and on several threads."""
        with _DECODING:
            if self.key not in _DECODED:
                _DECODED[self.key] = self.decode(stored)
                if len(_DECODED) > 4:
                    _DECODED.popitem(last=False)
            return _DECODED[self.key]

    def settings(self) -> dict[str, str]:
        """Two runs with the same settings give a document the same rows."""
        return {"parser": self.parser.fingerprint, **self.fingerprints(), **code_fingerprints()}


_DECODED: OrderedDict[str, Extractor[Any, Any]] = OrderedDict()
_DECODING = Lock()


@lru_cache(1)
def code_fingerprints() -> dict[str, str]:
    """The version number would miss a patched install, and would redo everything for a change to the help text."""
    models, transforms = Path(extraction.__file__).parent, Path(__file__).parents[1]
    code = folder_fingerprint(models, salt=folder_fingerprint(transforms, "**/*.py"))
    return {"parsing_code": folder_fingerprint(models / "text/parsing", "*.py"), "code": code}
