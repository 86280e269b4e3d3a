"""Join runs to the labelling page, its store and brat."""
