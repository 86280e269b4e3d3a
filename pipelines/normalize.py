"""Code a table of terms or phrases: a concept where one says it all, and a composed expression for each."""

import argparse

from ..models.concepts import METHODS
from .arguments import add_job_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_job_arguments(parser)
    parser.add_argument("--vocabulary", metavar="DIR", help="a folder that `situs vocab build` wrote")
    parser.add_argument(
        "--method", choices=METHODS, default="default", help="the others are those of Roberts et al., for comparison"
    )


def run(args: argparse.Namespace) -> None:
    from ..transforms.extract.normalize import NORMALIZE_TABLES, Normalize
    from ..transforms.extract.vocabulary_choice import VocabularyChoice
    from .launch.jobs import Job, run_job
    from .launch.runners import Runner

    runner = Runner.of(args)
    step = Normalize(VocabularyChoice.of(args.vocabulary), args.method)
    run_job(Job("normalize", "id", NORMALIZE_TABLES, step.settings(), step.transform), args, runner)
