"""The labelling page, its store and its samplers."""
