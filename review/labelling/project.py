"""All that one labelling page works on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock

from ...models.concepts import Normalizer
from ...models.errors import SitusError
from ...models.events import Procedure
from ...models.labels.records import Job
from .work_queue import WorkQueue


@dataclass(frozen=True, kw_only=True)
class Project:
    job: Job
    open_queue: Callable[[str | None], WorkQueue]
    procedures: Sequence[Procedure] = ()
    """Those on offer, the likeliest first."""
    ids: Mapping[str | None, Mapping[str, int]] = field(default_factory=dict)
    """The ids of the run's documents, by their procedure."""
    normalizer: Normalizer | None = None
    notices: Sequence[str] = ()
    """Shown above the work."""
    _queues: dict[str | None, WorkQueue] = field(default_factory=dict)
    _opening: Lock = field(default_factory=Lock)

    def queue(self, procedure: str | None) -> WorkQueue:
        """Its documents are read when it is first asked for."""
        if procedure not in ([each.name for each in self.procedures] or [None]):
            raise SitusError("The run has no notes of that procedure. Choose another.")
        with self._opening:
            if procedure not in self._queues:
                self._queues[procedure] = self.open_queue(procedure)
            return self._queues[procedure]

    def procedure_of(self, id_: str) -> str | None:
        for procedure, ids in self.ids.items():
            if id_ in ids:
                return procedure
        raise SitusError("That document is not in this run.")
