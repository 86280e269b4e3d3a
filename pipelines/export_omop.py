"""Write a run as OMOP CDM 5.4 NOTE_NLP rows, in a CSV file that loads into that table."""

import argparse

from ..models.errors import SitusError
from ..transforms.exports.concept_table import ConceptTable
from ..transforms.exports.documents import ID_COLUMNS, require_kept
from ..transforms.exports.omop import FILE, NoteNlp
from ..transforms.io import files
from .exporting import Chunks, add_export_arguments, export, open_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_export_arguments(parser)
    parser.add_argument("--concept", metavar="FILE", help="your CONCEPT table (default: every concept id is 0)")
    parser.add_argument(
        "--concept-relationship", metavar="FILE", help="your CONCEPT_RELATIONSHIP table, to reach standard concepts"
    )
    parser.add_argument("--note-id-column", metavar="NAME", help="a kept column with NOTE.note_id (default: the id)")
    parser.add_argument("--first-id", type=int, default=1, metavar="N", help="the first note_nlp_id (default: 1)")
    parser.add_argument("--bigint", action="store_true", help="allow ids past 32 bits, if your table does")


def run(args: argparse.Namespace) -> None:
    if args.concept_relationship and not args.concept:
        raise SitusError("--concept-relationship needs --concept too.")
    source, crosswalk = open_run(args)
    column = args.note_id_column or ID_COLUMNS[source.job]
    if column != ID_COLUMNS[source.job]:
        require_kept(source, column, "--note-id-column")
    table = NoteNlp(source, crosswalk, column, args.first_id, 64 if args.bigint else 32)
    numbers = table.number()
    concept, relationship = (path and files.absolute(path) for path in (args.concept, args.concept_relationship))

    def write() -> Chunks:
        concepts = ConceptTable()
        if concept:
            concepts = ConceptTable.read(concept, relationship, codes := table.codes())
            known, standard = len(concepts.sources), len(concepts.standards)
            print(f"CONCEPT has {known:,} of the run's {len(codes):,} codes; {standard:,} lead to a standard concept.")
        return table.write(numbers, concepts)

    options = {"note_id_column": column, "first_id": args.first_id, "vocabulary": crosswalk.fingerprint}
    options["tables"] = [_describe(path) for path in (concept, relationship) if path]
    export("export omop", args, source, options, [FILE], write)


def _describe(path: str) -> dict[str, object]:
    if not (file := files.metadata(path)):
        raise SitusError(f"{path} is not a file. Name the table's own file, such as CONCEPT.csv.")
    return {"path": path, "bytes": file.size_in_bytes, "modified": file.last_updated_in_seconds}
