"""The options that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..transforms.io.inputs import InputOptions


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("input")
    group.add_argument(
        "--input", required=True, metavar="PATH", help="a file, folder or glob: Parquet, CSV, TSV, JSON Lines or .txt"
    )
    group.add_argument(
        "--id-column", metavar="NAME", help="default: note_id, question_id or id; else made from the text"
    )
    group.add_argument("--text-column", metavar="NAME", help="default: text or note_text")
    group.add_argument("--line-column", metavar="NAME", help="numbers the rows that one document is cut into")
    group.add_argument("--encoding", default="utf-8", metavar="NAME", help="of text files (default: utf-8)")


def input_options(args: argparse.Namespace, id_column: str) -> "InputOptions":
    """`id_column` is the usual id of this command's documents, which wins where a file has several."""
    from ..transforms.io.inputs import InputOptions

    return InputOptions(
        path=args.input,
        id_column=args.id_column,
        text_column=args.text_column,
        surgeon_column=getattr(args, "surgeon_column", None),
        line_column=args.line_column,
        keep=tuple(dict.fromkeys(getattr(args, "keep", ()))),
        encoding=args.encoding,
        usual_ids=tuple(dict.fromkeys((id_column, "id", *InputOptions.usual_ids))),
    )


def add_parser_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--parser",
        metavar="NAME|DIR",
        help="a Stanford package that you have downloaded (mimic, craft, default), or a folder of Stanza models",
    )


def add_label_arguments(parser: argparse.ArgumentParser) -> None:
    """For `train` and `evaluate`."""
    add_input_arguments(parser)
    parser.add_argument(
        "--labels",
        required=True,
        type=Path,
        metavar="PATH",
        help="a label store, a folder of label files, or one of them",
    )
    parser.add_argument(
        "--extra",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="more labels, only to train on: another such folder, or marked-up text in a .txt file",
    )
    parser.add_argument(
        "--features", choices=("situs", "paper"), default="situs", help="paper: the baseline, always from scratch"
    )
    add_parser_argument(parser)


def add_evaluated_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        metavar="DIR|starter",
        help="score this model as it is, and after building on it. It must not have been trained on these texts",
    )


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace a finished result in that folder")


def add_runner_arguments(parser: argparse.ArgumentParser) -> None:
    """For a command that runs a Beam pipeline. The command line leaves Beam's own options in `beam_arguments`."""
    group = parser.add_argument_group("runner", "Beam's own options, such as --runner=FlinkRunner, pass through.")
    group.add_argument("--workers", type=_positive, metavar="N", help="local processes (default: as the input repays)")
    group.add_argument(
        "--runner-option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option that only the runner's Java side knows, and that Situs therefore cannot check",
    )
    parser.set_defaults(beam_arguments=[])


def add_job_arguments(parser: argparse.ArgumentParser) -> None:
    """For a job that turns each document into rows."""
    add_input_arguments(parser)
    add_output_arguments(parser)
    parser.add_argument(
        "--max-rejects",
        type=_share,
        default=0.1,
        metavar="SHARE",
        help="fail if more than this share of the non-empty rows is rejected (default: 0.1)",
    )
    add_runner_arguments(parser)


def add_extraction_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_arguments(parser)
    parser.add_argument(
        "--keep", nargs="+", action="extend", default=[], metavar="COLUMN", help="carry these into the documents' table"
    )
    parser.add_argument(
        "--models", metavar="DIR", help="a folder that `situs train` wrote (default: the starter models)"
    )
    add_parser_argument(parser)
    parser.add_argument(
        "--previous", metavar="DIR", help="an earlier run to reuse, or a folder of runs: the newest is used"
    )
    parser.add_argument("--append", action="store_true", help="the input has only new and changed documents")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise argparse.ArgumentTypeError("must be between 0 and 1")
    return float(text)
