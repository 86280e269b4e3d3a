"""The models and the step of the normalize job."""

from dataclasses import dataclass, replace

import pyarrow as pa

from ...models.concepts import MAX_CHARACTERS
from ..code import row_code
from ..jobs import NORMALIZE
from .batches import Batch
from .job_models import Models
from .vocabulary_choice import VocabularyChoice


@dataclass(frozen=True)
class TermModels(Models):
    job = NORMALIZE

    vocabulary: VocabularyChoice
    method: str

    def fingerprints(self) -> dict[str, str]:
        return {"vocabulary": self.vocabulary.fingerprint, "method": self.method, "code": row_code()}

    def normalize(self, batch: Batch) -> Batch:
        """Batch in; out, the same with its rows of `concepts`."""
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
        return replace(batch, tables={"concepts": pa.table(columns, schema=NORMALIZE.tables["concepts"])})
