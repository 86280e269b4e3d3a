"""Count the features of the labelled questions. A model that is built on another leaves the common ones alone.

python -m recipes.relations.frequencies DATA
"""

import sys
from pathlib import Path

from situs.models.spatial.frequencies import write_frequencies
from situs.models.spatial.gold import Gold
from situs.models.spatial.joint import mention_set, relation_sets
from situs.models.spatial.model import Model
from situs.models.spatial.status.model import training_sets
from situs.models.text.parsing import Parser

from .label_sets import FINDINGS, NOTES, REVIEWS, LabelSets, read_label_sets, read_texts


def count_features(label_sets: LabelSets, model: Model, parser: Parser) -> None:
    questions = [
        each for name, examples in label_sets.items() if name not in (NOTES, REVIEWS, FINDINGS) for each in examples
    ]
    gold = Gold(questions, model.lexicon)
    found = model.method.mentions(gold.batch)
    sets = ("mention", mention_set(gold)), *relation_sets(gold, parser), *training_sets(gold, found)
    write_frequencies((name, each.features) for name, each in sets)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    count_features(read_label_sets(data, read_texts(data)), Model.read(), Parser())
