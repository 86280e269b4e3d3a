"""Batches of sentences of one length, with the probabilities that the larger networks give each of their choices."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from graphs import Attacher, Labeller, Speller, Tagger
from stanza.models.common.vocab import ROOT_ID
from torch import Tensor
from torch.nn.functional import pad

from situs.models.text.parsing import Words
from situs.models.text.parsing.networks import by_length

BATCH_WORDS = 800


@dataclass(frozen=True)
class Batch:
    """`spellings` and `heads` are (position, sentence). The probabilities have a row a word, in that order."""

    spellings: Tensor
    heads: Tensor
    upos: Tensor
    xpos: Tensor
    arcs: Tensor
    relations: Tensor


class Spellings:
    """What the networks are given for each distinct word. The small ones keep the larger ones' view of words."""

    @torch.no_grad()
    def __init__(self, words: Iterable[str], processors: dict[str, Any]) -> None:
        tagger, vocab = processors["pos"].trainer.model, processors["depparse"].trainer.vocab
        groups = list(by_length(dict.fromkeys(words), 50_000))
        self.ids = {word: number for number, word in enumerate(word for group in groups for word in group)}
        lowered = [word.lower() for word in self.ids]
        self.words = torch.tensor(vocab["word"].map(lowered))
        dictionaries = (processors["lemma"].trainer.pos_dict.get(upos, {}) for upos in vocab["upos"])
        self.lemmas = torch.tensor([vocab["lemma"].map([each.get(w, w) for w in lowered]) for each in dictionaries])
        characters = (torch.tensor([tagger.vocab["char"].map(word) for word in group]).T for group in groups)
        word_ids = self.words.split([len(group) for group in groups])
        self.vectors = torch.cat(list(map(Speller(tagger), characters, word_ids)))


class Networks:
    """A tagger and a parser, which read batches of spellings."""

    def __init__(self, tagger: Any, parser: Any, spellings: Spellings) -> None:
        self.tagger, self.attacher, self.labeller = Tagger(tagger), Attacher(parser), Labeller(parser)
        self.spellings = spellings

    def tag(self, spellings: Tensor) -> tuple[Tensor, Tensor]:
        return self.tagger(self.spellings.vectors[spellings])

    @torch.no_grad()
    def parser_inputs(self, spellings: Tensor) -> Tensor:
        """The ids of the words, lemmas and predicted tags, with the root symbol before each sentence."""
        upos, xpos = (scores.argmax(1).view_as(spellings) for scores in self.tag(spellings))
        ids = torch.stack([self.spellings.words[spellings], self.spellings.lemmas[upos, spellings], upos, xpos])
        return pad(ids, (0, 0, 1, 0), value=ROOT_ID)

    def parse(self, inputs: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each word's scores for every head, and for every relation to the head that is given, or else its best."""
        arcs, dependents, governors = self.attacher(*inputs)
        arcs = arcs.masked_fill(torch.eye(arcs.shape[1], dtype=torch.bool), -1e4)[:, 1:].transpose(0, 1)
        heads = arcs.argmax(2) if heads is None else heads
        governors = governors.gather(0, heads[..., None].expand(-1, -1, governors.shape[2]))
        return arcs.flatten(0, 1), self.labeller(dependents[1:].flatten(0, 1), governors.flatten(0, 1))

    @torch.no_grad()
    def label(self, sentences: list[Words]) -> list[Batch]:
        batches = []
        for group in by_length(random.sample(sentences, len(sentences)), BATCH_WORDS):
            spellings = torch.tensor([[self.spellings.ids[word] for word in words] for words in group]).T
            arcs, relations = self.parse(self.parser_inputs(spellings))
            probabilities = (scores.softmax(1).half() for scores in (*self.tag(spellings), arcs, relations))
            batches.append(Batch(spellings, arcs.argmax(1).view_as(spellings), *probabilities))
        return batches
