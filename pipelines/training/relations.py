"""Read labelled questions, and train a model of mentions and relations on them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ...models.spatial.labels import Example, read_examples
from ...models.spatial.markup import read_marked
from ...transforms.io.inputs import read_texts
from ..labelling.stored_labels import label_files
from ..options import RelationLabelOptions


def read_label_sets(args: RelationLabelOptions) -> list[list[Example]]:
    """The examples of --labels, and then of each --extra."""
    options = args.input_options("question_id")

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


def never_labelled(examples: Sequence[Example]) -> list[str]:
    mentions = [mention for example in examples for mention in example.mentions]
    marked = {
        "a predicate": any(mention.kind == "predicate" for mention in mentions),
        "negated": any(mention.negated for mention in mentions),
        "hypothetical": any(mention.hypothetical for mention in mentions),
        "someone else's": any(mention.other for mention in mentions),
    }
    return [name for name, present in marked.items() if not present]
