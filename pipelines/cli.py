"""The `situs` command. A command's module is imported only when it is called, so that help is instant."""

import argparse
import atexit
import difflib
import gc
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..models.errors import JobError, SitusError

# A command's help, and its module; or the module for each word that may follow it.
COMMANDS: dict[str, tuple[str, str | dict[str, str]]] = {
    "demo": ("run everything on synthetic examples", "demo"),
    "notes": ("place the events of operative notes in their steps", "notes"),
    "questions": ("find and code the complaints and body sites of health questions", "questions"),
    "analyze": ("compare surgeons, cluster near-duplicates and write a report", "analyze"),
    "label": ("label events or relations in a browser", "label"),
    "train": ("train a model on your labels", {"events": "train_events", "relations": "train_relations"}),
    "evaluate": (
        "measure accuracy against labels",
        {"events": "evaluate_events", "relations": "evaluate_relations", "concepts": "evaluate_concepts"},
    ),
    "vocab": ("build a vocabulary from UMLS, OBO, ICD-10-CM or your own terms", {"build": "vocab"}),
    "normalize": ("code a table of terms or phrases", "normalize"),
    "export": (
        "write a run as OMOP, FHIR or brat, or a label store as label files",
        {"omop": "export_omop", "fhir": "export_fhir", "brat": "export_brat", "labels": "export_labels"},
    ),
    "import": ("read brat annotations as texts and label files", {"brat": "import_brat"}),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SitusError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 for success, 1 for a job that failed, 2 for a usage error, and 130 when interrupted."""
    argv = list(sys.argv[1:] if argv is None else argv)
    verbose = "--verbose" in argv
    configure_process(verbose)
    try:
        _dispatch(argv)
    except SitusError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:
        sys.stdout = None  # Its reader has left, as `head` does, and Python would try it again on the way out.
        return JobError.exit_code
    except OSError as error:
        print(f"error: {error.filename or 'a file'}: {error.strerror or type(error).__name__}.", file=sys.stderr)
        return JobError.exit_code
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 0


def configure_process(verbose: bool) -> None:
    """Keep libraries quiet, and each process on one core. This has to come before they are imported."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Arrow's allocator would hand each batch's memory back to the system at once, only to fault it in again.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "5000")
    # Beam's import makes a million lasting objects. Scanning them as they come, and again at exit, takes half a second.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    logging.basicConfig(level=logging.INFO)
    logging.disable(logging.NOTSET if verbose else logging.CRITICAL)
    if not verbose:
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
        warnings.simplefilter("ignore")


def _dispatch(argv: list[str]) -> None:
    words, module_name = _choose_command(argv)
    module = import_module(f".{module_name}", __package__)
    summary = (module.__doc__ or "").split("\n\n")[0]
    parser = _Parser(prog=" ".join(["situs", *words]), description=summary, allow_abbrev=False)
    module.add_arguments(parser)
    parser.add_argument("--verbose", action="store_true", help="show the logs of Beam and other libraries")
    args, unknown = parser.parse_known_args(argv[len(words) :])
    if unknown and hasattr(args, "beam_arguments"):
        from .launch.runners import unknown_to_beam

        args.beam_arguments, unknown = unknown, unknown_to_beam(unknown)
    if unknown:
        flag = unknown[0].split("=")[0]
        if not flag.startswith("-"):
            parser.error(f"unexpected {flag} (put a glob, or a path with spaces, in quotes)")
        close = difflib.get_close_matches(flag, parser._option_string_actions, 1)
        parser.error(f"unknown option {flag}" + "".join(f" (did you mean {name}?)" for name in close))
    module.run(args)


def _choose_command(argv: list[str]) -> tuple[list[str], str]:
    listing = "\n".join(f"  {name:<10} {summary}" for name, (summary, _) in COMMANDS.items())
    parser = _Parser(
        prog="situs",
        usage="situs COMMAND [options]",
        description="Situs puts what medical text says in its place.",
        epilog=f"commands:\n{listing}\n\n`situs COMMAND --help` gives a command's options. Start with `situs demo`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    if argv == ["--version"]:
        from importlib.metadata import version

        print("situs", version("situs"))
        parser.exit()
    command = parser.parse_args(argv[:1] or ["--help"]).command
    summary, module = COMMANDS[command]
    if isinstance(module, str):
        return [command], module
    parser = _Parser(prog=f"situs {command}", description=summary)
    parser.add_argument("what", choices=module)
    return argv[:2], module[parser.parse_args(argv[1:2]).what]
