"""Build a vocabulary from a UMLS release, OBO files, ICD-10-CM or your own terms.

Where several sources have one meaning, its id comes from the first of: your terms, UMLS, the OBO files in the order
given, ICD-10-CM, the default vocabulary.
"""

import argparse
from pathlib import Path

from ..models.errors import SitusError
from .local_paths import local_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--umls", type=Path, metavar="DIR", help="MRCONSO.RRF, MRSTY.RRF and optionally MRREL.RRF")
    parser.add_argument(
        "--umls-sources",
        nargs="+",
        action="extend",
        default=[],
        metavar="SAB",
        help="keep only the names of these sources, such as SNOMEDCT_US MSH (default: all)",
    )
    parser.add_argument("--obo", type=Path, action="append", default=[], metavar="FILE", help="may be repeated")
    parser.add_argument("--icd10cm", type=Path, metavar="FILE", help="ICD-10-CM's tabular XML")
    parser.add_argument(
        "--terms",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="CSV, TSV or Parquet with id, term, and optionally kind, cui and parent; may be repeated",
    )
    parser.add_argument("--with-default", action="store_true", help="add the shipped HPO, Mondo, Uberon and ICD-10-CM")
    parser.add_argument(
        "--snomed-expressions", action="store_true", help="write expressions in SNOMED CT ids, which --umls must have"
    )
    parser.add_argument("--output", type=local_path, required=True, metavar="DIR", help="a new folder")


def run(args: argparse.Namespace) -> None:
    from ..models.concepts import Vocabulary
    from ..models.concepts.build import build_vocabulary, check_free
    from ..models.concepts.sources import read_icd10cm, read_obo, read_umls, terms
    from ..transforms.io.inputs import read_rows

    if not (args.umls or args.obo or args.icd10cm or args.terms or args.with_default):
        raise SitusError("no source is named. Give --umls, --obo, --icd10cm or --terms.")
    if args.umls_sources and not args.umls:
        raise SitusError("--umls-sources filters a UMLS release. Give its folder with --umls.")
    check_free(args.output)
    # The small files are read first, so that a mistake in one does not wait for UMLS.
    tables = {path: read_rows(path, terms.REQUIRED, terms.OPTIONAL, aliases=terms.ALIASES) for path in args.terms}
    sources = [*(terms.read_terms(path, rows) for path, rows in tables.items()), *map(read_obo, args.obo)]
    if args.icd10cm:
        sources.append(read_icd10cm(args.icd10cm))
    if args.umls:
        sources.insert(len(tables), read_umls(args.umls, args.umls_sources))
    if args.with_default:
        sources.append(Vocabulary.open().as_source())
    vocabulary = build_vocabulary(sources, args.output, snomed_expressions=args.snomed_expressions)
    names = ", ".join(f"{source.name} {source.release}".strip() for source in vocabulary.sources)
    print(f"{vocabulary.size:,} concepts from {names}. Use them with --vocabulary {args.output}")
