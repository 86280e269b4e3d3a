"""The parts of Stanza's tagger and parser, over sequences of one length: tensors are (position, sequence, feature).

They use the Stanza model's own weights, so training a part trains the model. compile.py exports them.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, linear, pad


class Graph(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        for module in model.modules():
            if isinstance(module, nn.LSTM):
                module.batch_first = False


class Speller(Graph):
    def forward(self, characters: Tensor, words: Tensor) -> Tensor:
        reader = self.model.charmodel
        inputs = _look_up(reader.char_emb, characters)
        states = _run_lstm(reader.charlstm.lstm, inputs, reader.charlstm_h_init, reader.charlstm_c_init)
        spelling = self.model.trans_char((states * reader.char_attn(states).sigmoid()).sum(0))
        return torch.cat([_look_up(self.model.word_emb, words), spelling], 1)


class Tagger(Graph):
    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        model = self.model
        states = _run_highway(model.taggerlstm, words, model.taggerlstm_h_init, model.taggerlstm_c_init)
        hidden = model.upos_hid(states).relu()
        return model.upos_clf(hidden), model.tag_clf["xpos"](hidden)


class Attacher(Graph):
    def forward(self, words: Tensor, lemmas: Tensor, upos: Tensor, xpos: Tensor) -> tuple[Tensor, ...]:
        model, grid = self.model, (words.shape[0], words.shape[1], -1)
        tags = _look_up(model.upos_emb, upos) + _look_up(model.xpos_emb, xpos)
        inputs = torch.cat([_look_up(model.word_emb, words), _look_up(model.lemma_emb, lemmas), tags], 2)
        states = _run_highway(model.parserlstm, inputs, model.parserlstm_h_init, model.parserlstm_c_init)
        dependents, governors = _sides(model.unlabeled, states)
        dependents = (dependents @ model.unlabeled.scorer.W_bilin.weight[..., 0]).reshape(grid)
        arcs = dependents.transpose(0, 1) @ governors.reshape(grid).permute(1, 2, 0)
        return arcs, *(side.reshape(grid) for side in _sides(model.deprel, states))


class Labeller(Graph):
    """Stanza scores every relation for every pair of words; this scores only the pairs that were chosen."""

    def forward(self, dependents: Tensor, governors: Tensor) -> Tensor:
        # With a column a pair, the products are taken along long rows, which is several times quicker.
        bilinear, products = self.model.deprel.scorer.W_bilin, dependents.T[:, None] * governors.T[None]
        return torch.addmm(bilinear.bias[:, None], bilinear.weight.flatten(0, 1).T, products.flatten(0, 1)).T


def _look_up(table: nn.Embedding, ids: Tensor) -> Tensor:
    return embedding(ids, table.weight).float()


def _run_lstm(lstm: nn.LSTM, inputs: Tensor, h: Tensor, c: Tensor) -> Tensor:
    return lstm(inputs, (h.expand(-1, inputs.shape[1], -1), c.expand(-1, inputs.shape[1], -1)))[0]


def _run_highway(stack: Any, inputs: Tensor, h: Tensor, c: Tensor) -> Tensor:
    """The result has a row a word. On such a table ONNX Runtime does a linear layer and its activation in one step."""
    rows = inputs.flatten(0, 1)
    for layer, (packed, gate, highway) in enumerate(zip(stack.lstm, stack.gate, stack.highway)):
        directions = slice(2 * layer, 2 * layer + 2)
        grid = rows.reshape(inputs.shape[0], inputs.shape[1], packed.lstm.input_size)
        states = _run_lstm(packed.lstm, grid, h[directions], c[directions]).reshape(-1, gate.out_features)
        rows = states + gate(rows).sigmoid() * highway(rows).tanh()
    return rows


def _sides(scorer: Any, states: Tensor) -> list[Tensor]:
    """A biaffine scorer's view of each word as a dependent, and as a governor. Each gains a last output that is 1."""
    return [
        linear(states, pad(side.weight, (0, 0, 0, 1)), pad(side.bias, (0, 1), value=1)).relu()
        for side in (scorer.W1, scorer.W2)
    ]
