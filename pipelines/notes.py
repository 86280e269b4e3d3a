"""Place each event of an operative note in the steps of its operation, and say which steps are missing."""

import argparse

from .arguments import add_extraction_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_extraction_arguments(parser)
    parser.add_argument("--surgeon-column", metavar="NAME", help="default: surgeon_id")
    parser.add_argument(
        "--procedure", default="auto", metavar="NAME", help="for notes with no procedure column (default: recognize it)"
    )
    parser.add_argument("--procedures", metavar="DIR", help="your own procedure files, beside the built-in ones")


def run(args: argparse.Namespace) -> None:
    from ..transforms.extract.notes import NoteModels
    from .launch.jobs import Job, run_job
    from .launch.runners import Runner

    runner = Runner.of(args)
    models = NoteModels.read(args.models, args.procedures, args.parser, args.procedure)
    run_job(Job.extraction("notes", models), args, runner)
