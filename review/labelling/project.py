"""All that one labelling page works on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock

from ...models.concepts import Normalizer
from ...models.errors import SitusError
from ...models.events import Procedure
from ...models.events.procedure import Procedures
from ...models.labels.records import Job
from .work_queue import WorkQueue


@dataclass(frozen=True, kw_only=True)
class Project:
    job: Job
    open_queue: Callable[[str | None, bool], WorkQueue]
    """For a procedure, and for whole cases or not."""
    procedures: Sequence[Procedure] = ()
    """Those on offer, the likeliest first."""
    known: Procedures = field(default_factory=dict)
    """All that a note's operation may be."""
    ids: Mapping[str | None, Mapping[str, int]] = field(default_factory=dict)
    """The ids of the run's documents, by their procedure."""
    normalizer: Normalizer | None = None
    notices: Sequence[str] = ()
    """Shown above the work."""
    _queues: dict[tuple[str | None, bool], WorkQueue] = field(default_factory=dict)
    _opening: Lock = field(default_factory=Lock)

    def queue(self, procedure: str | None, *, of_cases: bool = False) -> WorkQueue:
        """Its documents are read when it is first asked for. A note with no operation is labelled only as a case."""
        if self.job == "questions":
            exists = procedure is None and not of_cases
        else:
            exists = procedure in [each.name for each in self.procedures] or (procedure is None and of_cases)
        if not exists:
            raise SitusError("The run has nothing of that kind to label. Choose another procedure or mode.")
        with self._opening:
            if (procedure, of_cases) not in self._queues:
                self._queues[procedure, of_cases] = self.open_queue(procedure, of_cases)
            return self._queues[procedure, of_cases]

    def procedure_of(self, id_: str) -> str | None:
        for procedure, ids in self.ids.items():
            if id_ in ids:
                return procedure
        raise SitusError("That document is not in this run.")
