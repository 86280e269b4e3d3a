"""The models and the step of the normalize job."""

from dataclasses import dataclass, replace

import pyarrow as pa

from ...models.concepts import MAX_CHARACTERS
from ..code import row_code
from ..jobs import NORMALIZE
from .batches import Batch
from .codings import coding_columns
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
        columns = {"id": ids, "text": texts, "score": [coding.score for coding in codings], **coding_columns(codings)}
        return replace(batch, tables={"concepts": pa.table(columns, schema=NORMALIZE.tables["concepts"])})
