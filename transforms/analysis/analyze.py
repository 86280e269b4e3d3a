"""Each job's analysis: part numbers in; out, what each step has Written."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.pvalue import AsDict, AsSingleton, TaggedOutput

from .cases import read_cases
from .census import Census, TakeCensus
from .clusters import Cluster
from .complaints import CountComplaints
from .items import event_items, sentence_items
from .notes import CompareNotes
from .outcomes import RelateOutcomes
from .results import Results
from .source import Source
from .spread import Spread
from .stock import CountSentences
from .surgeons import CompareSurgeons, to_cohorts


class _Analyze(beam.PTransform):
    def __init__(self, source: Source, results: Results) -> None:
        super().__init__()
        self.source, self.results = source, results


class AnalyzeNotes(_Analyze):
    def expand(self, parts: Any) -> Any:
        source, results = self.source, self.results
        clusters = parts | Cluster(source, results, event_items, source.rows("events"))
        census = AsSingleton(parts | TakeCensus(source))
        read = parts | Spread(_read_cases, source, census, tags=("cells",))
        stock, likeness = parts | CountSentences(source, results, census)
        cells = (read.cells, likeness) | "Cells" >> beam.Flatten()
        surgeons, large_cohorts = cells | CompareSurgeons(source, results, census, read.main)
        written = [clusters, stock, surgeons, read.main | CompareNotes(source, results, AsDict(large_cohorts))]
        if source.settings.outcomes:
            written.append(read.main | RelateOutcomes(source, results, census))
        return written | beam.Flatten()


def _read_cases(part: int, source: Source, census: Census) -> Iterator[Any]:
    yield (cases := read_cases(part, source, census))
    yield from (TaggedOutput("cells", pair) for pair in to_cohorts(cases, source))


class AnalyzeQuestions(_Analyze):
    def expand(self, parts: Any) -> Any:
        source, results = self.source, self.results
        clusters = parts | Cluster(source, results, sentence_items, source.rows("sentences"))
        return (clusters, parts | CountComplaints(source, results)) | beam.Flatten()
