"""Rebuild the starter model: python -m recipes.relations.build DATA

DATA has corpora/ and labels/. The lexicon is compiled from the shipped vocabulary and the lists in this folder.
"""

import argparse
from pathlib import Path

import pyarrow.parquet as pq

from situs.models.concepts.lexicon import english
from situs.models.concepts.vocabulary import Vocabulary
from situs.models.labels.markup import read_marked_questions
from situs.models.labels.question_files import read_questions
from situs.models.spatial.lexicon import Lexicon
from situs.models.spatial.model import STARTER, Model
from situs.models.spatial.training import card, train
from situs.models.text.parsing import Parser

from .lexicon import compile_lexicon

RECIPE = Path(__file__).parent


def fresh_lexicon() -> Lexicon:
    entries = Vocabulary.open().as_source().entries
    names = [(name, entry.group) for entry in entries for name in (entry.name, *entry.synonyms)]
    return compile_lexicon(names, list(english()))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--keep-lexicon", action="store_true", help="use the starter's, and compile none")
    args = arguments.parse_args()
    data = args.data
    texts = {}
    for corpus in ("question", "note"):
        columns = pq.read_table(data / f"corpora/{corpus}s.parquet").to_pydict()
        texts |= dict(zip(columns[f"{corpus}_id"], columns["text"]))
    label_sets = {
        "model-labelled sentences of public questions": read_questions(data / "labels", lambda _: texts),
        "more of them, and of sample clinical notes": read_questions(RECIPE / "labels", lambda _: texts),
        "synthetic sentences": read_marked_questions(RECIPE / "synthetic"),
    }
    parser, lexicon = Parser(), Model.read().lexicon if args.keep_lexicon else fresh_lexicon()
    examples = [example for examples in label_sets.values() for example in examples]
    model = train(examples, lexicon, parser)
    model.store(card(label_sets.items(), parser)).write(STARTER, overwrite=True)


if __name__ == "__main__":
    main()
