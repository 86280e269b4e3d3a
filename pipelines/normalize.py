"""Terms or phrases in; a concept and a composed expression for each out."""

import apache_beam as beam

from ..transforms.extract.normalize import TermModels
from ..transforms.io.connectors import ReadBatches, WriteParts


def build(pipeline: beam.Pipeline, models: TermModels, read: ReadBatches, write: WriteParts) -> beam.PCollection:
    return pipeline | "Read terms" >> read | "Normalize" >> beam.Map(models.normalize) | "Write" >> beam.ParDo(write)
