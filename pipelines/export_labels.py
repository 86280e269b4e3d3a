"""Write a label store as label files, with the texts that they index."""

import argparse

from .arguments import add_output_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", required=True, metavar="FILE", help="the store of `situs label`")
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..review.labelling.store import Store
    from .stored_labels import harvest, write_label_files

    store = Store.open(args.store)
    write_label_files(args.output, store.job, harvest(store), overwrite=args.overwrite)
