import pytest
from msgspec.structs import astuple

from situs.models.labels.markup import unmark_question
from situs.models.spatial import SpatialExtractor


@pytest.fixture(scope="session")
def extractor():
    return SpatialExtractor()


@pytest.fixture(scope="session")
def check(extractor):
    """Assert that the extractor finds exactly the mentions and relations of a marked-up sentence."""

    def check(marked, extractor=extractor, *, flags=False):
        example = unmark_question(marked)
        text = example.document.text
        question = extractor(text)
        assert [(m.text, m.kind, m.start) for m in question.mentions] == [
            (text[m.start : m.end], m.kind, m.start) for m in example.mentions
        ]
        assert {(r.trajector, r.landmark, r.indicator, r.indicator_start) for r in question.relations} == {
            (t, site, span and text[slice(*span)], span and span[0])
            for t, site, span, _ in map(astuple, example.relations)
        }
        if flags:
            found = [m for m in question.mentions if m.kind != "anatomy"]
            assert [(m.status, m.experiencer) for m in found] == [
                (m.status, m.experiencer) for m in example.mentions if m.kind != "anatomy"
            ]

    return check
