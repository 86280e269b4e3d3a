import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from situs.models.errors import SitusError
from situs.models.learning.card import Card
from situs.models.learning.storage import StoredModel

MODEL = StoredModel.of("events", Card(trained_on={"labels": 0}), {"weights": np.arange(3)})


def test_a_model_reads_back_and_is_not_overwritten(tmp_path):
    MODEL.write(tmp_path)
    assert StoredModel.read(tmp_path, "events").arrays()["weights"].tolist() == [0, 1, 2]
    with pytest.raises(SitusError, match="--overwrite"):
        MODEL.write(tmp_path)
    with pytest.raises(SitusError, match="holds no relations model"):
        StoredModel.read(tmp_path, "relations")


def test_a_later_format_is_refused(tmp_path):
    MODEL.write(tmp_path)
    (tmp_path / "events.json").write_text(json.dumps(json.loads(MODEL.card_json) | {"format_version": 99}))
    with pytest.raises(SitusError, match="format version 99"):
        StoredModel.read(tmp_path, "events")


@given(st.sampled_from(["events.json", "events.npz"]), st.integers(0, 400), st.binary(max_size=4), st.booleans())
def test_a_damaged_folder_gives_the_arrays_or_a_clear_error(tmp_path, name, at, junk, truncate):
    MODEL.write(tmp_path, overwrite=True)
    data = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(data[:at] + junk + (b"" if truncate else data[at + len(junk) :]))
    try:
        assert StoredModel.read(tmp_path, "events").arrays()["weights"].tolist() == [0, 1, 2]
    except SitusError as error:
        assert name.split(".")[0] in str(error)
