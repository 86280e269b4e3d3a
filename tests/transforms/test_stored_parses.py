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


def test_stored_and_new_parses_are_written_together():
    old, new = (sentence.words for sentence in segment("The ports were removed. No drain was left in it."))
    stored = read_parses(pa.table(parse_columns([old], PARSER([old]))))
    assert parse_columns([new, old], stored | PARSER([new])) == parse_columns([new, old], PARSER([new, old]))
    assert read_parses(pa.table(parse_columns([], {}))) == {}
