"""Health questions in; their complaints, body sites and codes out."""

import apache_beam as beam

from ..transforms.extract.questions import QuestionModels
from ..transforms.extract.steps import classify, parse, read_model, segment, tabulate
from ..transforms.io.connectors import ReadBatches, WriteParts


def build(pipeline: beam.Pipeline, models: QuestionModels, read: ReadBatches, write: WriteParts) -> beam.PCollection:
    model = read_model(pipeline, models.model)
    return (
        pipeline
        | "Read questions" >> read
        | "Segment" >> beam.Map(segment, models, model)
        | "Parse" >> beam.Map(parse, models.parser)
        | "Find relations" >> beam.Map(classify, models, model)
        | "Code and tabulate" >> beam.Map(tabulate, models)
        | "Write" >> beam.ParDo(write)
    )
