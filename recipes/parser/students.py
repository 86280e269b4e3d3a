"""Stanza's tagger and graph parser as one network, for training.

The modules are Stanza's own; the forward pass is not. Batches are cut from arrays made once, the parser learns from
the tagger's noisy predictions, and each word embedding is a projection of the teacher's vector for the word plus a
learnt offset. That sum is saved as an ordinary table, so the models know words they never met in training and need no
separate pretrain file.
"""

from collections import Counter
from typing import Any

import numpy as np
import torch
from corpus import Sentence, column
from stanza.models.common.utils import simplify_punct
from stanza.models.common.vocab import ROOT_ID, UNK_ID, VOCAB_PREFIX_SIZE
from stanza.models.pos.vocab import MultiVocab
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding, pad, relu
from torch.nn.utils.rnn import PackedSequence
from training import DEVICE, on_device

MAX_CHARS = 18


class Table:
    """Sentences as flat arrays of spelling ids and labels. New spellings are added to `spellings`."""

    def __init__(self, sentences: list[Sentence], spellings: dict[str, int], vocab: MultiVocab) -> None:
        self.lengths = np.array([len(sentence["words"]) for sentence in sentences])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.spelling = np.array([spellings.setdefault(word, len(spellings)) for word in column(sentences, "words")])
        upos, xpos, relations = (
            vocab[name].map(column(sentences, key))
            for name, key in (("upos", "upos"), ("xpos", "xpos"), ("deprel", "rel"))
        )
        self.labels = on_device(np.array([upos, xpos, column(sentences, "head"), relations]))


class WordEmbedding(nn.Module):
    def __init__(self, vectors: Tensor, size: int) -> None:
        super().__init__()
        self.vectors = vectors
        self.project = nn.Sequential(nn.Linear(vectors.size(1), 256), nn.GELU(), nn.Linear(256, size))
        self.offset = nn.Embedding(len(vectors), size, _weight=torch.zeros(len(vectors), size))

    def forward(self, ids: Tensor) -> Tensor:
        return self.project(self.vectors[ids]) + self.offset(ids)

    def table(self) -> Tensor:
        return self(torch.arange(len(self.vectors), device=DEVICE))


