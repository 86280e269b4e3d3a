"""What a job must say of its models, so that the shared steps can run it."""

import json
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import Any, ClassVar

import pyarrow as pa

from ...models.extraction import Document, Extractor
from ...models.learning.storage import StoredModel
from ..code import parsing_code, row_code
from ..jobs import ExtractionJob, Job
from .choices import ModelChoice, ParserChoice
from .columns import Rows

Labels = dict[tuple[Any, ...], str]


class Models(ABC):
    """All that decides a job's rows, besides its input. It is small enough to travel in the pipeline."""

    job: ClassVar[Job]

    @abstractmethod
    def fingerprints(self) -> dict[str, str]:
        """Two runs with the same fingerprints give a document the same rows."""

    def check(self, *, have_run: bool = False) -> None:  # noqa: B027
        """Load the models, so that an unusable one fails before any work. Those that `have_run` before are usable."""

    def describe(self) -> dict[str, Any]:
        """What the manifest must hold for later commands to read the run."""
        return {}

    def places(self) -> dict[str, str | None]:
        """The options that later commands follow, as paths that hold in any working folder."""
        return {}


class ExtractionModels(Models):
    job: ClassVar[ExtractionJob]  # pyright: ignore[reportIncompatibleVariableOverride]
    model: ModelChoice
    parser: ParserChoice

    def fingerprints(self) -> dict[str, str]:
        code = {"parsing_code": parsing_code(), "code": row_code()}
        return {"parser": self.parser.fingerprint, self.job.model: self.model.fingerprint, **code}

    def places(self) -> dict[str, str | None]:
        return {"parser": None if self.parser.name == "compact" else self.parser.name}

    def check(self, *, have_run: bool = False) -> None:
        if not have_run:
            self.extractor(self.model.load())
        if self.parser.name != "compact":
            self.parser.load().load()  # It needs Stanza, which may not be installed here.

    @abstractmethod
    def decode(self, stored: StoredModel) -> Extractor[Any, Any]: ...

    @abstractmethod
    def tabulate(self, rows: Rows, documents: Sequence[Document], results: Sequence[Any]) -> dict[str, dict[str, Any]]:
        """The columns of the job's own tables."""

    @staticmethod
    @abstractmethod
    def labels(table: pa.Table) -> Labels:
        """What the job's `labels_table` says of each span, for comparing two runs."""

    def procedure_of(self, column: str | None) -> str | None:
        return None

    @cached_property
    def key(self) -> str:
        return json.dumps(self.fingerprints())

    def extractor(self, stored: StoredModel) -> Extractor[Any, Any]:
        """Decoded once a process: a runner may fetch the side input for every bundle, and on several threads."""
        with _DECODING:
            if self.key not in _DECODED:
                _DECODED[self.key] = self.decode(stored)
                if len(_DECODED) > 4:
                    _DECODED.popitem(last=False)
            return _DECODED[self.key]


_DECODED: OrderedDict[str, Extractor[Any, Any]] = OrderedDict()
_DECODING = Lock()
