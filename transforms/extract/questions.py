"""The models and tables of the questions job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgspec
import pyarrow as pa

from ...models.extraction import Document, WrittenBy, checked_writer
from ...models.learning.storage import StoredModel
from ...models.phrase import Node
from ...models.spatial import Mention, Phrase, Question, Relation, SpatialExtractor
from ..jobs import QUESTIONS
from .choices import ModelChoice, ParserChoice
from .codings import coding_columns
from .columns import Rows
from .job_models import ExtractionModels, Labels
from .sites import region_of, site_columns
from .vocabulary_choice import VocabularyChoice


@dataclass(frozen=True)
class QuestionModels(ExtractionModels):
    job = QUESTIONS

    model: ModelChoice
    vocabulary: VocabularyChoice
    parser: ParserChoice
    written_by: WrittenBy = "patient"

    @classmethod
    def read(
        cls,
        models: str | Path | None = None,
        vocabulary: str | Path | None = None,
        parser: str | Path | None = None,
        written_by: WrittenBy = "patient",
    ) -> Self:
        return cls(
            model=ModelChoice.of(QUESTIONS.model, models),
            vocabulary=VocabularyChoice.of(vocabulary),
            parser=ParserChoice.of(parser),
            written_by=checked_writer(written_by),
        )

    def fingerprints(self) -> dict[str, str]:
        return super().fingerprints() | {"vocabulary": self.vocabulary.fingerprint, "written_by": self.written_by}

    def places(self) -> dict[str, str | None]:
        return super().places() | {"vocabulary": self.vocabulary.folder}

    def decode(self, stored: StoredModel) -> SpatialExtractor:
        vocabulary = self.vocabulary.load().vocabulary
        return SpatialExtractor(stored, parser=self.parser.load(), vocabulary=vocabulary, written_by=self.written_by)

    def tabulate(
        self, rows: Rows, documents: Sequence[Document], results: Sequence[Question]
    ) -> dict[str, dict[str, Any]]:
        mention_nodes, mention_contexts, phrase_nodes, phrase_contexts = [], [], [], []
        for document, question in zip(documents, results):
            contexts = [_context(document, mention) for mention in question.mentions]
            mention_nodes += (mention.node for mention in question.mentions)
            mention_contexts += contexts
            phrase_nodes += (phrase.tree for phrase in question.phrases)
            phrase_contexts += (contexts[phrase.mention] for phrase in question.phrases)
        codings = self.vocabulary.load().code_all(mention_nodes + phrase_nodes, mention_contexts + phrase_contexts)
        mention_codes, phrase_codes = codings[: len(mention_nodes)], codings[len(mention_nodes) :]

        mentions = rows.flatten([question.mentions for question in results])
        relations = rows.flatten([question.relations for question in results])
        phrases = rows.flatten([question.phrases for question in results])
        mention, relation, phrase = mentions.columns(Mention), relations.columns(Relation), phrases.columns(Phrase)
        return {
            "questions": {},
            "mentions": {
                **mention,
                **coding_columns(mention_codes),
                "mention_id": mentions.ids("m"),
                "question_id": mentions.owners,
                "sentence_id": mentions.ids("s", mention["sentence"]),
            },
            "relations": {
                **relation,
                "relation_id": relations.ids("r"),
                "question_id": relations.owners,
                "trajector_id": relations.ids("m", relation["trajector"]),
                "landmark_id": relations.ids("m", relation["landmark"]),
            },
            "phrases": {
                **phrase,
                **coding_columns(phrase_codes),
                "phrase_id": phrases.ids("p"),
                "question_id": phrases.owners,
                "mention_id": phrases.ids("m", phrase["mention"]),
                "region": list(map(region_of, phrases.records, phrase_codes)),
                "tree": list(map(_as_json, phrase["tree"])),
            },
            "sites": site_columns(rows, results, self.vocabulary.load()),
        }

    @staticmethod
    def labels(table: pa.Table) -> Labels:
        columns = (table[name].to_pylist() for name in ("question_id", "start", "end", "kind", "concept_id"))
        return {
            (id_, start, end): f"{kind} ({'coded' if concept else 'uncoded'})"
            for id_, start, end, kind, concept in zip(*columns)
        }


def _context(document: Document, mention: Mention) -> str:
    return "" if mention.sentence is None else " ".join(document.sentences[mention.sentence].words)


def _as_json(node: Node) -> str:
    return msgspec.json.format(msgspec.json.encode(node), indent=0).decode()
