"""The commands that write a run as spreadsheets, or in a health data standard."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ...models.errors import SitusError
from ..options import DATE_FORMAT_HELP, ExportOptions, UsesBeam, option, required, switch

if TYPE_CHECKING:
    from ...transforms.exports.codes import Crosswalk
    from ...transforms.exports.fhir import Resources
    from ...transforms.io.runs import Run

_RECORD_NUMBER = re.compile(r"(?i)mrn|record|number")
_USUAL_COLUMNS = ("patient_id", "person_id", "subject_id", "patient")


@dataclass(kw_only=True)
class Facts(UsesBeam):
    """Write a run of notes as spreadsheets, with a row for each case and a column for each variable."""

    run: str = required("DIR", "a folder that `situs notes` wrote")

    def execute(self) -> None:
        from ...models.events import load_procedures
        from ...transforms.exports.case_sheets import CaseSheets
        from ..launch.exports import export, open_locally

        run = open_locally(self, self.run, ["notes"])
        run.require_facts()
        sheets = CaseSheets(run, load_procedures(run.manifest.procedure_files))
        export("export facts", self, run, {}, sheets.files, sheets.write)


@dataclass(kw_only=True)
class Omop(ExportOptions):
    """Write a run as OMOP CDM 5.4 NOTE_NLP rows, in a CSV file that loads into that table."""

    concept: str | None = option("FILE", "your CONCEPT table (default: every concept id is 0)")
    concept_relationship: str | None = option("FILE", "your CONCEPT_RELATIONSHIP table, to reach standard concepts")
    note_id_column: str | None = option(
        "NAME", "a column from --keep that holds NOTE.note_id (default: the document's id)"
    )
    first_note_id: int | None = option("N", "number the documents from N, if their ids are not integers", type=int)
    first_id: int = option("N", "the first note_nlp_id (default: 1)", 1, type=int)
    bigint: bool = switch("allow 64-bit ids, if your table has bigint columns")

    def execute(self) -> None:
        from ...transforms.exports.concept_table import ConceptTable
        from ...transforms.exports.documents import require_kept
        from ...transforms.exports.omop import NoteNlp
        from ...transforms.io import files
        from ..launch.exports import Chunks, describe_table, export, open_run

        if self.concept_relationship and not self.concept:
            raise SitusError("--concept-relationship needs --concept too.")
        if self.note_id_column and self.first_note_id is not None:
            raise SitusError("--first-note-id numbers the documents, and --note-id-column has their numbers. Give one.")
        source, crosswalk = open_run(self)
        column = self.note_id_column or source.job.id_column
        if column != source.job.id_column:
            require_kept(source, column, "--note-id-column")
        table = NoteNlp(source, crosswalk, column, self.first_id, 64 if self.bigint else 32, self.first_note_id)
        numbers = table.number()
        concept, relationship = (path and files.absolute(path) for path in (self.concept, self.concept_relationship))

        def write() -> Chunks:
            concepts = ConceptTable()
            if concept:
                concepts = ConceptTable.read(concept, relationship, codes := table.codes())
                known, standard = len(concepts.sources), len(concepts.standards)
                print(
                    f"CONCEPT has {known:,} of the run's {len(codes):,} codes; {standard:,} lead to a standard concept."
                )
            return table.write(numbers, concepts)

        options = {"note_id_column": column, "first_id": self.first_id, "vocabulary": crosswalk.fingerprint}
        options["first_note_id"] = self.first_note_id
        options["tables"] = [describe_table(path) for path in (concept, relationship) if path]
        export("export omop", self, source, options, table.files, write)


@dataclass(kw_only=True)
class Fhir(ExportOptions):
    """Write a run as FHIR R4 NDJSON: Procedures and their findings, or Conditions with their body sites."""

    patient_column: str | None = option(
        "NAME", f"the column from --keep that identifies patients (default: {', '.join(_USUAL_COLUMNS)})"
    )
    patient_system: str | None = option(
        "URI", "write those values as identifiers of this system, and not as Patient ids"
    )
    date_column: str | None = option("NAME", "a column from --keep that holds each document's date")
    date_format: str | None = option("FORMAT", DATE_FORMAT_HELP)

    since: str | None = option("DIR", "a run that you have loaded: write only what has changed, and what to delete")

    def execute(self) -> None:
        from ...transforms.exports.fhir import DELETED
        from ...transforms.io.runs import Run
        from ..launch.exports import export, open_run

        if self.patient_system and not re.fullmatch(r"[a-z]+:\S+", self.patient_system):
            raise SitusError("--patient-system must be a URI, such as https://hospital.example/mrn.")
        source, crosswalk = open_run(self)
        resources = self._resources(source, crosswalk)
        earlier = self._resources(Run.open(self.since, [source.job.name]), crosswalk) if self.since else None
        options = {
            "patient_column": resources.patient_column,
            "patient_system": self.patient_system,
            "date_column": self.date_column,
            "date_format": self.date_format,
            "vocabulary": crosswalk.fingerprint,
            "since": earlier and earlier.run.id,
        }
        files = [*resources.files, DELETED] if earlier else resources.files
        export("export fhir", self, source, options, files, lambda: resources.write(earlier))
        for reason, count in resources.left_out.items():
            print(f"left out: {count:,} {reason}")
        if not self.date_column:
            print("The resources have no dates. To add them, name a kept column with --date-column.")
        if not self.patient_system and _RECORD_NUMBER.search(resources.patient_column):
            print(
                f"{resources.patient_column} was taken to hold your server's Patient ids. "
                "If it holds record numbers, add --patient-system, or the resources may point to other patients."
            )

    def _resources(self, run: "Run", crosswalk: "Crosswalk") -> "Resources":
        from ...models.events import load_procedures
        from ...transforms.exports.documents import date_format_of, require_kept

        kept = {name.lower(): name for name in run.manifest.kept}
        patient = self.patient_column or next((kept[name] for name in _USUAL_COLUMNS if name in kept), None)
        resources = run.job.fhir_resources()(
            run,
            crosswalk,
            load_procedures(run.manifest.procedure_files),
            patient_column=require_kept(run, patient, "--patient-column"),
            patient_system=self.patient_system,
            date_column=self.date_column and require_kept(run, self.date_column, "--date-column"),
        )
        if not self.date_column:
            return resources
        return replace(resources, date_format=date_format_of(run, self.date_column, self.date_format))
