"""Time each command on a small input and on a large one, to show how its cost grows.

    python benchmarks/commands.py SCRATCH --data DATA [--only WORD...]

DATA is a folder with corpora/ and labels/. Documents are drawn from its real ones, less the test split, and each loses
a tenth of its sentences at random, so that few are the same. Surgeons, dates, outcomes and patients are invented. The
labels are what the jobs found. Each command is run once, in one process. `--only` runs the commands that have one of
those words, and needs the results of an earlier whole run in SCRATCH.
"""

import argparse
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from measuring import situs

from situs.transforms.io.runs import Run

TEST_NOTES = Path(__file__).parents[1] / "recipes/events/test_notes.txt"
SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?] )")
DROPPED, SURGEONS, DAYS, INFECTED = 0.1, 40, 5 * 365, 0.05
ONE_PROCESS = ("--workers", 1)


@dataclass(frozen=True, kw_only=True)
class Size:
    notes: int
    questions: int
    labelled_notes: int
    labelled_questions: int
    characters: int
    """Of the one note that is checked."""
    terms: int
    with_slow_commands: bool = False
    """The cross-validations, each of which trains four times, and the commands whose input has one size."""


SIZES = {
    "small": Size(
        notes=800,
        questions=2_500,
        labelled_notes=90,
        labelled_questions=200,
        characters=3_000,
        terms=10,
        with_slow_commands=True,
    ),
    "large": Size(
        notes=8_000,
        questions=25_000,
        labelled_notes=900,
        labelled_questions=2_000,
        characters=1_000_000,
        terms=10_000,
    ),
}


def draw(corpus: pa.Table, test_split: Sequence[str], count: int) -> pa.Table:
    """`corpus` has ids and texts. No document is drawn twice until all have been drawn."""
    random, id_column = np.random.default_rng(0), corpus.column_names[0]
    texts = corpus.filter(~pc.field(id_column).isin(test_split))["text"].to_pylist()
    drawn = [SENTENCE_END.split(texts[place]) for place in np.resize(random.permutation(len(texts)), count)]
    columns = {
        id_column: [f"{number:06}" for number in range(count)],
        "text": [first + "".join(each for each in rest if random.random() > DROPPED) for first, *rest in drawn],
        "surgeon_id": [f"surgeon{number:02}" for number in random.integers(SURGEONS, size=count)],
        "date": np.datetime64("2020-01-01") + random.integers(DAYS, size=count),
        "infection": random.random(count) < INFECTED,
        "patient_id": random.integers(count, size=count),
    }
    return pa.table(columns)


def write_inputs(folder: Path, data: Path, size: Size) -> None:
    test_questions = pq.read_table(data / "labels/complaints.parquet")["question_id"].to_pylist()
    notes, questions = (
        pq.read_table(data / f"corpora/{name}s.parquet", columns=[f"{name}_id", "text"])
        for name in ("note", "question")
    )
    notes = draw(notes, TEST_NOTES.read_text().split(), size.notes)
    pq.write_table(notes, folder / "notes.parquet")
    pq.write_table(draw(questions, test_questions, size.questions), folder / "questions.parquet")
    operative = notes.filter(pc.match_substring(notes["text"], "POSTOPERATIVE DIAGNOSIS"))["text"].to_pylist()
    (folder / "note.txt").write_text("\n".join(operative)[: size.characters])


def write_side_tables(folder: Path, size: Size) -> None:
    """From the runs: an abstractor's spreadsheet, the phrases to code, and terms for a vocabulary."""
    facts = Run.open(folder / "notes").read("facts").to_pandas()
    facts = facts[facts["variable"].isin(["blood_loss", "drain", "specimen", "laterality", "approach"])]
    facts.pivot(index="note_id", columns="variable", values="value").to_csv(folder / "abstracted.csv")
    phrases = Run.open(folder / "questions").read("phrases", ["phrase_id", "text"]).rename_columns(["id", "text"])
    pq.write_table(phrases, folder / "phrases.parquet")
    names = pc.unique(phrases["text"])[: size.terms]
    pq.write_table(pa.table({"id": [f"own:{n}" for n in range(len(names))], "term": names}), folder / "terms.parquet")


