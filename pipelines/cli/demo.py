"""The `demo` command."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from ...models.errors import SitusError
from ..options import Command, option, switch
from .jobs import Analyze, Notes, Questions

_APPENDECTOMIES = 1410
"""Half of the paper's corpus: enough for every planted omission to stand out."""


@dataclass(kw_only=True)
class Demo(Command):
    """Process and analyze synthetic notes and questions, to show what Situs does."""

    output: str = option("DIR", "the local folder to write (default: situs-demo)", "situs-demo")
    overwrite: bool = switch("replace the results in that folder")

    def execute(self) -> None:
        from ...transforms.io.manifest import REPORT
        from ..synthetic import OUTCOME

        if "://" in self.output:
            raise SitusError("The demo writes to this machine. Give --output a local folder.")
        folder = Path(self.output).expanduser().resolve()
        notes, questions = _write_inputs(folder / "input")
        print("The notes and questions of this demo are synthetic: they describe nobody.")
        for command in (
            Notes(input=str(notes), output=f"{folder}/notes", keep=["date", OUTCOME], workers=1),
            Questions(input=str(questions), output=f"{folder}/questions"),
            Analyze(run=f"{folder}/questions", output=f"{folder}/questions-analysis"),
            Analyze(run=f"{folder}/notes", output=f"{folder}/analysis", outcome=[OUTCOME]),
        ):
            print()
            replace(command, overwrite=self.overwrite, verbose=self.verbose).execute()
        explore = shlex.join(["situs", "explore", "--run", f"{folder}/notes", "--analysis", f"{folder}/analysis"])
        print(f"\nTo see the notes behind each figure, run:\n{explore}")
        print(f"\nOpen the report in a browser:\n{folder / 'analysis' / REPORT}")


def _write_inputs(folder: Path) -> list[Path]:
    import pyarrow.parquet as pq

    from ..synthetic import generate_hospital, sample_questions

    folder.mkdir(parents=True, exist_ok=True)
    inputs = {
        folder / "synthetic-notes.parquet": generate_hospital(_APPENDECTOMIES),
        folder / "synthetic-questions.parquet": sample_questions(),
    }
    for path, table in inputs.items():
        pq.write_table(table, path)
    return list(inputs)
