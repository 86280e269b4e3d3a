"""Read labelled notes, and train a model of events and steps on them."""

from collections.abc import Sequence
from pathlib import Path

from ...models.errors import SitusError
from ...models.events import LabelledNote, adapt, train
from ...models.events.labels import LabelFiles, read_marked
from ...models.extraction import Document
from ...models.learning.storage import StoredModel
from ...models.text.parsing import Parser
from ...transforms.io.inputs import read_texts
from ..labelling.stored_labels import label_files
from ..options import EventLabelOptions


def fit(
    notes: Sequence[LabelledNote], base: StoredModel | None, args: EventLabelOptions, parser: Parser
) -> StoredModel:
    if base:
        return adapt(base, notes, procedures=args.procedures, parser=parser)
    return train(notes, features=args.features, procedures=args.procedures, parser=parser)


def read_notes(path: Path, args: EventLabelOptions) -> list[LabelledNote]:
    """The labelled notes that --input has. Labels for other notes are reported and left out."""
    if path.suffix == ".txt":
        return read_marked(path)
    with label_files(path, "notes", lambda ids: read_texts(args.input_options("note_id"), ids)) as folder:
        files = LabelFiles.read(folder)
    texts = read_texts(args.input_options("note_id"), files.note_ids)
    if not texts:
        raise SitusError(f"{args.input} has none of the notes that {path} labels. Check --input and --id-column.")
    if absent := len(files.note_ids) - len(texts):
        print(f"{args.input} lacks {absent:,} of the notes that {path} labels. They are left out.")
    return [files.note(note_id, Document.of(texts[note_id])) for note_id in files.note_ids if note_id in texts]
