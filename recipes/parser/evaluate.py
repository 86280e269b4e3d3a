"""Score a model folder through stanza.Pipeline with the CoNLL 2018 scorer."""

import argparse
import io
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import stanza
import torch
from corpus import Sentence, read_ewt, read_gentle_medical, text_of, word_count
from noise import restyle
from udtools.udeval import evaluate, load_conllu

Row = tuple[str, str, str, str, int, str]

FIELDS = ("words", "lemma", "upos", "xpos", "head", "rel")
METRICS = ("Words", "Sentences", "UPOS", "XPOS", "Lemmas", "UAS", "LAS")


def as_treebank(sentences: Iterable[Iterable[Row]]) -> Any:
    """The scorer's form of the sentences, with lemmas in lower case."""
    lines = []
    for rows in sentences:
        for number, (word, lemma, upos, xpos, head, relation) in enumerate(rows, 1):
            lines.append(f"{number}\t{word}\t{lemma.lower()}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_\n")
        lines.append("\n")
    return load_conllu(io.StringIO("".join(lines)), "", {})


def print_scores(name: str, gold: list[Sentence], document: stanza.Document) -> None:
    expected = as_treebank(zip(*(sentence[key] for key in FIELDS)) for sentence in gold)
    found = as_treebank(
        [(word.text, word.lemma or "_", word.upos, word.xpos, word.head, word.deprel) for word in sentence.words]
        for sentence in document.sentences
    )
    scores = evaluate(expected, found)
    print(f"| {name} | " + " | ".join(f"{100 * scores[metric].f1:.1f}" for metric in METRICS) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--ewt", type=Path, required=True)
    parser.add_argument("--gentle", type=Path)
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    torch.set_num_threads(1)
    random.seed(0)
    options = {"processors": "tokenize,pos,lemma,depparse", "download_method": None, "verbose": False}
    from_text = stanza.Pipeline("en", dir=args.model, **options)
    from_words = stanza.Pipeline("en", dir=args.model, tokenize_pretokenized=True, **options)
    ewt = read_ewt(args.ewt, args.split)
    test_sets = {f"EWT {args.split}": ewt}
    if args.gentle:
        test_sets["GENTLE medical"] = read_gentle_medical(args.gentle)

    print("| | " + " | ".join(METRICS) + " |\n|---" + "|--:" * len(METRICS) + "|")
    for name, gold in test_sets.items():
        print_scores(f"{name}, gold tokens", gold, from_words([sentence["words"] for sentence in gold]))
        print_scores(f"{name}, raw text", gold, from_text(text_of(gold)))
    noisy = [restyle(sentence, lower=1, no_final=1, no_commas=1, typos=1) for sentence in ewt]
    parsed = from_words([sentence["words"] for sentence in noisy])
    print_scores(f"EWT {args.split} made sloppy, gold tokens", noisy, parsed)
    print({name: (len(gold), word_count(gold)) for name, gold in test_sets.items()})


if __name__ == "__main__":
    main()
