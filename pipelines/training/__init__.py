"""Read labels and texts for `situs train` and `situs evaluate`, and print the scores."""
