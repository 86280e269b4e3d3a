import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from situs.transforms.io.parquet import encode
from situs.transforms.io.runs import _with_fastparquet

words = st.sampled_from(["", "a", "é"])
VALUES = {
    "event_id": (pa.string(), st.none() | words),
    "text": (pa.string(), st.none() | words),
    "start": (pa.int64(), st.none() | st.integers(0, 2)),
    "number": (pa.float64(), st.none() | st.just(0.5)),
    "negated": (pa.bool_(), st.booleans()),
    "steps": (pa.list_(pa.string()), st.lists(words, max_size=2)),
}
SCHEMA = pa.schema({name: kind for name, (kind, _) in VALUES.items()})
rows = st.fixed_dictionaries({name: values for name, (_, values) in VALUES.items()})


@given(st.lists(rows, max_size=4), st.integers(0, 4), st.booleans())
def test_both_engines_read_what_was_written(listed, left_out, as_dictionary):
    table = given_table = pa.Table.from_pylist(listed, SCHEMA)
    if as_dictionary:
        given_table = table.set_column(1, "text", table["text"].dictionary_encode())
    content = encode(given_table[left_out:])
    assert pq.read_table(pa.BufferReader(content)) == table[left_out:]
    assert _with_fastparquet(content, SCHEMA) == table[left_out:]
