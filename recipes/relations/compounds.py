"""Make the labels of complaints divide a site from its complaint as the labels of relations do.

"Heart disease" is a site and a disorder there, and "head cold" is one disorder. Labels that mark no sites vary.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from situs.models.labels.records import LabelledQuestion, Marks, MentionLabel


def with_compounds_alike(examples: Sequence[LabelledQuestion]) -> list[LabelledQuestion]:
    sizes = _complaint_sizes([each for each in examples if Marks.SITES in each.marks])
    return [each if Marks.SITES in each.marks else _relabelled(each, sizes) for each in examples]


def _complaint_sizes(examples: Sequence[LabelledQuestion]) -> dict[str, int]:
    """For each compound and each disorder of several words, how many of its last characters are mostly the disorder."""
    votes = defaultdict[str, Counter[int]](Counter)
    for example in examples:
        sites = {each.end + 1: each.start for each in example.mentions if each.kind == "anatomy"}
        for each in example.mentions:
            words = example.text[sites.get(each.start, each.start) : each.end].lower()
            if each.kind == "disorder" and " " in words:
                votes[words][each.end - each.start] += 1
    return {words: sizes.most_common(1)[0][0] for words, sizes in votes.items()}


def _relabelled(example: LabelledQuestion, sizes: Mapping[str, int]) -> LabelledQuestion:
    def relabelled(mention: MentionLabel) -> MentionLabel:
        size = sizes.get(example.text[mention.start : mention.end].lower())
        return structs.replace(mention, start=mention.end - size) if size and mention.kind == "disorder" else mention

    return replace(example, mentions=list(map(relabelled, example.mentions)))
