"""Input files in, and runs out."""
