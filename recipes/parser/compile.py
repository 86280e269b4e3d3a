"""Export the shipped Stanza networks to ONNX, with their word lists. Needs onnx. Run it whenever the weights change."""

import gzip
import json
from typing import Any

import torch
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from situs.models.text.parsing.parser import SHIPPED
from situs.models.text.parsing.stanza_pipeline import StanzaPipeline

OUTPUT = SHIPPED / "compiled"


class Graph(nn.Module):
    """A part of a Stanza model, over sequences of one length: tensors are (position, sequence, feature)."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        for module in model.modules():
            if isinstance(module, nn.LSTM):
                module.batch_first = False
            if isinstance(module, nn.Embedding):
                module.half()  # As the checkpoints store them, so nothing is lost.


def look_up(table: nn.Embedding, ids: Tensor) -> Tensor:
    return embedding(ids, table.weight).float()


def run_lstm(lstm: nn.LSTM, inputs: Tensor, h: Tensor, c: Tensor) -> Tensor:
    return lstm(inputs, (h.expand(-1, inputs.shape[1], -1), c.expand(-1, inputs.shape[1], -1)))[0]


def run_highway(stack: Any, inputs: Tensor, h: Tensor, c: Tensor) -> Tensor:
    """The result has a row a word. On such a table ONNX Runtime does a linear layer and its activation in one step."""
    rows = inputs.flatten(0, 1)
    for layer, (packed, gate, highway) in enumerate(zip(stack.lstm, stack.gate, stack.highway)):
        directions = slice(2 * layer, 2 * layer + 2)
        grid = rows.reshape(inputs.shape[0], inputs.shape[1], packed.lstm.input_size)
        states = run_lstm(packed.lstm, grid, h[directions], c[directions]).reshape(-1, gate.out_features)
        rows = states + gate(rows).sigmoid() * highway(rows).tanh()
    return rows


def sides(scorer: Any) -> nn.ModuleList:
    """A biaffine scorer's view of a word as a dependent, and as a governor. Each gains a last output that is 1."""
    layers = nn.ModuleList(nn.Linear(side.in_features, side.out_features + 1) for side in (scorer.W1, scorer.W2))
    for layer, side in zip(layers, (scorer.W1, scorer.W2)):
        layer.load_state_dict({"weight": pad(side.weight, (0, 0, 0, 1)), "bias": pad(side.bias, (0, 1), value=1)})
    return layers


class Speller(Graph):
    def forward(self, characters: Tensor, words: Tensor) -> Tensor:
        reader = self.model.charmodel
        inputs = look_up(reader.char_emb, characters)
        states = run_lstm(reader.charlstm.lstm, inputs, reader.charlstm_h_init, reader.charlstm_c_init)
        spelling = self.model.trans_char((states * reader.char_attn(states).sigmoid()).sum(0))
        return torch.cat([look_up(self.model.word_emb, words), spelling], 1)


class Tagger(Graph):
    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        model = self.model
        hidden = model.upos_hid(run_highway(model.taggerlstm, words, model.taggerlstm_h_init, model.taggerlstm_c_init))
        return model.upos_clf(hidden.relu()), model.tag_clf["xpos"](hidden.relu())


class Attacher(Graph):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.arc_sides, self.relation_sides = sides(model.unlabeled), sides(model.deprel)

    def forward(self, words: Tensor, lemmas: Tensor, upos: Tensor, xpos: Tensor) -> tuple[Tensor, ...]:
        model, grid = self.model, (words.shape[0], words.shape[1], -1)
        tags = look_up(model.upos_emb, upos) + look_up(model.xpos_emb, xpos)
        inputs = torch.cat([look_up(model.word_emb, words), look_up(model.lemma_emb, lemmas), tags], 2)
        states = run_highway(model.parserlstm, inputs, model.parserlstm_h_init, model.parserlstm_c_init)
        dependents, governors = (side(states).relu() for side in self.arc_sides)
        dependents = (dependents @ model.unlabeled.scorer.W_bilin.weight[..., 0]).reshape(grid)
        arcs = dependents.transpose(0, 1) @ governors.reshape(grid).permute(1, 2, 0)
        return arcs, *(side(states).relu().reshape(grid) for side in self.relation_sides)


class Labeller(Graph):
    """Stanza scores every relation for every pair of words; this scores only the pairs that were chosen."""

    def forward(self, dependents: Tensor, governors: Tensor) -> Tensor:
        # With a column a pair, the products are taken along long rows, which is several times quicker.
        bilinear, products = self.model.deprel.scorer.W_bilin, dependents.T[:, None] * governors.T[None]
        return torch.addmm(bilinear.bias[:, None], bilinear.weight.flatten(0, 1).T, products.flatten(0, 1)).T


def export(graph: Graph, **inputs: tuple[Tensor, list[str]]) -> None:
    """Each input is an example, and the names of its axes that vary."""
    torch.onnx.export(
        graph.eval(),
        tuple(example for example, _ in inputs.values()),
        OUTPUT / f"{type(graph).__name__.lower()}.onnx",
        input_names=list(inputs),
        dynamic_axes={name: dict(enumerate(axes)) for name, (_, axes) in inputs.items()},
        dynamo=False,
    )


def main() -> None:
    processors = StanzaPipeline(SHIPPED).stanza.processors
    tagger, parser = processors["pos"].trainer.model, processors["depparse"].trainer.model
    grid, ids = ["position", "sequence"], torch.ones(3, 2, dtype=torch.int64)
    pairs = torch.ones(2, parser.args["deep_biaff_hidden_dim"] + 1), ["pair"]
    export(Speller(tagger), characters=(ids, grid), words=(ids[0], ["sequence"]))
    export(Tagger(tagger), words=(torch.ones(3, 2, tagger.taggerlstm.input_size), grid))
    export(Attacher(parser), **{name: (ids.clone(), grid) for name in ("words", "lemmas", "upos", "xpos")})
    export(Labeller(parser), dependents=pairs, governors=(pairs[0].clone(), pairs[1]))

    def units(vocabulary: Any) -> list[str]:
        return vocabulary.unmap(range(len(vocabulary)))

    assert all(units(tagger.vocab[name]) == units(parser.vocab[name]) for name in ("word", "upos", "xpos"))
    lists = {
        **{name: units(tagger.vocab[name]) for name in ("char", "word", "upos", "xpos")},
        "lemma": units(parser.vocab["lemma"]),
        "relation": units(parser.vocab["deprel"])[VOCAB_PREFIX_SIZE:],
        "dictionary": processors["lemma"].trainer.pos_dict,
    }
    (OUTPUT / "lists.json.gz").write_bytes(gzip.compress(json.dumps(lists, sort_keys=True).encode(), mtime=0))


if __name__ == "__main__":
    main()
