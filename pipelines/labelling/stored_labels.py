"""Read whatever `--labels` names, and write label files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.errors import SitusError
from ...models.labels.files import ReadTexts
from ...models.labels.markup import is_marked, read_marked_notes, read_marked_questions
from ...models.labels.note_files import note_tables, read_notes
from ...models.labels.question_files import question_tables, read_questions
from ...models.labels.records import Job, LabelledDocument
from ...review.labelling.store import Store, is_store
from ...review.labelling.stored_labels import StoredLabels, counted
from ...transforms.io.inputs import read_texts as read_input_texts
from ..options import LabelOptions, local_path


class _LabelKind(NamedTuple):
    model: str
    id_column: str
    read_marked: Callable[[Path], Sequence[LabelledDocument]]
    read_files: Callable[[Path, ReadTexts], Sequence[LabelledDocument]]
    tables: Callable[[Any], dict[str, pa.Table]]


_KINDS: dict[Job, _LabelKind] = {
    "notes": _LabelKind("events", "note_id", read_marked_notes, read_notes, note_tables),
    "questions": _LabelKind("relations", "question_id", read_marked_questions, read_questions, question_tables),
}


def read_label_sets(options: LabelOptions, job: Job, extra_input: Sequence[str] = ()) -> list[Sequence[Any]]:
    """The documents of --labels, and then of each --extra."""
    own = options.input_options(_KINDS[job].id_column)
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
            raise SitusError(f"{path} holds labels of {store.job}. Use `situs train {_KINDS[store.job].model}`.")
        return store_documents(store, read_texts(store.ids()))
    return _KINDS[job].read_marked(path) if is_marked(path) else _KINDS[job].read_files(path, reported_texts)


def store_documents(store: Store, texts: Mapping[str, str] | None = None) -> Sequence[LabelledDocument]:
    """The labels that hold. Those that do not are reported."""
    found = StoredLabels.of(store, texts)
    for notice in found.notices():
        print(notice)
    if not found.documents and found.notices():
        raise SitusError(f"No label in {store.path} fits these texts. Give as --input the ones that were labelled.")
    if not found.documents:
        raise SitusError(f"{store.path} holds no labels yet. Add some with `situs label`.")
    return found.documents


def write_label_files(output: str, job: Job, documents: Sequence[LabelledDocument], *, overwrite: bool) -> None:
    folder = local_path(output)
    written = {folder / f"{name}.parquet": table for name, table in _KINDS[job].tables(documents).items()}
    if not overwrite and (taken := next(filter(Path.exists, written), None)):
        raise SitusError(f"{taken} exists. Name another --output, or add --overwrite.")
    folder.mkdir(parents=True, exist_ok=True)
    for file, table in written.items():
        pq.write_table(table, file, write_statistics=False)
        print(f"{file}: {counted(len(table), 'row')}")
    texts = folder / "texts.parquet"
    print(f"Train with: situs train {_KINDS[job].model} --input {texts} --labels {output} --output DIR")
