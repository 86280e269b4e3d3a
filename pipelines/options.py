"""A command is a dataclass whose fields are its options. These are the ones that several commands share."""

from argparse import ArgumentTypeError
from dataclasses import MISSING, asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ..models.errors import SitusError

if TYPE_CHECKING:
    from ..transforms.io.inputs import InputOptions


def option(metavar: str | None, help: str, default: Any = None, **settings: Any) -> Any:
    """A field that the command line fills. `settings` are those of argparse's `add_argument`."""
    metadata = {"metavar": metavar, "help": help, **settings}
    if isinstance(default, list):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def required(metavar: str, help: str, **settings: Any) -> Any:
    return option(metavar, help, MISSING, required=True, **settings)


def positional(metavar: str, help: str, default: str) -> Any:
    """`situs check note.txt`"""
    return option(metavar, help, default, nargs="?")


def repeated(metavar: str, help: str, **settings: Any) -> Any:
    """`--extra A --extra B`"""
    return option(metavar, f"{help}; may be repeated", [], action="append", **settings)


def several(metavar: str | None, help: str, **settings: Any) -> Any:
    """`--keep A B`"""
    return option(metavar, help, [], action="extend", nargs="+", **settings)


def switch(help: str) -> Any:
    return field(default=False, metadata={"help": help, "action": "store_true"})


def local_path(text: str) -> Path:
    """`Path` alone would take gs://bucket/model for a folder called "gs:", and the result would be left there."""
    if "://" in text:
        raise SitusError(f"This command cannot write to {text}. Name a local path, and copy the result there.")
    return Path(text)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise ArgumentTypeError("must be between 0 and 1")
    return float(text)


DATE_FORMAT_HELP = "the format of the dates, such as DD/MM/YYYY, if they do not show which number is the day"
RUN_HELP = "a folder that `situs notes` or `situs questions` wrote"
PARSER_HELP = "parse with a Stanford package that you have downloaded, such as mimic, or a folder of Stanza models"
PROCEDURES_HELP = "a folder of your own procedure files, or one file, to use with the built-in ones"
VOCABULARY_HELP = "a folder that `situs vocab build` wrote (default: the shipped vocabulary)"
MODELS_HELP = "a folder that `situs train` wrote (default: the shipped starter models)"
ENCODING_HELP = "the encoding of text files (default: utf-8)"


@dataclass(kw_only=True)
class Command:
    """A command's docstring is its help. It imports heavy libraries only in `execute`, so that help is instant."""

    verbose: bool = switch("show the logs of Beam and other libraries")

    def execute(self) -> None:
        raise NotImplementedError

    def unused_modules(self) -> tuple[str, ...]:
        """Modules that libraries import if they can, and that this command would only have to wait for."""
        return ()


@dataclass(kw_only=True)
class ReadsInput(Command):
    input: str = required("PATH", "a file, folder or glob: Parquet, Delta, CSV, JSON, Excel, .txt or .rtf")
    id_column: str | None = option(
        "NAME", "the column of ids (default: note_id, question_id or id, or else a hash of the text)"
    )
    text_column: str | None = option("NAME", "the column of texts (default: text or note_text)")
    line_column: str | None = option("NAME", "the column of line numbers, if a document is cut into several rows")
    version_column: str | None = option(
        "NAME", "a column of numbers or dates that says which row of an id is the latest"
    )
    encoding: str = option("NAME", ENCODING_HELP, "utf-8")

    def input_options(self, usual_id: str, **more: Any) -> "InputOptions":
        """`usual_id` is the id column of this command's documents, which wins where a file has several."""
        from ..transforms.io.inputs import InputOptions

        return InputOptions(
            path=self.input,
            id_column=self.id_column,
            text_column=self.text_column,
            line_column=self.line_column,
            version_column=self.version_column,
            encoding=self.encoding,
            usual_ids=tuple(dict.fromkeys((usual_id, "id", *InputOptions.usual_ids))),
            **more,
        )


@dataclass(kw_only=True)
class WritesOutput(Command):
    output: str = required("DIR", "the folder to write")
    overwrite: bool = switch("replace a finished result in that folder")


@dataclass(kw_only=True)
class UsesBeam(WritesOutput):
    beam_arguments: list[str] = field(default_factory=list)
    """The options that only Beam knows, such as --runner or --s3_endpoint_url."""

    def beam_options(self) -> tuple[str, ...]:
        return tuple(self.beam_arguments)


@dataclass(kw_only=True)
class RunsPipeline(UsesBeam):
    workers: int | None = option("N", "the number of local processes (default: more for larger inputs)", type=positive)
    runner_option: list[str] = repeated("NAME=VALUE", "a Beam option that only the runner's Java side knows")

    def beam_options(self) -> tuple[str, ...]:
        return (*self.beam_arguments, *(f"--{each}" for each in self.runner_option))


@dataclass(kw_only=True)
class JobOptions(RunsPipeline, ReadsInput):
    """For a job that turns each document into rows."""

    max_rejects: float = option(
        "SHARE", "fail if more than this share of the non-empty rows is rejected (default: 0.1)", 0.1, type=share
    )
    # Only some jobs make options of these.
    previous: str | None = None
    append: bool = False
    mentions: str | None = None

    def unused_modules(self) -> tuple[str, ...]:
        # Arrow and Beam work without these. A cluster's runner may not.
        return () if self.beam_options() else ("pandas", "apache_beam.io.gcp.bigquery")

    def recorded(self) -> dict[str, Any]:
        """For the manifest. Beam's options are left out, since they may hold keys to an object store."""
        public = {each.name for each in fields(self) if each.metadata} - {"runner_option", "verbose"}
        return {name: value for name, value in asdict(self).items() if name in public}


@dataclass(kw_only=True)
class ExtractionOptions(JobOptions):
    keep: list[str] = several("COLUMN", "copy these input columns to the notes or questions table")
    models: str | None = option("DIR", MODELS_HELP)
    parser: str | None = option("NAME|DIR", PARSER_HELP)
    previous: str | None = option("DIR", "reuse this earlier run, or the latest in this folder of runs")
    append: bool = switch("the input has only new and changed documents; keep the others from --previous")

    def input_options(self, usual_id: str, **more: Any) -> "InputOptions":
        return super().input_options(usual_id, keep=tuple(dict.fromkeys(self.keep)), **more)

    def unused_modules(self) -> tuple[str, ...]:
        return () if self.parser else super().unused_modules()  # Stanza's needs are its own.


@dataclass(kw_only=True)
class ExportOptions(UsesBeam):
    run: str = required("DIR", RUN_HELP)
    vocabulary: str | None = option("DIR", "a vocabulary built from UMLS, to add SNOMED CT codes")


@dataclass(kw_only=True)
class LabelOptions(ReadsInput):
    """For `train` and `evaluate`."""

    labels: Path = required("PATH", "a label store, a label file or a folder of them, or marked-up .txt", type=Path)
    extra: list[Path] = repeated("PATH", "more labels, which are trained on and never tested", type=Path)
    features: Literal["situs", "paper"] = option(
        None, "paper trains the paper's baseline, from scratch (default: situs)", "situs"
    )
    parser: str | None = option("NAME|DIR", PARSER_HELP)


@dataclass(kw_only=True)
class EventLabelOptions(LabelOptions):
    procedures: str | None = option("DIR", PROCEDURES_HELP)


@dataclass(kw_only=True)
class RelationLabelOptions(LabelOptions):
    extra_input: list[str] = repeated("PATH", "the texts of --extra, if --input lacks them")
