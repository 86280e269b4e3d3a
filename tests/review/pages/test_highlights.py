from hypothesis import given
from hypothesis import strategies as st

from situs.review.pages.highlights import highlight


@given(st.text("ab <&>\"'\n😀", max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_the_stretches_are_the_text_whatever_the_spans(text, offsets):
    spans = [{"start": start, "end": end} for start, end in offsets if start <= end <= len(text)]
    stretches = list(highlight(text, spans))
    assert "".join(stretch.text.unescape() for stretch in stretches) == text
    assert all(each.text.unescape() == text[each.span["start"] : each.span["end"]] for each in stretches if each.span)
    assert not any("<" in stretch.text for stretch in stretches)


def test_evidence_is_marked_round_the_events_in_it():
    stretches = highlight("Dry. A drain was left. End.", [{"start": 17, "end": 21}], [{"start": 5, "end": 22}])
    assert [stretch.text for stretch in stretches if stretch.evidence] == ["A drain was ", "left", "."]


def test_a_long_text_is_cut_round_its_first_span():
    text = "x" * 50_000 + "cut" + "y" * 50_000
    shown = "".join(stretch.text for stretch in highlight(text, [{"start": 50_000, "end": 50_003}]))
    assert shown.startswith("[…] x") and "xcuty" in shown and shown.endswith("y […]") and len(shown) < 10_100
