"""manifest.json, which says what a result folder holds. It is written last, and so marks the folder as finished."""

import json
import platform
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any, Self

import msgspec

from ...models.errors import SitusError
from ...models.fingerprints import fingerprint
from .files import join, read_bytes, write_bytes

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
ANALYSIS, REPORT = "analyze", "report.html"
_LIBRARIES = ("situs", "apache-beam", "stanza", "scikit-learn", "pyarrow")


class Changes(msgspec.Struct, kw_only=True):
    """How a run's documents differ from those of `--previous`."""

    folder: str
    added: int
    changed: int
    removed: int
    unchanged: int
    redone_for: list[str]
    """The models that differ."""


class RunReference(msgspec.Struct, kw_only=True):
    folder: str
    job: str = ""
    key: str
    started: str


class Manifest(msgspec.Struct, kw_only=True):
    """A field that is added needs a default, which the manifests of earlier releases then take."""

    format: str = "situs"
    format_version: int = FORMAT_VERSION
    job: str
    key: str = ""
    """Two results with the same key have the same inputs, options, models and code."""
    started: str = ""
    versions: dict[str, str] = {}
    options: dict[str, Any] = {}
    rows: dict[str, int]
    """By table, or by the file of an export."""
    files: dict[str, str] = {}
    """The digest of each, by its path in the folder."""

    # Of a job that reads documents:
    inputs: list[dict[str, Any]] = []
    skipped_files: list[str] = []
    models: dict[str, str] = {}
    columns: dict[str, str] = {}
    kept: list[str] = []
    procedure_files: dict[str, str] = {}
    previous: Changes | None = None
    lineage: list[str] = []
    """The ids of the runs that it descends from, and of the failed nights that it makes good."""
    documents: dict[str, int] = {}
    rejects: dict[str, int] = {}
    text: dict[str, int] = {}
    sentences: dict[str, int] = {}
    shifts: dict[str, int] = {}
    cpu_seconds: dict[str, float] = {}
    parts: dict[str, int] = {}
    """With the bytes of the documents in each."""

    # Of an analysis or an export:
    run: RunReference | None = None
    dates: dict[str, Any] | None = None
    notes: dict[str, int] = {}

    @classmethod
    def start(cls, job: str, key: str, **known: Any) -> Self:
        versions = {"python": platform.python_version()}
        for name in _LIBRARIES:
            with suppress(PackageNotFoundError):
                versions[name] = version(name)
        return cls(job=job, key=key, started=datetime.now(UTC).isoformat(), versions=versions, rows={}, **known)

    @classmethod
    def read(cls, folder: str) -> Self:
        path = join(folder, MANIFEST)
        try:
            content = json.loads(read_bytes(path))
            if (found := content["format_version"]) != FORMAT_VERSION:
                raise SitusError(
                    f"{folder} has format version {found}, and this Situs reads {FORMAT_VERSION}. Upgrade it."
                )
            return msgspec.convert(content, cls)
        except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
            raise SitusError(f"{path} was not written by Situs, or is damaged. Name another folder.") from error

    @property
    def id(self) -> str:
        """Tells this result from every other, wherever its folder is moved."""
        return fingerprint(self.key, self.started)

    @property
    def inputs_fingerprint(self) -> str:
        return fingerprint(json.dumps(self.inputs))

    @property
    def loose_files(self) -> list[str]:
        """Those that are in no table. The first release did not list them."""
        unlisted = [REPORT] if self.job == ANALYSIS else self.rows if self.job.startswith("export") else []
        return [name for name in self.files or unlisted if "/" not in name]

    def replace(self, **fields: Any) -> Self:
        return msgspec.structs.replace(self, **fields)

    def write(self, folder: str) -> None:
        content = json.dumps(msgspec.to_builtins(self), indent=1) + "\n"
        write_bytes(join(folder, MANIFEST), content.encode())
