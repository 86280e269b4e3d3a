"""How batches enter and leave a Beam pipeline. The rest of this package does without Beam, which is slow to import."""

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.metrics import Metrics

from ..extract.batches import Batch
from .reading import Work
from .writing import Receipt, write_batch


class ReadBatches(beam.PTransform):
    """Nothing in, Batch out. Only the work items are shuffled, never their text."""

    def __init__(self, work: Sequence[Work]) -> None:
        super().__init__()
        self.work = work

    def expand(self, input_or_inputs: Any) -> beam.PCollection:
        items = input_or_inputs | "Work items" >> beam.Create(self.work).with_output_types(Any)
        return items | "Read" >> beam.FlatMap(_batches).with_output_types(Batch)


def _batches(work: Work) -> Iterator[Batch]:
    return work.batches()


class GatherBatches(beam.PTransform):
    """Single documents in, Batch out."""

    def __init__(self, as_batch: Callable[[Sequence[Any]], Batch]) -> None:
        super().__init__()
        self.as_batch = as_batch

    def expand(self, input_or_inputs: Any) -> beam.PCollection:
        gathered = input_or_inputs | beam.BatchElements(min_batch_size=100, max_batch_size=500)
        return gathered | "As batch" >> beam.Map(self.as_batch).with_output_types(Batch)


class WriteParts(beam.DoFn):
    """Batch in, Receipt out."""

    def __init__(self, folder: str, schemas: Mapping[str, pa.Schema]) -> None:
        super().__init__()
        self.folder, self.schemas = folder, schemas

    def process(self, batch: Batch) -> Iterator[Receipt]:
        receipt = write_batch(batch, self.folder, self.schemas)
        for key, count in receipt.counts.items():
            if key.startswith(("documents.", "rows.")):
                Metrics.counter("situs", key.replace(".", "_")).inc(count)
        yield receipt


class BatchCoder(beam.coders.Coder):
    """The steps are fused, so a batch is never really encoded, except by Beam's sampling of element sizes."""

    def encode(self, value: Batch) -> bytes:
        return pickle.dumps(value)

    def decode(self, encoded: bytes) -> Batch:
        return pickle.loads(encoded)

    def estimate_size(self, value: Batch) -> int:
        return value.documents.nbytes


beam.coders.registry.register_coder(Batch, BatchCoder)
