"""all-MiniLM-L6-v2's vector for each word, which the encoder starts from."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from situs.models.text.parsing.runtime import open_session

TEACHER = "Xenova/all-MiniLM-L6-v2"


def teacher_vectors(words: Sequence[str], cache: Path) -> NDArray[np.float32]:
    """Unit vectors. They take minutes, so they are kept in `cache`."""
    known = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["words"].tolist(), stored["vectors"]))
    if missing := sorted(set(words) - known.keys()):
        known |= _encode(missing)
        np.savez(cache, words=list(known), vectors=np.array(list(known.values()), np.float16))
    vectors = np.array([known[word] for word in words], np.float16).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _encode(words: list[str]) -> dict[str, NDArray[np.float32]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    tokenizer.no_padding()
    session = open_session(hf_hub_download(TEACHER, "onnx/model.onnx"))
    pieces = {word: tokenizer.encode(word).ids for word in words}
    vectors = {}
    for _, group in groupby(sorted(words, key=lambda word: len(pieces[word])), key=lambda word: len(pieces[word])):
        same_length = list(group)
        for start in range(0, len(same_length), 256):
            batch = same_length[start : start + 256]
            ids = np.array([pieces[word] for word in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.update(zip(batch, session.run(None, inputs)[0].mean(1)))
    return vectors
