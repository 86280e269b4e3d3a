"""The teacher: MiniLM under a joint tagger and biaffine parser."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from corpus import Sentence, column
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from training import DEVICE, on_device
from transformers import BertConfig, BertModel

UNK, CLS, SEP, MASK = 100, 101, 102, 103
MAX_PIECES = 5
WIDTH, RELATION_WIDTH = 384, 128
MIXED_LAYERS = (6, 8, 10, 12)
IGNORED = -1

autocast = functools.partial(torch.autocast, DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


class Encoding(NamedTuple):
    layers: tuple[Tensor, ...]
    starts: Tensor
    """The first piece of the root symbol, of each word, and of the end mark."""
    pieces: Tensor
    masked: Tensor


class Scores(NamedTuple):
    upos: Tensor
    xpos: Tensor
    arcs: Tensor
    relations: Callable[[Tensor], Tensor]
    """Scores each word's relation to the head given for it."""


def padded(rows: list[list[int]], fill: int = 0) -> Tensor:
    grid = np.full((len(rows), max(map(len, rows))), fill, np.int64)
    for index, row in enumerate(rows):
        grid[index, : len(row)] = row
    return on_device(grid)


def _with_bias(states: Tensor) -> Tensor:
    return pad(states, (0, 1), value=1.0)


def _word_loss(scores: Tensor, gold: Tensor) -> Tensor:
    return cross_entropy(scores.flatten(0, 1), gold.flatten(), ignore_index=IGNORED)


class Teacher(nn.Module):
    def __init__(self, data: Path, gold: list[Sentence]) -> None:
        super().__init__()
        self.labels = {key: sorted(set(column(gold, key))) for key in ("upos", "xpos", "rel")}
        self.ids = {key: {label: index for index, label in enumerate(labels)} for key, labels in self.labels.items()}
        self.tokenizer = Tokenizer.from_file(str(data / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.pieces = functools.cache(self._pieces)
        self.bert = BertModel(BertConfig.from_json_file(data / "config.json"), add_pooling_layer=False)
        packed = torch.load(data / "encoder.pt")
        self.bert.load_state_dict({name: weight.float() * scale for name, (weight, scale) in packed.items()})
        self.case = nn.Embedding(4, WIDTH, _weight=torch.zeros(4, WIDTH))  # The encoder is uncased.
        self.mix = nn.Parameter(torch.zeros(len(MIXED_LAYERS)))
        self.norm = nn.LayerNorm(2 * WIDTH)
        self.lstm = nn.LSTM(2 * WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.upos, self.xpos = (nn.Linear(2 * WIDTH, len(self.labels[key])) for key in ("upos", "xpos"))
        self.mlp = nn.Linear(2 * WIDTH, 2 * WIDTH + 2 * RELATION_WIDTH)
        self.arc = nn.Parameter(torch.zeros(WIDTH + 1, WIDTH))
        self.rel = nn.Parameter(torch.zeros(RELATION_WIDTH + 1, len(self.labels["rel"]) * (RELATION_WIDTH + 1)))
        self.mlm = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.LayerNorm(WIDTH))
        self.mlm_bias = nn.Parameter(torch.zeros(self.bert.config.vocab_size))
        self.drop = nn.Dropout(0.25)

    def _pieces(self, word: str) -> tuple[list[int], list[int]]:
        """A word's pieces, and its case for each: 1 lower, 2 capitalized, 3 upper."""
        pieces = self.tokenizer.encode(word, add_special_tokens=False).ids or [UNK]
        if len(pieces) > MAX_PIECES:
            pieces = pieces[: MAX_PIECES - 2] + pieces[-2:]
        case = 3 if word.isupper() and len(word) > 1 else 2 if word[0].isupper() else 1
        return pieces, [case] * len(pieces)

    def encode(self, batch: list[Sentence], mask_rate: float = 0.0) -> Encoding:
        piece_rows, case_rows, start_rows = [], [], []
        for sentence in batch:
            piece_row, case_row, start_row = [CLS], [0], [0]
            for word in sentence["words"]:
                word_pieces, word_cases = self.pieces(word)
                start_row.append(len(piece_row))
                piece_row += word_pieces
                case_row += word_cases
            piece_rows.append([*piece_row, SEP])
            case_rows.append([*case_row, 0])
            start_rows.append([*start_row, len(piece_row)])
        pieces, cases = padded(piece_rows), padded(case_rows)
        masked = (torch.rand(pieces.shape, device=DEVICE) < mask_rate) & (cases > 0)
        inputs = self.bert.embeddings.word_embeddings(pieces.masked_fill(masked, MASK)) + self.case(cases)
        layers = self.bert(inputs_embeds=inputs, attention_mask=pieces > 0, output_hidden_states=True).hidden_states
        return Encoding(layers, padded(start_rows, 1), pieces, masked)

    def forward(self, batch: list[Sentence]) -> Scores:
        layers, starts, _, _ = self.encode(batch, 0.05 if self.training else 0.0)
        mixed = sum(weight * layers[depth] for weight, depth in zip(self.mix.softmax(0), MIXED_LAYERS))
        rows = torch.arange(len(batch), device=DEVICE)[:, None]
        # A word is its first piece and its last.
        words = self.norm(torch.cat([mixed[rows, starts[:, :-1]], mixed[rows, starts[:, 1:] - 1]], -1))
        lengths = torch.tensor([len(sentence["words"]) + 1 for sentence in batch])
        context = self.lstm(pack_padded_sequence(self.drop(words), lengths, batch_first=True, enforce_sorted=False))[0]
        states = self.drop(words + pad_packed_sequence(context, batch_first=True)[0])
        sides = self.drop(gelu(self.mlp(states))).split([WIDTH, WIDTH, RELATION_WIDTH, RELATION_WIDTH], -1)
        arc_dependents, arc_governors, relation_dependents, relation_governors = sides
        arcs = (_with_bias(arc_dependents) @ self.arc @ arc_governors.transpose(1, 2)).float()
        padding = (torch.arange(states.size(1)) >= lengths[:, None]).to(DEVICE)
        arcs = arcs.masked_fill(padding[:, None], -1e4)

        def relations(heads: Tensor) -> Tensor:
            left = (_with_bias(relation_dependents[:, 1:]) @ self.rel).unflatten(-1, (-1, RELATION_WIDTH + 1))
            return (left @ _with_bias(relation_governors[rows, heads])[..., None])[..., 0].float()

        return Scores(self.upos(states[:, 1:]).float(), self.xpos(states[:, 1:]).float(), arcs, relations)

    def parsing_loss(self, batch: list[Sentence]) -> Tensor:
        def gold(key: str) -> Tensor:
            return padded([[self.ids[key][label] for label in sentence[key]] for sentence in batch], IGNORED)

        scores = self(batch)
        xpos_loss = _word_loss(scores.xpos, gold("xpos"))
        if "head" not in batch[0]:  # CRAFT
            return 0.5 * xpos_loss
        heads = padded([sentence["head"] for sentence in batch], IGNORED)
        return (
            xpos_loss
            + _word_loss(scores.upos, gold("upos"))
            + _word_loss(scores.arcs[:, 1:], heads)
            + _word_loss(scores.relations(heads.clamp_min(0)), gold("rel"))
        )

    def masked_word_loss(self, batch: list[Sentence]) -> Tensor:
        layers, _, pieces, masked = self.encode(batch, 0.18)
        scores = self.mlm(layers[-1][masked]) @ self.bert.embeddings.word_embeddings.weight.T
        return cross_entropy(scores.float() + self.mlm_bias, pieces[masked])
