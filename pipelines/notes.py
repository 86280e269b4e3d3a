"""Operative notes in; their events, steps and findings out."""

import apache_beam as beam

from ..transforms.extract.notes import NoteModels
from ..transforms.extract.steps import classify, parse, read_model, segment, tabulate
from ..transforms.io.connectors import ReadBatches, WriteParts


def build(pipeline: beam.Pipeline, models: NoteModels, read: ReadBatches, write: WriteParts) -> beam.PCollection:
    model = read_model(pipeline, models.model)
    return (
        pipeline
        | "Read notes" >> read
        | "Segment" >> beam.Map(segment, models, model)
        | "Parse" >> beam.Map(parse, models.parser)
        | "Find events" >> beam.Map(classify, models, model)
        | "Tabulate" >> beam.Map(tabulate, models)
        | "Write" >> beam.ParDo(write)
    )
