"""Choose Beam's runner, and run one pipeline on it."""

import argparse
import re
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from ...models.errors import JobError, SitusError
from ...transforms.io import files
from ..options import UsesBeam

if TYPE_CHECKING:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions

WORKER_DIED = "A worker process died, perhaps for lack of memory. Run again, or with fewer --workers."
_LOCAL_RUNNERS = ("direct", "switchingdirect", "bundlebaseddirect", "fnapi")
_OWN_ERROR = re.compile(r"situs\.models\.errors\.(?:Situs|Job)Error: (.+?)(?: \[while running|$)", re.MULTILINE)
_STEP = re.compile(r" \[while running '.*")


def unknown_to_beam(arguments: list[str]) -> list[str]:
    """Beam only warns of an option that it does not know, and then runs the job without it."""
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    parser = _BeamArgumentParser(allow_abbrev=False, exit_on_error=False, conflict_handler="resolve")
    for options in PipelineOptions.__subclasses__():
        options._add_argparse_args(parser)
    try:
        return parser.parse_known_args(arguments)[1]
    except argparse.ArgumentError as error:
        raise SitusError(f"{error}.") from error


@dataclass(frozen=True, kw_only=True)
class Runner:
    """Beam's options, as the command line gave them. Without any, Beam is not imported until a pipeline is run."""

    arguments: tuple[str, ...] = ()
    is_local: bool = True
    is_dry_run: bool = False
    waits: bool = True
    """False when the job is only translated, submitted or saved as a template. It writes its manifest itself."""

    @classmethod
    def of(cls, args: UsesBeam) -> Self:
        """Also hands the options to the file systems, so call it before touching a path."""
        arguments = args.beam_options()
        files.set_store_options(arguments)
        return cls._checked(arguments) if arguments else cls()

    @classmethod
    def _checked(cls, arguments: tuple[str, ...]) -> Self:
        from apache_beam.options.pipeline_options import DirectOptions, GoogleCloudOptions, StandardOptions, TestOptions
        from apache_beam.runners.runner import create_runner

        options = _options(arguments)
        standard, is_dry_run = options.view_as(StandardOptions), bool(options.view_as(TestOptions).dry_run)
        name = (standard.runner or "direct").lower()
        is_local = name.rsplit(".", 1)[-1].removesuffix("runner") in _LOCAL_RUNNERS
        if is_local and options.view_as(DirectOptions).direct_running_mode != "in_memory":
            raise SitusError("--direct_running_mode opens unauthenticated ports to patient data. Use --workers N.")
        # Other runners ignore the option and run the job.
        if is_dry_run and "dataflow" not in name:
            raise SitusError("--dry_run needs --runner=DataflowRunner.")
        if not is_local:
            try:
                create_runner(standard.runner)
            except (ValueError, ImportError) as error:
                raise SitusError(
                    "--runner must be DirectRunner, FlinkRunner, PortableRunner, or DataflowRunner with situs[gcp]."
                ) from error
        is_detached = (
            standard.no_wait_until_finish or is_dry_run or options.view_as(GoogleCloudOptions).template_location
        )
        return cls(arguments=arguments, is_local=is_local, is_dry_run=is_dry_run, waits=is_local or not is_detached)

    def unwatched(self, output: str) -> str:
        """What to tell the user of a job that was not waited for."""
        if self.is_dry_run:
            return "The job was translated, and not submitted."
        return f"The job is handed over. {output} is finished when it has a new manifest.json."

    def run(self, build: Callable[["beam.Pipeline"], object]) -> None:
        """Build a pipeline and run it. A failure becomes one line, which quotes no document."""
        import apache_beam as beam
        from apache_beam.runners.portability.fn_api_runner import FnApiRunner
        from apache_beam.runners.runner import PipelineState

        # DirectRunner would download Prism and start it as a server; this is its engine that runs in the process.
        pipeline = beam.Pipeline(FnApiRunner() if self.is_local else None, _options(self.arguments))
        build(pipeline)
        with failing_in_one_line():
            result = pipeline.run()
            state = result.wait_until_finish() if self.waits else PipelineState.DONE
        if state != PipelineState.DONE:
            raise JobError(f"The job ended as {state}. The runner's own logs say why.")


def _options(arguments: tuple[str, ...]) -> "PipelineOptions":
    from apache_beam.options.pipeline_options import PipelineOptions

    # The workers import Situs as an installed package, and need nothing from the launcher's session.
    return PipelineOptions(["--no_save_main_session", *arguments])


@contextmanager
def failing_in_one_line() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise _one_line(error) from error


def _one_line(error: BaseException) -> SitusError:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, SitusError):
            return JobError(_STEP.sub("", str(cause)))
        if isinstance(cause, BrokenExecutor):
            return JobError(WORKER_DIED)
        if isinstance(cause, OSError) and cause.strerror:
            return JobError(
                f"The job failed: {_STEP.sub('', cause.strerror)}. Mend that, and run the same command again."
            )
        cause = cause.__cause__ or cause.__context__
    if own := _OWN_ERROR.search(str(error)):
        return JobError(own[1])
    return JobError(f"The job failed with {type(error).__name__}. Add --verbose to see where.")
