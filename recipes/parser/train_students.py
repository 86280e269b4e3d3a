"""Train Stanza's tagger and graph parser together on gold and model-labelled sentences."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from corpus import Sentence, column, load, word_count
from noise import restyle
from stanza.models import parser as parser_cli
from stanza.models import tagger as tagger_cli
from stanza.models.common.vocab import EMPTY_ID, VOCAB_PREFIX, BaseVocab, CharVocab
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.lemma.trainer import Trainer as LemmaTrainer
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.pos.vocab import FeatureVocab, MultiVocab, WordVocab
from students import Students, Table
from training import DEVICE, half_precision, on_device, progress, seed_all

MAX_WORDS, LEMMAS = 80, 3000
# Each corpus's share of the training words, and the number of restyled copies of it.
CORPORA = {"ewt-train": (0.35, 6), "notes-labelled": (0.45, 1), "questions-labelled": (0.20, 4)}
SHARED_SETTINGS = {
    "lang": "en",
    "shorthand": "en_clinical",
    "pretrain": False,
    "charlm": False,
    "rec_dropout": 0,
    "char_rec_dropout": 0,
    "word_dropout": 0.0,
    "device": None,
    "optim": "adam",
}
TAGGER_SETTINGS = {
    "batch_size": 1000,
    "word_emb_dim": 48,
    "char_emb_dim": 16,
    "char_hidden_dim": 32,
    "transformed_dim": 24,
    "hidden_dim": 64,
    "num_layers": 1,
    "deep_biaff_hidden_dim": 64,
}
PARSER_SETTINGS = {
    "batch_size": 2000,
    "char": False,
    "use_ufeats": False,
    "use_arc_embedding": False,
    "linearization": False,
    "distance": False,
    "word_emb_dim": 32,
    "tag_emb_dim": 24,
    "hidden_dim": 64,
    "num_layers": 2,
    "deep_biaff_hidden_dim": 40,
}


def vocab_of(units: list[str], kind: type[BaseVocab] = WordVocab, *, lower: bool = False) -> BaseVocab:
    vocab = kind(lang="en", lower=lower)
    vocab._id2unit = VOCAB_PREFIX + units
    vocab._unit2id = {unit: index for index, unit in enumerate(vocab._id2unit)}
    return vocab


def make_vocab(sentences: list[Sentence], vector_words: list[str], lemmatizer: LemmaTrainer) -> MultiVocab:
    words = column(sentences, "words")
    lemmas = Counter(map(str.lower, lemmatizer.predict_dict(zip(words, column(sentences, "upos")))))
    characters = [character for character, count in Counter("".join(words)).most_common() if count >= 10]
    upos, xpos, relations = (vocab_of(sorted(set(column(sentences, key)))) for key in ("upos", "xpos", "rel"))
    return MultiVocab(
        {
            "char": vocab_of(characters, CharVocab),
            "word": vocab_of(vector_words, lower=True),
            "lemma": vocab_of([lemma for lemma, _ in lemmas.most_common(LEMMAS)], lower=True),
            "upos": upos,
            "xpos": xpos,
            "deprel": relations,
            "feats": FeatureVocab([[["_"]]], "en"),
        }
    )


def make_trainers(args: argparse.Namespace, vocab: MultiVocab) -> tuple[TaggerTrainer, GraphTrainer]:
    shared = SHARED_SETTINGS | {"dropout": args.dropout}
    tagger_vocab = MultiVocab({name: vocab[name] for name in ("char", "word", "upos", "xpos", "feats")})
    settings = tagger_cli.parse_args(["--share_hid"]) | shared | TAGGER_SETTINGS | args.tagger
    tagger = TaggerTrainer(args=settings, vocab=tagger_vocab, device=DEVICE)
    tagger.model.tag_clf["feats"][0].bias.data[EMPTY_ID] = 1.0  # No morphological features.
    settings = parser_cli.parse_args([]) | shared | PARSER_SETTINGS | args.parser
    return tagger, GraphTrainer(args=settings, vocab=vocab, device=DEVICE, build_optimizer=False)


def mix(corpora: dict[str, list[Sentence]]) -> tuple[list[Sentence], list[float]]:
    """The corpora with their restyled copies, and the weight with which each sentence is drawn."""
    sentences, weights = [], []
    for name, (share, copies) in CORPORA.items():
        corpus = corpora[name]
        noisy = [
            restyle(sentence, lower=0.4, upper=0.05, no_final=0.4, no_commas=0.2, typos=0.35)
            for sentence in corpus * copies
        ]
        weight = share / word_count(corpus)
        sentences += corpus + noisy
        weights += [0.65 * weight] * len(corpus) + [0.35 * weight / copies] * len(noisy)
    return sentences, weights


def draw_batches(table: Table, weights: list[float], size: int) -> Iterator[np.ndarray]:
    """Drawn three at a time and sorted roughly by length, so that short sentences wait less for long ones."""
    cumulative = np.cumsum(weights) / np.sum(weights)
    while True:
        picked = np.searchsorted(cumulative, np.random.rand(3 * size) * cumulative[-1])
        picked = picked[np.argsort(table.lengths[picked] * np.random.uniform(0.6, 1.4, len(picked)))]
        words = np.cumsum(table.lengths[picked])
        yield from reversed(np.split(picked, np.searchsorted(words, words[-1] * np.array([1, 2]) / 3)))


@torch.no_grad()
def dev_scores(students: Students, dev: Table) -> str:
    upos, xpos, uas, las = 100 * students.eval()(dev, np.arange(len(dev.lengths))).float().mean(1)
    students.train()
    return f"EWT dev UPOS {upos:.2f} XPOS {xpos:.2f} greedy UAS {uas:.2f} LAS {las:.2f}"


def fit(students: Students, train: Table, weights: list[float], dev: Table, args: argparse.Namespace) -> None:
    offsets = [students.tagger_words.offset.weight, students.parser_words.offset.weight]
    rest = [weight for weight in students.parameters() if all(weight is not offset for offset in offsets)]
    groups = [{"params": offsets, "weight_decay": 0.1}, {"params": rest, "weight_decay": 0.03}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=DEVICE == "cuda")
    for step, (spent, picked) in enumerate(zip(progress(args.seconds), draw_batches(train, weights, args.batch)), 1):
        for group in optimizer.param_groups:
            group["lr"] = args.rate * min(spent / 0.02, 1 - spent)
        students(train, picked).backward()
        torch.nn.utils.clip_grad_norm_(offsets + rest, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 3000 == 0:
            print(args.out.stem, step, dev_scores(students, dev), flush=True)
    print(args.out.stem, step, dev_scores(students, dev), flush=True)


@torch.no_grad()
def save_students(students: Students, tagger: TaggerTrainer, parser: GraphTrainer, path: Path) -> None:
    """Both of Stanza's checkpoints in one file, at half precision."""
    tagger.model.word_emb.weight.copy_(students.tagger_words.table())
    parser.model.word_emb.weight.copy_(students.parser_words.table())
    torch.save({"pos": half_precision(tagger, path), "depparse": half_precision(parser, path)}, path)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="file for both models; see package.py")
    parser.add_argument("--tagger", type=json.loads, default={}, help="Stanza tagger settings, as JSON")
    parser.add_argument("--parser", type=json.loads, default={}, help="Stanza parser settings, as JSON")
    parser.add_argument("--dropout", type=float, default=0.12)
    parser.add_argument("--rate", type=float, default=6e-3)
    parser.add_argument("--batch", type=int, default=512, help="sentences")
    parser.add_argument("--seconds", type=float, default=400)
    parser.add_argument("--limit", type=int, help="sentences to read from each corpus, for a dry run")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    seed_all(0)
    torch.backends.cuda.matmul.allow_tf32 = True

    corpora = {
        name: [sentence for sentence in load(args.data, name)[: args.limit] if len(sentence["words"]) <= MAX_WORDS]
        for name in CORPORA
    }
    plain = [sentence for corpus in corpora.values() for sentence in corpus]
    counts = Counter(map(str.lower, column(plain, "words")))
    lemmatizer = LemmaTrainer(model_file=str(args.data / "lemma.pt"))
    stored = np.load(args.data / "vectors.npz")
    vocab = make_vocab(plain, str(stored["words"]).split("\n"), lemmatizer)
    vectors = torch.nn.functional.pad(on_device(stored["vectors"]).float() / 20, (0, 0, len(VOCAB_PREFIX), 0))

    sentences, weights = mix(corpora)
    spellings: dict[str, int] = {}
    train = Table(sentences, spellings, vocab)
    dev = Table(load(args.data, "ewt-dev")[: args.limit], spellings, vocab)
    del sentences, corpora, plain

    tagger, parser = make_trainers(args, vocab)
    students = Students(tagger.model, parser.model, vectors, spellings, lemmatizer.pos_dict, counts).to(DEVICE)
    fit(students, train, weights, dev, args)
    save_students(students, tagger, parser, args.out)


if __name__ == "__main__":
    main()
