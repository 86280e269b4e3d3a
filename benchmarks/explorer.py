"""Measure `situs explore` on a large run: how long it takes to open, its memory, and each kind of view.

    python benchmarks/explorer.py SCRATCH --data DATA [--notes 282000]

DATA is a folder with corpora/notes.parquet. Those notes are given 40 surgeons, five years of dates and an outcome, at
random, and the tables of their run are copied under new ids. What SCRATCH already has is not made again.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from analysis import replicate
from measuring import job

from situs.transforms.io.runs import Run

SURGEONS, DAYS, INFECTED = 40, 5 * 365, 0.05


def make_run(scratch: Path, data: Path, notes: int) -> None:
    corpus, random = pq.read_table(data / "corpora/notes.parquet", columns=["note_id", "text"]), np.random.default_rng(0)
    invented = {
        "surgeon_id": [f"surgeon{number:02}" for number in random.integers(SURGEONS, size=len(corpus))],
        "date": np.datetime64("2020-01-01") + random.integers(DAYS, size=len(corpus)),
        "infection": random.random(len(corpus)) < INFECTED,
    }
    pq.write_table(pa.table(corpus.to_pydict() | invented), scratch / "notes.parquet")
    job("notes", scratch / "notes.parquet", scratch / "original", "--keep", "date", "infection")
    replicate(Run.open(scratch / "original"), scratch / "run", -(-notes // len(corpus)))
