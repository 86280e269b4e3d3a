"""Distil static word vectors from all-MiniLM-L6-v2. Needs huggingface_hub and tokenizers<0.23."""

import argparse
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from huggingface_hub import hf_hub_download
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from situs.models.text.parsing.runtime import open_session

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 64


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="Parquet files whose words get vectors")
    corpora = parser.parse_args().corpora
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()
    encoder = open_session(hf_hub_download(ENCODER, "onnx/model.onnx"))

    texts = [text for path in corpora for text in pq.read_table(path)["text"].to_pylist()]
    counts = Counter(word for text in texts for word in set(re.findall("[a-z]{1,24}", text.lower())))
    common = [word for word, rank in tokenizer.get_vocab().items() if rank < 22_000 and re.fullmatch("[a-z]+", word)]
    pieces = {word: tokenizer.encode(word).ids for word in sorted({*counts, *common})}
    words = sorted(pieces, key=lambda word: len(pieces[word]))

    vectors = []
    for _, group in groupby(words, key=lambda word: len(pieces[word])):
        ids = np.array([pieces[word] for word in group])
        for batch in np.array_split(ids, len(ids) // 256 + 1):
            inputs = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
            vectors.append(encoder.run(None, inputs)[0].mean(1))
    full = normalize(np.concatenate(vectors))
    # The axes are fitted to the words that medical text uses most.
    axes = PCA(DIMENSIONS, random_state=0).fit(full[[counts[word] >= 3 for word in words]])
    small = normalize(axes.transform(full))
    np.savez_compressed(
        Path(__file__).parents[2] / "models/text/vectors/vectors.npz",
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        vectors=np.round(small * 127).astype(np.int8),
    )


if __name__ == "__main__":
    main()
