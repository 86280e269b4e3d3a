import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from situs.models.text.fields import find_fields
from situs.models.text.parsing import segment


def pairs(text):
    return [(field.heading, field.value) for field in find_fields(text, segment(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Drains: None\nEBL: <25 cc", [("Drains", "None"), ("EBL", "<25 cc")]),
        ("EBL: 20 mL; Drains: none; Specimen: cyst", [("EBL", "20 mL"), ("Drains", "none"), ("Specimen", "cyst")]),
        ("Complications: None, Drains: None", [("Complications", "None"), ("Drains", "None")]),
        ("Sponge, needle counts: correct", [("Sponge, needle counts", "correct")]),
        ("Findings:\nAbscess: No", [("Findings", ""), ("Abscess", "No")]),
        ("- Drain: no\n- Mesh: yes", [("Drain", "no"), ("Mesh", "yes")]),
        ("Was a drain placed? No\nWas mesh used: Yes", [("Was a drain placed", "No"), ("Was mesh used", "Yes")]),
        ("Foley: No\nThe abdomen was prepped.", [("Foley", "No")]),
        ("Drains: None. The patient was taken to the operating room.", [("Drains", "None.")]),
        ("DIAGNOSES:\n1. Hernia.\n2. Obesity.\n\nWe made an incision.", [("DIAGNOSES", "1. Hernia.\n2. Obesity.")]),
        ("ANESTHESIA\nGeneral\n\nEBL: MINIMAL\nWe began.", [("ANESTHESIA", "General"), ("EBL", "MINIMAL")]),
        ("Technique: We cut the skin.\n\nWe closed it.", [("Technique", "We cut the skin.\n\nWe closed it.")]),
        ("The risks were as follows: bleeding. It began at 10:30.", []),
    ],
)  # fmt: skip
def test_headings_are_paired_with_their_values(text, expected):
    assert pairs(text) == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*":::\n\n;,.?- ", "Drain", " EBL", " no", " was", " 1. ", "&amp;", "É"]), max_size=25))
def test_fields_are_in_order_and_their_offsets_hold_their_values(parts):
    text, done = "".join(parts), 0
    for field in find_fields(text, segment(text)):
        assert text[field.start : field.end] == field.value
        assert field.heading and field.heading in text[done : field.start]
        assert field.first < field.body <= field.stop
        done = field.end
