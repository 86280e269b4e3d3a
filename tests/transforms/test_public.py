import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from situs.transforms import ExtractNotes, ExtractQuestions

NOTE = "PROCEDURE IN DETAIL: The abdomen was prepped and draped. An incision was made. The skin was closed."


def test_both_extractions_run_in_a_users_pipeline():
    with beam.Pipeline(FnApiRunner()) as pipeline:
        notes = pipeline | "Notes" >> beam.Create([{"note_id": 7.0, "text": NOTE, "procedure": "appendectomy"}])
        prepped = (notes | ExtractNotes())["events"] | beam.Filter(lambda event: event["text"] == "prepped")
        assert_that(prepped | beam.Map(lambda e: (e["note_id"], *e["steps"])), equal_to([("7", "APP04")]), "events")

        questions = pipeline | "Questions" >> beam.Create([("a", "She has pain in her left leg."), ("b", float("nan"))])
        tables = questions | ExtractQuestions(written_by="clinician")
        assert_that(tables["phrases"] | beam.Map(lambda p: p["concept_id"]), equal_to(["ICD10CM:M79.605"]), "phrases")
        assert_that(tables["phrases"] | "Status" >> beam.Map(lambda p: p["status"]), equal_to(["current"]), "statuses")
        assert_that(tables["rejects"] | beam.Map(lambda r: r["question_id"]), equal_to(["b"]), "rejects")
