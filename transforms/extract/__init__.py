"""Batches of documents, and the steps that segment, parse and classify them."""
