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
from situs.models.spatial.model import STARTER
from situs.models.spatial.training import card, train
from situs.models.text.parsing import Parser

from .lexicon import compile_lexicon

RECIPE = Path(__file__).parent


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    data = arguments.parse_args().data
    texts = {}
    for corpus in ("question", "note"):
        columns = pq.read_table(data / f"corpora/{corpus}s.parquet").to_pydict()
        texts |= dict(zip(columns[f"{corpus}_id"], columns["text"]))
    label_sets = {
        "model-labelled sentences of public questions": read_questions(data / "labels", lambda _: texts),
        "more of them, and of sample clinical notes": read_questions(RECIPE / "labels", lambda _: texts),
        "synthetic sentences": read_marked_questions(RECIPE / "synthetic"),
    }
    entries = Vocabulary.open().as_source().entries
    names = [(name, entry.group) for entry in entries for name in (entry.name, *entry.synonyms)]
    parser = Parser()
    examples = [example for examples in label_sets.values() for example in examples]
    model = train(examples, compile_lexicon(names, list(english())), parser)
    model.store(card(label_sets.items(), parser)).write(STARTER, overwrite=True)


if __name__ == "__main__":
    main()
