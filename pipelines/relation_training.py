"""Read labelled questions, and train a model of mentions and relations on them."""

import argparse
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..models.errors import SitusError
from ..models.learning.storage import StoredModel
from ..models.spatial.labels import Example, read_examples
from ..models.spatial.markup import read_marked
from ..models.spatial.model import STARTER, Model
from ..models.spatial.training import adapt, card, size, train
from ..models.text.parsing import Parser
from ..transforms.io.inputs import read_texts
from .arguments import input_options
from .local_paths import local_path
from .stored_labels import label_files


def train_relations(args: argparse.Namespace) -> None:
    output = local_path(args.output)
    if (output / "relations.json").exists() and not args.overwrite:
        raise SitusError(f"{output} already holds a model for relations. Name another --output, or add --overwrite.")
    stored, parser = StoredModel.read(args.models or STARTER, "relations"), Parser(args.parser)
    sets = read_label_sets(args)
    examples = [example for examples in sets for example in examples]
    builds_on = not args.from_scratch and args.features != "paper"
    base = Model.of(stored)
    model = adapt(examples, base, parser) if builds_on else train(examples, base.lexicon, parser, args.features)
    names = [path.resolve().name for path in (args.labels, *args.extra)]
    model.store(card(zip(names, sets), parser, stored if builds_on else None)).write(output, overwrite=args.overwrite)
    how, counts = f"on top of {args.models or 'the starter model'}" if builds_on else "from scratch", size(examples)
    print(f"Trained {how} on {counts['sentences']:,} sentences and {counts['relations']:,} relations.")
    if not builds_on and args.features != "paper" and (unlabelled := _unlabelled(examples)):
        print(f"The labels mark nothing as {', '.join(unlabelled)}, so neither will this model.")
    print(f"Use it with: situs questions --models {output}")


def read_label_sets(args: argparse.Namespace) -> list[list[Example]]:
    """The examples of --labels, and then of each --extra."""
    options = input_options(args, "question_id")

    def texts(ids: Collection[str]) -> dict[str, str]:
        sources = [*(replace(options, path=path) for path in args.extra_input), options]
        return {id_: text for source in sources for id_, text in read_texts(source, ids).items()}

    def read(path: Path) -> list[Example]:
        is_marked = path.suffix == ".txt" or (any(path.glob("*.txt")) and not any(path.glob("*.parquet")))
        if is_marked:
            return read_marked(path)
        with label_files(path, "questions", texts) as files:
            return read_examples(files, texts)

    return [read(path) for path in (args.labels, *args.extra)]


def _unlabelled(examples: Sequence[Example]) -> list[str]:
    mentions = [mention for example in examples for mention in example.mentions]
    marked = {
        "a predicate": any(mention.kind == "predicate" for mention in mentions),
        "negated": any(mention.negated for mention in mentions),
        "hypothetical": any(mention.hypothetical for mention in mentions),
        "someone else's": any(mention.other for mention in mentions),
    }
    return [name for name, present in marked.items() if not present]
