import json
import random
import shutil
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

from situs.models.errors import SitusError
from situs.models.text.parsing import ROOT, Parser, segment
from situs.models.text.parsing.parser import SHIPPED
from situs.models.text.parsing.trees import best_trees

TEXT = """The mesoappendix was divided with a 35 mm vascular stapler, and the appendix was placed in an Endocatch bag.
After induction of anesthesia, she was prepped and draped. i have pian in my lft knee n cant walk??! Why?
No drain was left. Hemostasis, which had been difficult, was finally achieved with cautery and 3-0 Vicryl ties."""
SENTENCES = [sentence.words for sentence in segment(TEXT)]
# Shuffled words make the best heads form cycles and several roots, which the exact search then has to resolve.
SHUFFLED = [tuple(random.Random(seed).sample(sum(SENTENCES, ()), 3 + seed)) for seed in range(40)]


def test_a_sentence_is_parsed():
    words = ("The", "ports", "were", "removed", ".")
    parse = Parser()([words])[words]
    assert parse.lemmas == ("the", "port", "be", "remove", ".")
    assert parse.xpos == ("DT", "NNS", "VBD", "VBN", ".")
    assert parse.heads == (1, 3, 3, ROOT, 3)
    assert parse.relations == ("det", "nsubj:pass", "aux:pass", "root", "punct")


def test_the_fast_path_agrees_with_stanzas_pipeline_on_a_folder(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "my models")
    assert Parser()(SENTENCES + SHUFFLED) == Parser(folder)(SENTENCES + SHUFFLED)


def test_a_parse_does_not_depend_on_its_batch():
    together, parser = Parser()(SENTENCES + SHUFFLED), Parser()
    assert all(parser([words])[words] == parse for words, parse in together.items())


def test_capitals_parse_as_lower_case():
    parser, words = Parser(), tuple(word.lower() for word in SENTENCES[0])
    shouted = tuple(word.upper() for word in words)
    assert parser([shouted])[shouted] == parser([words])[words]


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(SitusError, match="neither a folder of Stanza models"):
        Parser(tmp_path)
    (tmp_path / "resources.json").write_text("{}")
    with pytest.raises(SitusError, match="lacks the English pos, lemma and depparse models"):
        Parser(tmp_path)


@pytest.fixture
def mimic(tmp_path):
    """As `stanza.download(package="mimic")` leaves a folder: every package is listed, and one has its files."""
    packages = {"default": "combined_charlm", "mimic": "mimic_charlm", "craft": "craft_charlm"}
    processors = ("tokenize", "pos", "lemma", "depparse")
    english = {processor: {model: {} for model in packages.values()} for processor in processors}
    english["packages"] = {name: dict.fromkeys(processors, model) for name, model in packages.items()}
    (tmp_path / "resources.json").write_text(json.dumps({"en": english | {"lang_name": "English"}}))
    for processor in processors:
        (tmp_path / "en" / processor).mkdir(parents=True)
        shutil.copy(SHIPPED / "en" / processor / "clinical.pt", tmp_path / "en" / processor / "mimic_charlm.pt")
    return tmp_path


def test_a_folder_of_one_downloaded_package_loads(mimic):
    assert Parser(mimic)(SENTENCES) == Parser()(SENTENCES)


def test_a_folder_of_two_packages_is_refused(mimic):
    for model in list(mimic.glob("en/*/*.pt")):
        shutil.copy(model, model.with_name("craft_charlm.pt"))
    with pytest.raises(SitusError, match="several Stanza packages: craft, mimic"):
        Parser(mimic)


def test_the_fingerprint_watches_only_the_files_that_parse(mimic):
    before = Parser(mimic).fingerprint
    (mimic / "en/pos/another.pt").write_text("unrelated")
    assert Parser(mimic).fingerprint == before
    (mimic / "en/pos/mimic_charlm.pt").write_text("changed")
    assert Parser(mimic).fingerprint != before
    with pytest.raises(SitusError, match="Stanza cannot load"):
        Parser(mimic).load()


def test_the_shipped_fingerprint_watches_the_compiled_networks(tmp_path, monkeypatch):
    before, compiled = Parser().fingerprint, shutil.copytree(SHIPPED / "compiled", tmp_path / "compiled")
    monkeypatch.setattr("situs.models.text.parsing.parser._COMPILED", compiled)
    assert Parser().fingerprint == before
    (compiled / "tagger.onnx").write_text("changed")
    assert Parser().fingerprint != before


def test_without_stanza_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(SitusError, match=r"situs\[stanza\]"):
        Parser("mimic")


@given(st.integers(2, 30), st.integers(0, 10**6), st.floats(-3, 3))
def test_the_best_tree_is_stanzas(length, seed, root_bias):
    scores = np.random.default_rng(seed).normal(size=(3, length, length)).astype(np.float32) - 20
    scores[:, :, 0] += root_bias
    for heads, matrix in zip(best_trees(scores), scores, strict=True):
        assert heads[1:].tolist() == chuliu_edmonds_one_root(matrix)[1:].tolist()
