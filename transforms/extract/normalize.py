"""The step and the tables of the normalize job."""

from dataclasses import dataclass, replace

import apache_beam as beam
import pyarrow as pa

from ...models.concepts import MAX_CHARACTERS
from ..io.tables import NUMBER, STRING, rejects
from .batches import Batch
from .job_models import code_fingerprints
from .vocabulary_choice import VocabularyChoice

CONCEPTS = pa.schema(
    dict.fromkeys(("id", "text", "concept_id", "concept_name", "cui"), STRING)
    | {"score": NUMBER, "expression": STRING, "region": STRING}
)
NORMALIZE_TABLES = {"concepts": CONCEPTS, "rejects": rejects("id")}


@dataclass(frozen=True)
class Normalize:
    """Batch in; out, the same with its rows of `concepts`."""

    vocabulary: VocabularyChoice
    method: str

    def settings(self) -> dict[str, str]:
        """Fingerprints of all that decides the rows, besides the input."""
        return {"vocabulary": self.vocabulary.fingerprint, "method": self.method, "code": code_fingerprints()["code"]}

    def transform(self) -> beam.PTransform:
        return "Normalize" >> beam.Map(self).with_output_types(Batch)

    def __call__(self, batch: Batch) -> Batch:
        too_long = f"text longer than {MAX_CHARACTERS} characters, which is no term or phrase"
        texts = batch.documents["text"].to_pylist()
        batch = batch.rejecting([too_long if len(text) > MAX_CHARACTERS else None for text in texts])
        return batch.apply("normalize", self._code)

    def _code(self, batch: Batch) -> Batch:
        ids, texts = batch.documents["id"], batch.documents["text"]
        codings = self.vocabulary.load().normalize(texts.to_pylist(), self.method)
        concepts = [(c.id, c.name, c.cui) if (c := coding.concept) else (None, None, None) for coding in codings]
        others = [(coding.score, coding.expression or None, coding.region) for coding in codings]
        columns = [ids, texts, *zip(*concepts), *zip(*others)]
        return replace(batch, tables={"concepts": pa.table(dict(zip(CONCEPTS.names, columns)), CONCEPTS)})
