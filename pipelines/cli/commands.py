"""The list of commands, and the exit code of each way that one can end."""

import signal
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from ...models.errors import JobError, SitusError
from ..launch.worker import configure_process
from . import check, demo, evaluate, explore, export, jobs, label, train, vocab
from .parsing import Group, parse

COMMANDS = Group(
    "Situs turns operative notes and health questions into tables. Start with `situs demo`.",
    {
        "demo": demo.Demo,
        "notes": jobs.Notes,
        "questions": jobs.Questions,
        "check": check.Check,
        "analyze": jobs.Analyze,
        "discover": jobs.Discover,
        "explore": explore.Explore,
        "label": label.Label,
        "train": Group("Train a model on your labels.", {"events": train.Events, "relations": train.Relations}),
        "evaluate": Group(
            "Measure accuracy against labels.",
            {
                "events": evaluate.Events,
                "facts": evaluate.Facts,
                "relations": evaluate.Relations,
                "concepts": evaluate.Concepts,
            },
        ),
        "vocab": Group("Build a vocabulary.", {"build": vocab.Build}),
        "normalize": jobs.Normalize,
        "export": Group(
            "Write a run as spreadsheets, OMOP, FHIR or brat, or a label store as label files.",
            {
                "facts": export.Facts,
                "omop": export.Omop,
                "fhir": export.Fhir,
                "brat": label.ExportBrat,
                "labels": label.ExportLabels,
            },
        ),
        "import": Group("Convert brat annotations to label files.", {"brat": label.ImportBrat}),
    },
)


class _Terminated(KeyboardInterrupt):
    """SIGTERM ends a command as Ctrl-C does, so that it clears up after itself."""


def _terminate(*_: object) -> None:
    raise _Terminated


@dataclass(frozen=True)
class _NotInstalled:
    """An import hook, under which these modules cannot be found."""

    modules: Sequence[str]

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname in self.modules:
            raise ModuleNotFoundError(f"This command does without {fullname}.", name=fullname)


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 for success, 1 for a job that failed, 2 for a usage error, 130 for Ctrl-C and 143 for SIGTERM."""
    owns_process = argv is None
    argv = list(sys.argv[1:] if argv is None else argv)
    if argv == ["--version"]:
        from importlib.metadata import version

        print("situs", version("situs"))
        return 0
    configure_process(verbose="--verbose" in argv)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, _terminate)
    try:
        command = parse(COMMANDS, "situs", argv)
        if owns_process:
            sys.meta_path.insert(0, _NotInstalled(command.unused_modules()))
        command.execute()
    except SitusError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:
        sys.stdout = None  # Its reader has left, as `head` does, and Python would try it again on the way out.
        return JobError.exit_code
    except OSError as error:
        print(f"error: {error.filename or 'a file'}: {error.strerror or type(error).__name__}.", file=sys.stderr)
        return JobError.exit_code
    except KeyboardInterrupt as interrupt:
        print("interrupted", file=sys.stderr)
        return 143 if isinstance(interrupt, _Terminated) else 130
    return 0
