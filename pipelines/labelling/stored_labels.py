"""Read whatever `--labels` names, and write label files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...models.errors import SitusError
from ...models.labels.files import ReadTexts
from ...models.labels.markup import is_marked, read_marked_notes, read_marked_questions
from ...models.labels.note_files import note_tables, read_notes
from ...models.labels.question_files import question_tables, read_questions
from ...models.labels.records import Job, LabelledDocument
from ...models.writing import write_together
from ...review.labelling.store import Store, is_store
from ...review.labelling.stored_labels import StoredLabels, counted
from ...transforms.io.inputs import read_texts as read_input_texts
from ...transforms.io.parquet import encode
from ...transforms.jobs import EXTRACTIONS
from ..options import LabelOptions, local_path

_READ_MARKED = {"events": read_marked_notes, "relations": read_marked_questions}
_READ_FILES = {"events": read_notes, "relations": read_questions}
_TABLES: dict[str, Callable[[Any], dict[str, pa.Table]]] = {"events": note_tables, "relations": question_tables}


def read_label_sets(options: LabelOptions, job: Job, extra_input: Sequence[str] = ()) -> list[Sequence[Any]]:
    """The documents of --labels, and then of each --extra."""
    own = options.input_options(EXTRACTIONS[job].id_column)
    inputs = [*(replace(own, path=path) for path in extra_input), own]

    def texts(ids: Collection[str]) -> dict[str, str]:
        return {id_: text for each in inputs for id_, text in read_input_texts(each, ids).items()}

    return [_read_labels(path, job, texts) for path in (options.labels, *options.extra)]


def _read_labels(path: Path, job: Job, read_texts: ReadTexts) -> Sequence[LabelledDocument]:
    """From a store, marked-up text or label files. Labels that the input lacks are reported and left out."""

    def reported_texts(ids: Collection[str]) -> Mapping[str, str]:
        texts = read_texts(ids)
        if 0 < len(texts) < len(ids):
            print(f"The input lacks {len(ids) - len(texts):,} of the {job} that {path} labels. They are left out.")
        return texts

    if is_store(path):
        store = Store.open(path)
        if store.job != job:
            raise SitusError(f"{path} holds labels of {store.job}. Use `situs train {EXTRACTIONS[store.job].model}`.")
        return store_documents(store, read_texts(store.ids()))
    model = EXTRACTIONS[job].model
    return _READ_MARKED[model](path) if is_marked(path) else _READ_FILES[model](path, reported_texts)


def store_documents(store: Store, texts: Mapping[str, str] | None = None) -> Sequence[LabelledDocument]:
    """The labels that hold. Those that do not are reported."""
    found = StoredLabels.of(store, texts)
    for notice in found.notices():
        print(notice)
    if not found.documents and found.notices():
        raise SitusError(
            f"No label in {store.path} fits these texts. "
            "Give as --input the ones that were labelled, with the same --id-column as the run had."
        )
    if not found.documents:
        raise SitusError(f"{store.path} holds no labels yet. Add some with `situs label`.")
    return found.documents


def write_label_files(output: str, job: Job, documents: Sequence[LabelledDocument], *, overwrite: bool) -> None:
    folder, model = local_path(output), EXTRACTIONS[job].model
    written = {folder / f"{name}.parquet": table for name, table in _TABLES[model](documents).items()}
    if not overwrite and (taken := next(filter(Path.exists, written), None)):
        raise SitusError(f"{taken} exists. Name another --output, or add --overwrite.")
    write_together({file: encode(table) for file, table in written.items()})
    for file, table in written.items():
        print(f"{file}: {counted(len(table), 'row')}")
    print(f"Train with: situs train {model} --input {folder / 'texts.parquet'} --labels {output} --output DIR")
