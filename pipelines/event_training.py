"""Read labelled notes, and train a model of events and steps on them."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..models.errors import SitusError
from ..models.events import STARTER, LabelledNote, adapt, train
from ..models.events.labels import LabelFiles, read_marked
from ..models.extraction import Document
from ..models.learning.storage import StoredModel
from ..models.text.parsing import Parser
from ..transforms.io.inputs import read_texts
from .arguments import input_options
from .local_paths import local_path
from .stored_labels import label_files


def train_events(args: argparse.Namespace) -> None:
    output = local_path(args.output)
    if (output / "events.json").exists() and not args.overwrite:
        raise SitusError(f"{output} already holds a model for events. Name another --output, or add --overwrite.")
    base = None if args.from_scratch or args.features == "paper" else StoredModel.read(args.models or STARTER, "events")
    notes = [note for path in (args.labels, *args.extra) for note in read_notes(path, args)]
    model = fit(notes, base, args, Parser(args.parser))
    model.write(output, overwrite=args.overwrite)
    how = f"on top of {args.models or 'the starter model'}" if base else "from scratch"
    print(f"Trained {how} on {model.card['trained_on']['labels']:,} labels in {len(notes):,} notes.")
    print(
        f"Use it with: situs notes --models {output}" + (f" --procedures {args.procedures}" if args.procedures else "")
    )


def fit(
    notes: Sequence[LabelledNote], base: StoredModel | None, args: argparse.Namespace, parser: Parser
) -> StoredModel:
    if base:
        return adapt(base, notes, procedures=args.procedures, parser=parser)
    return train(notes, features=args.features, procedures=args.procedures, parser=parser)


def read_notes(path: Path, args: argparse.Namespace) -> list[LabelledNote]:
    """The labelled notes that --input has. Labels for other notes are reported and left out."""
    if path.suffix == ".txt":
        return read_marked(path)
    with label_files(path, "notes", lambda ids: read_texts(input_options(args, "note_id"), ids)) as folder:
        files = LabelFiles.read(folder)
    texts = read_texts(input_options(args, "note_id"), files.note_ids)
    if not texts:
        raise SitusError(f"{args.input} has none of the notes that {path} labels. Check --input and --id-column.")
    if absent := len(files.note_ids) - len(texts):
        print(f"{args.input} lacks {absent:,} of the notes that {path} labels. They are left out.")
    return [files.note(note_id, Document.of(texts[note_id])) for note_id in files.note_ids if note_id in texts]
