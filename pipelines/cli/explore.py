"""The `explore` command."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..options import RUN_HELP, local_path, option, required
from .serving import ServesPages


@dataclass(kw_only=True)
class Explore(ServesPages):
    """Open a run in a browser, to search it and read the text behind each figure."""

    run: str = required("DIR", RUN_HELP)
    analysis: str | None = option("DIR", "the folder that `situs analyze` wrote for the run (default: analyze it now)")
    models: str | None = option("DIR", "the models for pasted notes and for labelling (default: the run's)")
    store: Path | None = option(
        "FILE", "where to save your corrections (default: notes-labels.db or questions-labels.db)", type=local_path
    )

    def execute(self) -> None:
        from ..explore import open_pages

        with ExitStack() as stack:

            def scratch() -> str:
                return stack.enter_context(tempfile.TemporaryDirectory(prefix="situs-"))

            self.serve(lambda token: open_pages(self, token, scratch))
