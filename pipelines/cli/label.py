"""The commands that make labels, and that move them in and out."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...models.errors import SitusError
from ..options import RUN_HELP, Command, WritesOutput, local_path, option, required, switch
from .serving import ServesPages

if TYPE_CHECKING:
    from flask import Blueprint

SAMPLERS = ("situs", "paper", "random")


@dataclass(kw_only=True)
class Label(ServesPages):
    """Label a run's events, or its mentions, relations and concepts, in a browser."""

    run: str = required("DIR", RUN_HELP)
    store: Path = required("FILE", "where to save the labels; created if it does not exist", type=local_path)
    analysis: str | None = option(
        "DIR", "the run's analysis, so that one label can cover similar sentences as well as identical ones"
    )
    procedures: str | None = option("DIR", "a folder of procedure files, to add to the run's")
    vocabulary: str | None = option("DIR", "the vocabulary to code questions with (default: the run's)")
    models: str | None = option("DIR", "the model to start from (default: the starter)")
    from_scratch: bool = switch("start from an untrained model (notes only)")
    sampler: str = option(None, "how the next item is chosen (default: situs)", "situs", choices=SAMPLERS)

    def __post_init__(self) -> None:
        if self.models and self.from_scratch:
            raise SitusError("--from-scratch is not allowed with --models. Leave one out.")

    def execute(self) -> None:
        self.serve(lambda _: self._pages())

    def _pages(self) -> dict[str, "Blueprint"]:
        from ...review.labelling.routes import labelling_page
        from ..labelling.project import open_project

        project = open_project(self)
        project.queue(project.procedures[0].name if project.procedures else None)
        print(*project.notices, f"Labels are saved in {self.store} as you go.", sep="\n")
        return {"/": labelling_page(project)}


@dataclass(kw_only=True)
class ExportLabels(WritesOutput):
    """Write a label store as label files, with the labelled texts."""

    store: str = required("FILE", "the store of `situs label`")

    def execute(self) -> None:
        from ...review.labelling.store import Store
        from ..labelling.stored_labels import store_documents, write_label_files

        store = Store.open(self.store)
        write_label_files(self.output, store.job, store_documents(store), overwrite=self.overwrite)


@dataclass(kw_only=True)
class ExportBrat(Command):
    """Write a run, or a label store, as a brat collection."""

    output: str = required("DIR", "a new or empty folder on this machine")
    run: str | None = option("DIR", RUN_HELP)
    store: str | None = option("FILE", "the store of `situs label`")

    def execute(self) -> None:
        from ...review.brat import write_folder
        from ...review.labelling.stored_labels import counted
        from ..labelling.brat import run_labels, store_labels

        if bool(self.run) == bool(self.store):
            raise SitusError("Give either --run or --store.")
        if "://" in self.output:
            raise SitusError("brat reads its files from a disk. Name a local --output.")
        output = Path(self.output).resolve()
        draft = output / ".situs-draft"
        if output.exists() and any(path != draft for path in output.iterdir()):
            raise SitusError(f"{self.output} is not empty, and may hold corrections made in brat. Name a new --output.")
        job, documents, steps = store_labels(self.store) if self.store else run_labels(str(self.run))
        with _moved_out_when_whole(draft):
            count = write_folder(draft, job, documents, steps)
        print(f"{self.output}: {counted(count, 'document')}, each a .txt and an .ann file")


@contextmanager
def _moved_out_when_whole(draft: Path) -> Iterator[None]:
    """Its files go to its parent folder, all or none. A draft that a killed process has left is deleted first."""
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    targets: list[Path] = []
    try:
        yield
        targets = [draft.parent / file.name for file in draft.iterdir()]
        for target in targets:
            (draft / target.name).rename(target)
    except BaseException:
        for target in targets:
            target.unlink(missing_ok=True)
        raise
    finally:
        shutil.rmtree(draft)


@dataclass(kw_only=True)
class ImportBrat(WritesOutput):
    """Read a folder of brat annotations, and write its texts and label files."""

    input: Path = required("DIR", "a folder of .txt and .ann files", type=Path)

    def execute(self) -> None:
        from ...review.brat import read_folder
        from ..labelling.stored_labels import write_label_files

        collection = read_folder(self.input)
        if collection.unknown:
            types = ", ".join(f"{name} ({count:,})" for name, count in collection.unknown.most_common(10))
            print(f"Left out, since Situs has no such type for {collection.job}: {types}.")
        write_label_files(self.output, collection.job, collection.documents, overwrite=self.overwrite)
