"""Export the shipped Stanza networks to ONNX, with their word lists. Needs onnx. Run it whenever the weights change."""

import gzip
import json
from typing import Any

import torch
from graphs import Attacher, Graph, Labeller, Speller, Tagger
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from torch import Tensor, nn

from situs.models.text.parsing.parser import SHIPPED
from situs.models.text.parsing.stanza_pipeline import StanzaPipeline

OUTPUT = SHIPPED / "compiled"


def export(graph: Graph, **inputs: tuple[Tensor, list[str]]) -> None:
    """Each input is an example, and the names of its axes that vary."""
    for module in graph.modules():
        if isinstance(module, nn.Embedding):
            module.half()  # As the checkpoints store them, so nothing is lost.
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
