"""The steps of `situs discover`."""
