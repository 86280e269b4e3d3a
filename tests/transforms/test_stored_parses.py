import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from situs.models.text.parsing import Parser, segment
from situs.transforms.extract.stored_parses import parse_columns, read_parses

PARSER = Parser()


@given(st.text(max_size=40))
def test_stored_parses_read_back_as_they_were(text):
    sentences = [sentence.words for sentence in segment(f"The ports were removed. {text}")] * 2
    parses = PARSER(sentences)
    assert read_parses(pa.table(parse_columns(sentences, parses))) == parses
