"""Rebuild the starter model: python -m recipes.relations.build DATA

DATA has corpora/ and labels/. The lexicon is compiled from the shipped vocabulary and the lists in this folder.
"""

import argparse
from pathlib import Path

from situs.models.concepts.lexicon import english
from situs.models.concepts.vocabulary import Vocabulary
from situs.models.spatial.lexicon import Lexicon
from situs.models.spatial.model import STARTER, Model
from situs.models.spatial.training import card, train
from situs.models.text.parsing import Parser

from .frequencies import count_features
from .label_sets import examples_of, read_label_sets, read_texts
from .lexicon import compile_lexicon


def fresh_lexicon() -> Lexicon:
    entries = Vocabulary.open().as_source().entries
    names = [(name, entry.group) for entry in entries for name in (entry.name, *entry.synonyms)]
    # The general complaints, such as "dysfunction", are only ever broader concepts.
    names = [(name, group) for name, group in names if group != "general"]
    return compile_lexicon(names, list(english()))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--keep-lexicon", action="store_true", help="use the starter's, and compile none")
    args = arguments.parse_args()
    label_sets = read_label_sets(args.data, read_texts(args.data))
    parser, lexicon = Parser(), Model.read().lexicon if args.keep_lexicon else fresh_lexicon()
    model = train(examples_of(label_sets), lexicon, parser)
    model.store(card(label_sets.items(), parser)).write(STARTER, overwrite=True)
    count_features(label_sets, model, parser)


if __name__ == "__main__":
    main()
