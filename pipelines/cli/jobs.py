"""The commands that run a Beam pipeline."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from ..options import (
    DATE_FORMAT_HELP,
    PROCEDURES_HELP,
    RUN_HELP,
    VOCABULARY_HELP,
    ExtractionOptions,
    JobOptions,
    RunsPipeline,
    option,
    positive,
    repeated,
    required,
)
from .vocab import METHODS

if TYPE_CHECKING:
    from ...transforms.io.inputs import InputOptions


@dataclass(kw_only=True)
class Notes(ExtractionOptions):
    """Find the operation, steps and facts of operative notes."""

    surgeon_column: str | None = option("NAME", "the column of surgeons (default: surgeon_id or surgeon)")
    procedure: str = option(
        "NAME", "the procedure of notes whose procedure column names none (default: recognize it)", "auto"
    )
    procedures: str | None = option("DIR", PROCEDURES_HELP)

    def input_options(self, usual_id: str, **more: Any) -> "InputOptions":
        return super().input_options(usual_id, surgeon_column=self.surgeon_column, **more)

    def execute(self) -> None:
        from ...transforms.extract.notes import NoteModels
        from ..launch.jobs import run_job

        def read_models() -> NoteModels:
            models = NoteModels.read(self.models, self.procedures, self.parser, self.procedure)
            if absent := models.absent_procedures():
                print(f"The model learned {', '.join(absent)}, which this run has no file for. See --procedures.")
            return models

        run_job(self, NoteModels.job, read_models)


@dataclass(kw_only=True)
class Questions(ExtractionOptions):
    """Find and code the complaints and body sites of health questions."""

    mentions: str | None = option("FILE", "use another tool's spans: a table with question_id, start, end and kind")
    vocabulary: str | None = option("DIR", VOCABULARY_HELP)
    written_by: Literal["patient", "clinician"] = option(
        None, 'with clinician, "she" and "he" mean the patient, as in notes (default: patient)', "patient"
    )

    def execute(self) -> None:
        from ...transforms.extract.questions import QuestionModels
        from ..launch.jobs import run_job

        read_models = partial(QuestionModels.read, self.models, self.vocabulary, self.parser, self.written_by)
        run_job(self, QuestionModels.job, read_models)


@dataclass(kw_only=True)
class Normalize(JobOptions):
    """Code a table of terms or phrases.

    Each gets the concept that says all of it, or else a broader one, and an expression of its parts.
    """

    vocabulary: str | None = option("DIR", VOCABULARY_HELP)
    method: str = option(None, "all but the default are the baselines of Roberts et al.", "default", choices=METHODS)

    def execute(self) -> None:
        from ...transforms.extract.normalize import TermModels
        from ...transforms.extract.vocabulary_choice import VocabularyChoice
        from ..launch.jobs import run_job

        run_job(self, TermModels.job, lambda: TermModels(VocabularyChoice.of(self.vocabulary), self.method))


@dataclass(kw_only=True)
class Analyze(RunsPipeline):
    """Compare surgeons and notes, cluster near-duplicates, and write a report.

    A kept column is one that the run copied from its input with --keep.
    """

    run: str = required("DIR", RUN_HELP)
    date_column: str | None = option("NAME", "a kept column of dates (default: the date of the operation)")
    date_format: str | None = option("FORMAT", DATE_FORMAT_HELP)
    period: Literal["month", "quarter", "year"] = option(None, "the period of trends (default: quarter)", "quarter")
    outcome: list[str] = repeated("COLUMN", "a kept column of flags or numbers, to compare by instrument and by fact")
    adjust_for: list[str] = repeated("COLUMN", "a kept column, such as age, to adjust the outcomes for")
    cohort_column: str | None = option("COLUMN", "a kept column of codes, by which to group similar operations")

    def execute(self) -> None:
        from ..analyze import run_analysis

        run_analysis(self)


@dataclass(kw_only=True)
class Discover(RunsPipeline):
    """Draft procedure files for the operations in a run that have none."""

    run: str = required("DIR", "a folder that `situs notes` wrote")
    name: str | None = option("NAME", "draft one file of this name from all the notes (default: a file for each group)")
    min_notes: int | None = option(
        "N", "the fewest notes that a file is drafted from (default: 10, or 3 with --name)", type=positive
    )

    def execute(self) -> None:
        from ..discover import run_discovery

        run_discovery(self, self.run, self.name, self.min_notes)