def write_labels(folder: Path, job: str, documents: int) -> None:
    """The first documents of the job's brat collection that have any annotation, as label files."""
    collection, few = folder / f"{job}-brat", folder / f"{job}-labelled"
    shutil.rmtree(few, ignore_errors=True)
    few.mkdir()
    shutil.copy(collection / "situs.json", few)
    for path in [path for path in sorted(collection.glob("*.ann")) if path.stat().st_size][:documents]:
        shutil.copy(path, few)
        shutil.copy(path.with_suffix(".txt"), few)
    situs("import", "brat", "--input", few, "--output", folder / f"{job}-labels", "--overwrite")


def commands(folder: Path, data: Path, size: Size) -> Iterator[tuple[str, str, Sequence[object]]]:
    """Each command, the name of its output, and its other options. Inputs are made as they come to be needed."""
    for job in ("notes", "questions"):
        kept = ("--keep", "date", "infection", "patient_id")
        yield job, job, ("--input", folder / f"{job}.parquet", *kept, *ONE_PROCESS)
    write_side_tables(folder, size)
    notes, questions = (("--run", folder / job) for job in ("notes", "questions"))
    yield "check", "", (folder / "note.txt",)
    yield "analyze", "notes-analysis", (*notes, "--outcome", "infection", *ONE_PROCESS)
    yield "analyze", "questions-analysis", (*questions, *ONE_PROCESS)
    yield "discover", "drafts", (*notes, *ONE_PROCESS)
    yield "evaluate facts", "disagreements.csv", (*notes, "--labels", folder / "abstracted.csv")
    yield "normalize", "codings", ("--input", folder / "phrases.parquet", *ONE_PROCESS)
    yield "vocab build", "vocabulary", ("--with-default", "--terms", folder / "terms.parquet")
    for job, run, model, documents in (
        ("notes", notes, "events", size.labelled_notes),
        ("questions", questions, "relations", size.labelled_questions),
    ):
        yield "export fhir", f"{job}-fhir", (*run, "--date-column", "date")
        yield "export omop", f"{job}-omop", run
        yield "export brat", f"{job}-brat", run
        yield "import brat", f"{job}-imported", ("--input", folder / f"{job}-brat")
        write_labels(folder, job, documents)
        labels = ("--input", folder / f"{job}-labels/texts.parquet", "--labels", folder / f"{job}-labels")
        yield f"train {model}", f"{job}-model", labels
        if size.with_slow_commands:
            yield f"evaluate {model}", "", (*labels, "--models", "starter")
    if size.with_slow_commands:
        yield "evaluate concepts", "", ("--labels", data / "labels/concepts.parquet", "--folds", 0, 1)
        yield "demo", "demo", ()


def measure(folder: Path, data: Path, size: Size, only: Sequence[str]) -> None:
    for command, output, options in commands(folder, data, size):
        if only and set(only).isdisjoint(command.split()):
            continue
        if output:
            shutil.rmtree(folder / output, ignore_errors=True)
            (folder / output).unlink(missing_ok=True)
        cost = situs(*command.split(), *options, *(("--output", folder / output) if output else ()))
        print(f"| {command} | {output} | {cost.cpu:.1f} s | {cost.megabytes * 2**20 / 1e9:.2f} GB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD")
    args = parser.parse_args()
    for name in args.sizes:
        folder, size = args.scratch / name, SIZES[name]
        folder.mkdir(parents=True, exist_ok=True)
        write_inputs(folder, args.data, size)
        print(f"\n{size}\n\n| Command | Output | CPU time | Peak memory |\n" + "| --- " * 4 + "|")
        measure(folder, args.data, size, args.only)


if __name__ == "__main__":
    main()
