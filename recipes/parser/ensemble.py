"""Run one teacher, or several as one, over a corpus."""

import random
from pathlib import Path

import numpy as np
import torch
from corpus import Sentence, column, load
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root
from teacher import Teacher, autocast, padded

MAX_WORDS = 100

torch.backends.cuda.enable_cudnn_sdp(False)  # It replans for every new batch shape.


def load_short(data: Path, name: str, limit: int | None) -> list[Sentence]:
    """The sentences of a corpus that are short enough for a teacher."""
    return [sentence for sentence in load(data, name) if len(sentence["words"]) <= MAX_WORDS][:limit]


def batches(sentences: list[Sentence], words: int) -> list[list[Sentence]]:
    """Shuffled batches of sentences of similar length, about `words` words each."""
    full, batch = [], []
    for sentence in sorted(sentences, key=lambda sentence: len(sentence["words"]) * random.uniform(0.8, 1.2)):
        batch.append(sentence)
        if len(batch) * (len(sentence["words"]) + 2) >= words:
            full.append(batch)
            batch = []
    if batch:
        full.append(batch)
    random.shuffle(full)
    return full


@torch.no_grad()
def annotate(teachers: list[Teacher], sentences: list[Sentence]) -> list[Sentence]:
    """Copies of the sentences, labelled by the mean of the teachers' log probabilities."""
    copies = [{"words": sentence["words"], "spaces": sentence["spaces"]} for sentence in sentences]
    labels = teachers[0].labels
    root = labels["rel"].index("root")
    for batch in batches(copies, 12_000):
        with autocast():
            votes = [teacher.eval()(batch) for teacher in teachers]
            upos = sum(vote.upos.log_softmax(-1) for vote in votes)
            xpos = sum(vote.xpos.log_softmax(-1) for vote in votes)
            arcs = sum(vote.arcs.log_softmax(-1) for vote in votes)
            for sentence, scores in zip(batch, arcs.cpu().numpy()):
                size = len(sentence["words"]) + 1
                tree = chuliu_edmonds_one_root(scores[:size, :size].astype(np.float64))
                sentence["head"] = [int(head) for head in tree[1:]]
            heads = padded([sentence["head"] for sentence in batch])
            relations = sum(vote.relations(heads).log_softmax(-1) for vote in votes)
            relations[..., root] = torch.where(heads == 0, 1.0, -1e9)
        for key, scores in (("upos", upos), ("xpos", xpos), ("rel", relations)):
            for sentence, best in zip(batch, scores.argmax(-1).tolist()):
                sentence[key] = [labels[key][index] for index in best[: len(sentence["words"])]]
    return copies


def dev_scores(teachers: list[Teacher], dev: list[Sentence]) -> str:
    found = annotate(teachers, dev)
    upos, xpos, head, relation = (
        np.array(column(dev, key)) == np.array(column(found, key)) for key in ("upos", "xpos", "head", "rel")
    )
    scores = {"UPOS": upos, "XPOS": xpos, "UAS": head, "LAS (with subtypes)": head & relation}
    return "EWT dev " + " ".join(f"{name} {100 * right.mean():.2f}" for name, right in scores.items())
