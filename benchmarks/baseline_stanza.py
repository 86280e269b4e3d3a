"""CPU seconds of a plain Beam DoFn that calls Situs's Stanza models on one document at a time, less their loading."""

import json
import logging
import sys
import time
from collections.abc import Iterator

logging.disable()

import apache_beam as beam  # noqa: E402
import stanza  # noqa: E402
from apache_beam.runners.portability.fn_api_runner import FnApiRunner  # noqa: E402

from situs.models.text.parsing.parser import SHIPPED  # noqa: E402


class Parse(beam.DoFn):
    def setup(self) -> None:
        processors = "tokenize,pos,lemma,depparse"
        self.nlp = stanza.Pipeline("en", dir=str(SHIPPED), processors=processors, download_method=None, use_gpu=False)

    def process(self, text: str) -> Iterator[float]:
        started = time.process_time()
        self.nlp(text)
        yield time.process_time() - started


with beam.Pipeline(FnApiRunner()) as pipeline:
    _ = pipeline | beam.Create(json.load(sys.stdin)) | beam.ParDo(Parse()) | beam.CombineGlobally(sum) | beam.Map(print)
