"""Each job that turns documents into rows, declared once. All other code asks the declaration what a job has."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from .analysis.schemas import NOTE_ANALYSIS, QUESTION_ANALYSIS
from .io.tables import BODY_PARTS, NORMALIZE_TABLES, NOTE_TABLES, QUESTION_TABLES

PartReader = Callable[[str], pa.Table]
"""Gives another table's rows for the same documents."""


def _late(name: str) -> Callable[[], Any]:
    """Imports "module:name" when it is called, so that a command loads only what it runs."""
    return partial(resolve_name, f"situs.{name}")


class FixedTable(NamedTuple):
    """A table that is the same whatever the documents, and is written once a run."""

    schema: pa.Schema
    builder: Callable[[], Callable[[], pa.Table]]


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    id_column: str
    tables: Mapping[str, pa.Schema]
    fixed_tables: Mapping[str, FixedTable] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class ExtractionJob(Job):
    """A job that parses its documents, and whose runs can be reused, analyzed, labelled and exported.

    The table that is named after the job has a row for each document, with the columns of `--keep`.
    """

    model: Literal["events", "relations"]
    """The kind of model that it runs, and so of the labels that correct it."""
    labels_table: str
    """Where that model's decisions are."""
    analysis_tables: Mapping[str, pa.Schema]
    has_trends: bool
    analysis: Callable[[], Any]
    report: Callable[[], Any]
    omop_terms: Callable[[], Any]
    fhir_resources: Callable[[], Any]
    backfill: Mapping[tuple[str, str], Callable[[pa.Table, PartReader], Any]] = field(default_factory=dict)
    """By table and column, its values for the rows of a run that is older than the column. Otherwise they are null."""


def _status_by_flags(mentions: pa.Table, _: PartReader) -> pa.Array:
    """Runs with no status told nothing of the past."""
    import pyarrow.compute as pc

    is_site, is_other = pc.equal(mentions["kind"], "anatomy"), pc.equal(mentions["experiencer"], "other")
    conditions = pc.make_struct(is_site, mentions["negated"], mentions["hypothetical"], is_other)
    return pc.case_when(conditions, pa.scalar(None, pa.string()), "denied", "hypothetical", "other", "current")


def _status_of_mention(phrases: pa.Table, read: PartReader) -> pa.ChunkedArray:
    import pyarrow.compute as pc

    mentions = read("mentions")
    return mentions["status"].take(pc.index_in(phrases["mention_id"], mentions["mention_id"]))


NOTES = ExtractionJob(
    name="notes",
    id_column="note_id",
    tables=NOTE_TABLES,
    model="events",
    labels_table="events",
    analysis_tables=NOTE_ANALYSIS,
    has_trends=True,
    analysis=_late("transforms.analysis.analyze:AnalyzeNotes"),
    report=_late("review.pages:notes_report"),
    omop_terms=_late("transforms.exports.terms:NOTE_TERMS"),
    fhir_resources=_late("transforms.exports.fhir:NoteResources"),
)

QUESTIONS = ExtractionJob(
    name="questions",
    id_column="question_id",
    tables=QUESTION_TABLES,
    fixed_tables={"body_parts": FixedTable(BODY_PARTS, _late("transforms.extract.sites:body_parts"))},
    model="relations",
    labels_table="mentions",
    analysis_tables=QUESTION_ANALYSIS,
    has_trends=False,
    analysis=_late("transforms.analysis.analyze:AnalyzeQuestions"),
    report=_late("review.pages:questions_report"),
    omop_terms=_late("transforms.exports.terms:QUESTION_TERMS"),
    fhir_resources=_late("transforms.exports.conditions:QuestionResources"),
    backfill={("mentions", "status"): _status_by_flags, ("phrases", "status"): _status_of_mention},
)

NORMALIZE = Job(name="normalize", id_column="id", tables=NORMALIZE_TABLES)

JOBS = {job.name: job for job in (NOTES, QUESTIONS, NORMALIZE)}
EXTRACTIONS = {name: job for name, job in JOBS.items() if isinstance(job, ExtractionJob)}
