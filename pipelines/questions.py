"""Find the complaints in health questions, where in the body each one is, and their codes."""

import argparse

from .arguments import add_extraction_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_extraction_arguments(parser)
    parser.add_argument("--mentions", metavar="FILE", help="another tool's spans: question_id, start, end, kind")
    parser.add_argument("--vocabulary", metavar="DIR", help="a folder that `situs vocab build` wrote")


def run(args: argparse.Namespace) -> None:
    from ..transforms.extract.questions import QuestionModels
    from .launch.jobs import Job, run_job
    from .launch.runners import Runner

    runner = Runner.of(args)
    run_job(Job.extraction("questions", QuestionModels.read(args.models, args.vocabulary, args.parser)), args, runner)
