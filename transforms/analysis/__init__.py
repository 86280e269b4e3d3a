"""The analysis of a finished run. It reads the run's tables, and never parses."""
