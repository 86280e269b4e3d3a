"""The commands that run a Beam pipeline."""

from dataclasses import dataclass
from typing import Literal

from ..options import (
    PROCEDURES_HELP,
    RUN_HELP,
    VOCABULARY_HELP,
    ExtractionOptions,
    JobOptions,
    RunsPipeline,
    option,
    required,
)
from .vocab import METHODS


@dataclass(kw_only=True)
class Notes(ExtractionOptions):
    """Place each event of an operative note in the steps of its operation."""

    surgeon_column: str | None = option("NAME", "default: surgeon_id")
    procedure: str = option("NAME", "for notes with no procedure column (default: recognize it)", "auto")
    procedures: str | None = option("DIR", PROCEDURES_HELP)

    def execute(self) -> None:
        from ...transforms.extract.notes import NoteModels
        from ..launch.jobs import Job, run_job
        from ..launch.runners import Runner

        runner = Runner.of(self)
        models = NoteModels.read(self.models, self.procedures, self.parser, self.procedure)
        run_job(Job.extraction("notes", models), self, runner, surgeon_column=self.surgeon_column)


@dataclass(kw_only=True)
class Questions(ExtractionOptions):
    """Find and code the complaints and body sites of health questions."""

    mentions: str | None = option("FILE", "another tool's spans: question_id, start, end, kind")
    vocabulary: str | None = option("DIR", VOCABULARY_HELP)

    def execute(self) -> None:
        from ...transforms.extract.questions import QuestionModels
        from ..launch.jobs import Job, run_job
        from ..launch.runners import Runner

        runner = Runner.of(self)
        models = QuestionModels.read(self.models, self.vocabulary, self.parser)
        run_job(Job.extraction("questions", models), self, runner)


@dataclass(kw_only=True)
class Normalize(JobOptions):
    """Code a table of terms or phrases.

    Each gets a concept where one says it all, and a composed expression.
    """

    vocabulary: str | None = option("DIR", VOCABULARY_HELP)
    method: str = option(None, "the others are those of Roberts et al., for comparison", "default", choices=METHODS)

    def execute(self) -> None:
        from ...transforms.extract.normalize import NORMALIZE_TABLES, Normalize
        from ...transforms.extract.vocabulary_choice import VocabularyChoice
        from ..launch.jobs import Job, run_job
        from ..launch.runners import Runner

        runner = Runner.of(self)
        step = Normalize(VocabularyChoice.of(self.vocabulary), self.method)
        run_job(Job("normalize", "id", NORMALIZE_TABLES, step.settings(), step.transform), self, runner)


@dataclass(kw_only=True)
class Analyze(RunsPipeline):
    """Compare surgeons and notes, cluster near-duplicates, and write a report."""

    run: str = required("DIR", RUN_HELP)
    date_column: str | None = option("NAME", "one that the run kept (default: the first date)")
    period: Literal["month", "quarter", "year"] = option(None, "of trends (default: quarter)", "quarter")

    def execute(self) -> None:
        from ..analyze import run_analysis

        run_analysis(self)
