"""The nights in a folder of runs that were started and have no result."""

from datetime import UTC, datetime
from typing import Self

import msgspec

from ...models.fingerprints import fingerprint
from ...transforms.io import files
from ...transforms.io.destination import ATTEMPT
from ...transforms.io.manifest import MANIFEST
from ...transforms.io.runs import PART_PATTERN


class Attempt(msgspec.Struct, kw_only=True):
    folder: str
    job: str
    started: str
    """When the night was first tried, so that retries keep their order."""
    inputs: str | None = None
    """The fingerprint of its files, once they have been read."""

    @classmethod
    def of(cls, folder: str, job: str) -> Self:
        """The one that the folder has, or a new one."""
        try:
            attempt = msgspec.json.decode(files.read_bytes(files.join(folder, ATTEMPT)), type=cls)
        except (OSError, msgspec.DecodeError):
            # A job that named no folder of runs has left only its parts.
            times = [file.last_updated_in_seconds for file in files.inside(folder, f"{job}/{PART_PATTERN}")]
            is_abandoned = times and not files.exists(files.join(folder, MANIFEST))
            started = datetime.fromtimestamp(min(times), UTC) if is_abandoned else datetime.now(UTC)
            return cls(folder=folder, job=job, started=started.isoformat())
        return msgspec.structs.replace(attempt, folder=folder)

    @property
    def id(self) -> str:
        return fingerprint(self.job, self.started)

    def write(self, inputs: str | None = None) -> None:
        content = msgspec.json.encode(msgspec.structs.replace(self, inputs=inputs))
        files.write_bytes(files.join(self.folder, ATTEMPT), content)


def read_attempts(folder: str, job: str) -> list[Attempt]:
    """Oldest first."""

    def holding(pattern: str) -> set[str]:
        names = (file.path.removeprefix(f"{folder}/").split("/")[0] for file in files.inside(folder, f"*/{pattern}"))
        return {files.join(folder, name) for name in names}

    unfinished = (holding(ATTEMPT) | holding(f"{job}/{PART_PATTERN}")) - holding(MANIFEST)
    attempts = (Attempt.of(each, job) for each in unfinished)
    return sorted((each for each in attempts if each.job == job), key=lambda each: each.started)
