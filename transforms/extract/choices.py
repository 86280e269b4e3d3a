"""The models that a job was told to use, by place and fingerprint.

These are small enough to travel in the pipeline. Each worker loads the files itself, once, and checks that they are
the ones that the launcher saw.
"""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from ...models.errors import JobError
from ...models.learning.storage import STARTERS, StoredModel, Task
from ...models.text.parsing import Parser
from ...models.text.parsing.parser import STANFORD_PACKAGES
from ..io import files


def check_same(what: str, launchers: str, workers: str) -> None:
    if launchers != workers:
        raise JobError(f"The {what} differs between the launcher and a worker. Give both the same, and run again.")


@dataclass(frozen=True)
class ModelChoice:
    task: Task
    folder: str | None
    """None for the starter, which each worker has wherever Situs is installed there."""
    fingerprint: str

    @classmethod
    def of(cls, task: Task, folder: str | Path | None) -> Self:
        folder = files.absolute(folder) if folder else None
        return cls(task, folder, _read(task, folder).fingerprint)

    def load(self) -> StoredModel:
        model = _read(self.task, self.folder)
        check_same(f"{self.task} model", self.fingerprint, model.fingerprint)
        return model


def _read(task: Task, folder: str | None) -> StoredModel:
    return StoredModel.read(files.local_folder(folder) if folder else STARTERS[task], task)


@dataclass(frozen=True)
class ParserChoice:
    name: str
    fingerprint: str

    @classmethod
    def of(cls, name: str | Path | None) -> Self:
        name = str(name or "compact")
        name = name if name in ("compact", *STANFORD_PACKAGES) else files.absolute(name)
        return cls(name, _parser(name).fingerprint)

    def load(self) -> Parser:
        parser = _parser(self.name)
        check_same("parser", self.fingerprint, parser.fingerprint)
        return parser


@lru_cache(2)
def _parser(name: str) -> Parser:
    return Parser(name if files.is_local(name) else files.local_folder(name))