class Students(nn.Module):
    def __init__(
        self,
        tagger: Any,
        parser: Any,
        vectors: Tensor,
        spellings: dict[str, int],
        dictionary: dict[str, dict[str, str]],
        counts: Counter[str],
    ) -> None:
        super().__init__()
        self.tagger, self.parser = tagger, parser
        self.tagger_words = WordEmbedding(vectors, tagger.args["word_emb_dim"])
        self.parser_words = WordEmbedding(vectors, parser.args["word_emb_dim"])
        for table in (parser.lemma_emb, parser.upos_emb, parser.xpos_emb):
            table.weight.data *= 0.3

        # What follows is looked up by spelling id.
        vocab = parser.vocab
        texts = [fields[0] for fields in simplify_punct([[[word] for word in spellings]])[0]]
        self.word_ids = on_device(np.array(vocab["word"].map(texts)))
        self.forget_rates = on_device(np.array([0.02 + 0.4 / (1 + counts[text.lower()]) for text in texts], np.float32))
        self.char_lengths = np.array([min(len(text), MAX_CHARS) for text in texts])
        self.char_ids = np.zeros((len(texts), MAX_CHARS), np.int64)
        for index, text in enumerate(texts):
            self.char_ids[index, : self.char_lengths[index]] = vocab["char"].map(text[-MAX_CHARS:])
        lowered = [word.lower() for word in spellings]
        lemma_tables = (dictionary.get(upos, {}) for upos in vocab["upos"])
        self.lemma_ids = on_device(
            np.array([vocab["lemma"].map([lemmas.get(word, word) for word in lowered]) for lemmas in lemma_tables])
        )

    def forward(self, table: Table, picked: np.ndarray) -> Tensor:
        """The loss on the picked sentences when training; else whether each word's UPOS, XPOS, head, arc is right."""
        picked = picked[np.argsort(-table.lengths[picked])]
        lengths = table.lengths[picked]
        rows, positions, sizes = _packed_order(lengths)
        offsets = table.starts[picked][rows] + positions
        spelled = self._spell(table.spelling[offsets])
        offsets, spellings, rows, positions = on_device(np.stack([offsets, table.spelling[offsets], rows, positions]))
        upos, xpos, heads, relations = table.labels[:, offsets]
        relations = relations - VOCAB_PREFIX_SIZE
        forgotten = torch.zeros_like(offsets, dtype=torch.bool)
        if self.training:
            forgotten = torch.rand(len(offsets), device=DEVICE) < self.forget_rates[spellings]
        words = self.word_ids[spellings].masked_fill(forgotten, UNK_ID)

        upos_scores, xpos_scores = self._tag(words, spelled, sizes)
        found_upos, found_xpos = _best_tags(upos_scores), _best_tags(xpos_scores)
        lemmas = self.lemma_ids[found_upos, spellings].masked_fill(forgotten, UNK_ID)
        states = self._read(words, lemmas, found_upos, found_xpos, sizes)
        arc_scores, relation_scores = self._attach(states, lengths, rows, positions, heads)
        if self.training:
            return (
                cross_entropy(upos_scores, upos)
                + cross_entropy(xpos_scores, xpos)
                + cross_entropy(arc_scores, heads)
                + cross_entropy(relation_scores, relations)
            )
        attached = arc_scores.argmax(1) == heads
        labelled = attached & (relation_scores.argmax(1) == relations)
        return torch.stack([found_upos == upos, found_xpos == xpos, attached, labelled])

    def _spell(self, spellings: np.ndarray) -> Tensor:
        """The tagger's character model, run once for each distinct spelling."""
        reader = self.tagger.charmodel
        distinct, inverse = np.unique(spellings, return_inverse=True)
        order = np.argsort(-self.char_lengths[distinct], kind="stable")
        rows, positions, sizes = _packed_order(self.char_lengths[distinct[order]])
        inputs = PackedSequence(reader.char_emb(on_device(self.char_ids[distinct[order][rows], positions])), sizes)
        initial = _initial_state(reader.charlstm_h_init, reader.charlstm_c_init, len(distinct))
        states = reader.charlstm.lstm(inputs, initial)[0].data
        weighted = states * reader.char_attn(states).sigmoid()
        pooled = states.new_zeros(len(distinct), states.size(1)).index_add(0, on_device(order[rows]), weighted)
        return embedding(on_device(inverse), self.tagger.trans_char(pooled))

    def _tag(self, words: Tensor, spelled: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        tagger = self.tagger
        inputs = PackedSequence(tagger.drop(torch.cat([self.tagger_words(words), spelled], 1)), sizes)
        initial = _initial_state(tagger.taggerlstm_h_init, tagger.taggerlstm_c_init, int(sizes[0]))
        hidden = relu(tagger.upos_hid(tagger.drop(tagger.taggerlstm(inputs, None, initial)[0].data)))
        return tagger.upos_clf(hidden), tagger.tag_clf["xpos"](hidden)

    def _read(self, words: Tensor, lemmas: Tensor, upos: Tensor, xpos: Tensor, sizes: Tensor) -> Tensor:
        """The parser's states, in packed order: every sentence's root symbol, then all the words."""
        parser, count = self.parser, int(sizes[0])
        words, lemmas, upos, xpos = (pad(ids, (count, 0), value=ROOT_ID) for ids in (words, lemmas, upos, xpos))
        features = [self.parser_words(words), parser.lemma_emb(lemmas), parser.upos_emb(upos) + parser.xpos_emb(xpos)]
        inputs = PackedSequence(parser.drop(torch.cat(features, 1)), pad(sizes, (1, 0), value=count))
        initial = _initial_state(parser.parserlstm_h_init, parser.parserlstm_c_init, count)
        return parser.drop(parser.parserlstm(inputs, None, initial)[0].data)

    def _attach(
        self, states: Tensor, lengths: np.ndarray, rows: Tensor, positions: Tensor, heads: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each word's scores for every head, and for every relation to its gold head."""
        count, width = len(lengths), int(lengths[0]) + 1
        word_slots = rows * width + positions + 1
        slots = torch.cat([torch.arange(count, device=DEVICE) * width, word_slots])

        def side(layer: nn.Module) -> Tensor:
            return pad(relu(layer(states)), (0, 1), value=1.0)

        def unpack(packed: Tensor) -> Tensor:
            return packed.new_zeros(count * width, packed.size(1)).index_copy(0, slots, packed)

        attacher, labeller = self.parser.unlabeled, self.parser.deprel
        dependents = unpack(side(attacher.W1) @ attacher.scorer.W_bilin.weight[..., 0]).view(count, width, -1)
        governors = unpack(side(attacher.W2)).view(count, width, -1)
        padding = on_device(np.arange(width) > lengths[:, None])
        barred = padding[:, None] | torch.eye(width, dtype=torch.bool, device=DEVICE)
        arcs = torch.bmm(dependents, governors.transpose(1, 2)).masked_fill(barred, -1e4)
        arcs = arcs.flatten(0, 1).index_select(0, word_slots)

        bilinear = labeller.scorer.W_bilin
        left = (side(labeller.W1)[count:] @ bilinear.weight.flatten(1)).unflatten(1, bilinear.weight.shape[1:])
        right = unpack(side(labeller.W2)).index_select(0, rows * width + heads)
        return arcs, (left * right[..., None]).sum(1) + bilinear.bias


def _packed_order(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, Tensor]:
    """The row and position of each element of a packed sequence, and its batch sizes. Longest row first."""
    live = np.arange(lengths[0])[:, None] < lengths
    positions, rows = np.nonzero(live)
    return rows, positions, torch.from_numpy(live.sum(1))


def _initial_state(hidden: Tensor, cell: Tensor, count: int) -> tuple[Tensor, Tensor]:
    return hidden.expand(-1, count, -1).contiguous(), cell.expand(-1, count, -1).contiguous()


def _best_tags(scores: Tensor) -> Tensor:
    return scores[:, VOCAB_PREFIX_SIZE:].argmax(1) + VOCAB_PREFIX_SIZE
