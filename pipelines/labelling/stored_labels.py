"""Write label files, and let `--labels` name a label store wherever it names those."""

import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq

from ...models.errors import SitusError
from ...review.labelling.label_files import Harvest, counted, tables
from ...review.labelling.labels import DocumentLabels, Job
from ...review.labelling.store import Store, is_store
from ..options import local_path

_TASKS = {"notes": "events", "questions": "relations"}


@contextmanager
def label_files(path: Path, job: Job, texts: Callable[[Collection[str]], Mapping[str, str]]) -> Iterator[Path]:
    """The path itself, or for a store, a folder with those of its labels that fit the input's texts."""
    if not is_store(path):
        yield path
        return
    store = Store.open(path)
    if store.job != job:
        raise SitusError(f"{path} holds labels of {store.job}. Use `situs train {_TASKS[store.job]}`.")
    documents = harvest(store, texts(store.ids()))
    with tempfile.TemporaryDirectory(prefix="situs-") as folder:
        for name, table in tables(job, documents).items():
            if name != "texts":
                pq.write_table(table, Path(folder, f"{name}.parquet"))
        yield Path(folder)


def harvest(store: Store, texts: Mapping[str, str] | None = None) -> Sequence[DocumentLabels]:
    """The labels that hold. Those that do not are reported."""
    found = Harvest.of(store, texts)
    for notice in found.notices():
        print(notice)
    if not found.documents and found.notices():
        raise SitusError(f"No label in {store.path} fits these texts. Give as --input the ones that were labelled.")
    if not found.documents:
        raise SitusError(f"{store.path} holds no labels yet. Add some with `situs label`.")
    return found.documents


def write_label_files(output: str, job: Job, documents: Sequence[DocumentLabels], *, overwrite: bool) -> None:
    folder = local_path(output)
    written = {folder / f"{name}.parquet": table for name, table in tables(job, documents).items()}
    if not overwrite and (taken := next(filter(Path.exists, written), None)):
        raise SitusError(f"{taken} exists. Name another --output, or add --overwrite.")
    folder.mkdir(parents=True, exist_ok=True)
    for file, table in written.items():
        pq.write_table(table, file, write_statistics=False)
        print(f"{file}: {counted(len(table), 'row')}")
    print(f"Train with: situs train {_TASKS[job]} --input {folder / 'texts.parquet'} --labels {output} --output DIR")
