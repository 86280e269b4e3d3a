from dataclasses import replace

import numpy as np
import pytest

from situs.models.errors import SitusError
from situs.models.events import Correction, EventExtractor, adapt, blank_model, train
from situs.models.events.evaluation import Evaluation
from situs.models.extraction import Document
from situs.models.labels.markup import unmark_note
from situs.models.labels.records import EventLabel
from situs.models.learning.card import Card
from situs.models.learning.scores import Score
from situs.models.learning.storage import StoredModel


def sparse(marked, procedure="appendectomy"):
    return replace(unmark_note(marked), procedure=procedure, narrative=None, complete=False)


def f1(model, notes, extractor, *measure):
    evaluation = Evaluation()
    evaluation.test(EventExtractor(model, parser=extractor.parser), notes)
    return evaluation.score(*measure).f1


@pytest.mark.parametrize(("features", "least"), [("paper", 35), ("situs", 65)])
def test_training_from_scratch_learns(features, least, synthetic, extractor, tmp_path):
    train(synthetic[:12], features=features, parser=extractor.parser).write(tmp_path)
    model = StoredModel.read(tmp_path, "events")
    assert f1(model, synthetic[12:], extractor, "step") > least
    assert (model.card.features, model.card.trained_on["notes"]) == (features, {"appendectomy": 12})
    assert model.card.parser.name == "compact"


def test_too_few_labels_are_refused(synthetic):
    with pytest.raises(SitusError, match="build on the starter"):
        train(synthetic[:1])


def test_a_few_labels_teach_a_habit_and_spare_the_rest(report, extractor):
    places = "pelvis", "abdomen", "right gutter", "wound", "field", "right lower quadrant"
    notes = [sparse(f"The {place} was [irrigated APP15] with saline.") for place in places]
    adapted = EventExtractor(adapt(extractor.stored, notes, parser=extractor.parser), parser=extractor.parser)
    new = Document.of("The cavity was irrigated with saline.", procedure="appendectomy")
    assert [each(new).events[0].steps for each in (extractor, adapted)] == [(), ("APP15",)]
    assert [event.steps for event in adapted(report).events] == [event.steps for event in extractor(report).events]
    assert adapted.stored.card.built_on.fingerprint == extractor.stored.fingerprint


def test_a_new_procedure_learns_its_own_steps(hernia_folder, extractor):
    options = {"procedures": hernia_folder, "parser": extractor.parser}
    notes = [sparse(f"The {thing} was [secured H6] with tacks.", None) for thing in ("plug", "patch", "prosthesis")]
    adapted = EventExtractor(adapt(extractor.stored, notes, **options), **options)
    assert adapted(Document.of("The plug was secured.", procedure="hernia_repair")).events[0].steps == ("H6",)


def test_adapting_can_start_from_nothing(synthetic, extractor):
    model = adapt(None, synthetic[:12], parser=extractor.parser)
    assert f1(blank_model(), synthetic[12:], extractor, "type") < 20
    assert f1(model, synthetic[12:], extractor, "type") > 65


def test_candidates_have_scores_that_a_correction_moves(report, extractor):
    candidates = extractor.candidates([Document.of(report)])["appendectomy"]
    words = [report[start:end] for start, end in zip(candidates.start, candidates.end)]
    assert np.allclose(np.exp(candidates.type_scores).sum(1), 1, atol=1e-4)
    assert candidates.type_scores[words.index("patient")].argmax() == 0
    rows = [words.index("inflamed")] * 3
    corrected = Correction.fit(candidates.take(rows), [EventLabel("NOT_EVENT")] * 3)(candidates)
    assert [each.scores[rows[0]].argmax() for each in (candidates, corrected)] == [2, 0]


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        (sparse("It was [cut CHO12]."), "does not have them all"),
        (sparse("It was [cut X1].", "hernia"), "hernia, which has no file"),
        (sparse("It was cut."), "No label falls"),
    ],
)
def test_wrong_labels_are_refused(note, cause, extractor):
    with pytest.raises(SitusError, match=cause):
        adapt(None, [note], parser=extractor.parser)


def test_a_model_of_another_layout_is_refused():
    with pytest.raises(SitusError, match="Train it again"):
        EventExtractor(StoredModel.of("events", Card(features="situs"), {}))


def test_sparse_labels_are_scored_on_their_words_alone(extractor):
    note = sparse("The patient was [prepped APP05] and draped. The appendix and mesoappendix were [stapled APP11].")
    evaluation = Evaluation()
    evaluation.test(extractor, [note])
    assert (evaluation.score("type"), evaluation.score("step")) == (Score(2, 2, 2), Score(1, 3, 2))
    evaluation = Evaluation()
    evaluation.test(extractor, [replace(note, complete=True)])
    assert evaluation.score("type") == Score(2, 3, 2)
