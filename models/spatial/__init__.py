"""Disorders, sites and the spatial relations between them, in consumer health questions."""

from .extractor import SpatialExtractor
from .model import STARTER
from .records import Mention, Phrase, Question, Relation, Site

__all__ = ["STARTER", "Mention", "Phrase", "Question", "Relation", "Site", "SpatialExtractor"]
