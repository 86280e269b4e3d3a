"""Which run `--previous` means. In a folder of runs, that is the end of the chain, and not the newest folder.

Each run lists all that it descends from, so the chain holds when folders are renamed or old ones are deleted.
"""

from dataclasses import dataclass, field
from typing import Self

from ...models.errors import SitusError
from ...transforms.io import files
from ...transforms.io.destination import ATTEMPT, is_being_replaced
from ...transforms.io.manifest import MANIFEST
from ...transforms.io.runs import PART_PATTERN, Run
from ..options import JobOptions
from .attempts import Attempt, read_attempts
from .output import locked


@dataclass(frozen=True, kw_only=True)
class History:
    output: str
    runs: list[Run] = field(default_factory=list)
    """The run that was named, or all those of this job in the folder that was named."""
    attempt: Attempt | None = None
    """This job's own, if it writes into that folder."""
    earlier_attempts: list[Attempt] = field(default_factory=list)

    @classmethod
    def read(cls, options: JobOptions, job: str, *, dry_run: bool = False) -> Self:
        """A night that appends is marked as started at once, so that however it fails, the next one knows."""
        output = files.absolute(options.output)
        if not options.previous:
            if options.append:
                raise SitusError("--append adds to an earlier run. Name that run with --previous.")
            return cls(output=output)
        if is_being_replaced(output):
            with locked(output):
                pass
        folder = files.absolute(options.previous)
        if files.exists(files.join(folder, MANIFEST)) or files.inside(folder, f"texts/{PART_PATTERN}"):
            return cls(output=output, runs=[Run.open(folder, [job])])

        is_inside = files.parent_of(output) == folder
        attempt = Attempt.of(output, job) if is_inside and not dry_run else None
        is_finished = files.exists(files.join(output, MANIFEST))
        if attempt and options.append and not is_finished:
            attempt.write()
        # The attempts come first, so that a job that finishes meanwhile is seen as one or the other.
        attempts = [each for each in read_attempts(folder, job) if each.folder != output]
        found = (Run.open(files.parent_of(file.path)) for file in files.inside(folder, f"*/{MANIFEST}"))
        runs = [run for run in found if run.manifest.job == job]
        # A mistyped path must not pass for a first night: appending to nothing would drop every earlier document.
        if options.append and not runs and not is_inside:
            raise SitusError(f"--previous {options.previous} holds no finished run to append to. Check the path.")
        earlier = [each for each in attempts if not attempt or is_finished or each.started <= attempt.started]
        history = cls(output=output, runs=runs, attempt=attempt, earlier_attempts=earlier)
        if attempt and options.append and options.overwrite and is_finished and not history._redone():
            # In one folder, the next night cannot be told from a retry with mended files, so it is not refused.
            if files.exists(files.join(output, ATTEMPT)):
                print(f"The append of {attempt.started[:16]} UTC failed. Unless this is its retry, append it again.")
            attempt.write()
        return history

    @property
    def ends(self) -> list[Run]:
        """The runs that no other descends from, the one with the longest history first."""
        ancestors = {id_ for run in self.runs for id_ in self._ancestors(run)}
        ends = (run for run in self.runs if run.id not in ancestors)
        return sorted(ends, key=lambda run: (len(self._ancestors(run)), run.manifest.rows["texts"]), reverse=True)

    @property
    def base(self) -> Run | None:
        return next(iter(self.ends), None)

    def lineage(self) -> list[str]:
        """The ids of what the new run descends from. One that is redone cannot descend from later nights."""
        redone = self._redone()
        runs = [redone] if redone else self.runs
        ids = {id_ for run in runs for id_ in (run.id, *self._ancestors(run))}
        return sorted(ids if redone else ids | {attempt.id for attempt in self.earlier_attempts})

    def check_append(self, inputs: str) -> None:
        """Refuse to append where the result would lack a night. `inputs` is the fingerprint of tonight's files."""
        if self._redone():
            raise SitusError(
                f"{self.ends[0].folder} was built on {self.output}, and would not get its changes. Append them as a "
                "new night, or redo each night from this one on, naming the night before it with --previous."
            )
        if len(ends := self.ends) > 1:
            listed = " and ".join(f"{run.folder} ({run.manifest.rows['texts']:,} documents)" for run in ends)
            raise SitusError(
                f"{listed} do not descend from one another, so appending to one would drop another's documents. "
                "Move all but one out of that folder, or name the one to append to with --previous."
            )
        made_good = {id_ for run in self.runs for id_ in self._ancestors(run)}
        read_since = {inputs, *(run.manifest.inputs_fingerprint for run in self.runs)}
        for attempt in self.earlier_attempts:
            if attempt.id not in made_good and attempt.inputs not in read_since:
                raise SitusError(
                    f"{attempt.folder} failed or is still running, and its documents would be missing. Let it finish "
                    "or run it again, or delete that folder to go on without them. Then run this again."
                )

    def _redone(self) -> Run | None:
        """The run in the output folder, if a later one descends from it."""
        ends = self.ends
        return next((run for run in self.runs if run.folder == self.output and run not in ends), None)

    def _ancestors(self, run: Run) -> list[str]:
        if run.manifest.lineage or not (previous := run.manifest.previous):
            return run.manifest.lineage
        # A run of the first release names only the folder before it, which may since have been written again.
        name, started = files.name_of(previous.folder), run.manifest.started
        return [each.id for each in self.runs if files.name_of(each.folder) == name and each.manifest.started < started]
