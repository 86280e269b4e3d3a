"""Each job's analysis: part numbers in; out, what each step has Written, and the Excerpts that the report shows."""

from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsDict, AsSingleton

from .clusters import Cluster
from .complaints import CountComplaints
from .items import event_items, sentence_items
from .notes import CompareNotes
from .practices import ListSurgeons, read_practices
from .results import Results
from .source import Source
from .stock import CountSentences
from .surgeons import CompareSurgeons


class _Analyze(beam.PTransform):
    def __init__(self, source: Source, results: Results) -> None:
        super().__init__()
        self.source, self.results = source, results


class AnalyzeNotes(_Analyze):
    def expand(self, parts: Any) -> Any:
        source, results = self.source, self.results
        clusters = parts | Cluster(source, results, event_items, source.rows("events"))
        roster = AsSingleton(parts | ListSurgeons(source))
        read = parts | beam.FlatMap(read_practices, source, roster).with_outputs("cases", main="practices")
        stock, likeness = parts | CountSentences(source, results, roster)
        practices = (read.practices, likeness) | "Practices" >> beam.Flatten()
        surgeons, large_cohorts, excerpts = practices | CompareSurgeons(source, results)
        notes = read.cases | CompareNotes(source, results, AsDict(large_cohorts))
        return (clusters, stock, surgeons, notes) | beam.Flatten(), excerpts


class AnalyzeQuestions(_Analyze):
    def expand(self, parts: Any) -> Any:
        source, results = self.source, self.results
        clusters = parts | Cluster(source, results, sentence_items, source.rows("sentences"))
        complaints = parts | CountComplaints(source, results)
        return (clusters, complaints) | beam.Flatten(), parts.pipeline | "No excerpts" >> beam.Create([[]])
