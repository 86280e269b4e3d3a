"""Measure `situs analyze`: its clusters on real notes, and its time and memory on synthetic ones.

    python benchmarks/analysis.py clusters SCRATCH --data DATA
    python benchmarks/analysis.py scale SCRATCH [--times 1 10 100]
    python benchmarks/analysis.py against-extraction SCRATCH

DATA is a folder with corpora/ and labels/. The larger runs of `scale` are copies of the 2,820-note run's tables, with
new ids. Two random words are added to a fifth of each copy's sentences, so that the distinct contexts grow too.
"""

import argparse
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from measuring import Cost, job, situs

from situs.models.similarity import THRESHOLD, cluster, shingles
from situs.models.similarity.minhash import band_keys, jaccard
from situs.pipelines.synthetic import PAPER_NOTES, generate_notes
from situs.transforms.analysis.items import event_items
from situs.transforms.analysis.source import Source, tuples
from situs.transforms.io.runs import Run, write_part

COPIED = ("notes", "events", "note_steps", "findings", "facts", "sentences", "texts")
VARIED = 0.2


def analyze(run: Path, output: Path, workers: int = 1) -> Cost:
    return situs("analyze", "--run", run, "--output", output, "--overwrite", "--workers", workers)


def clusters(scratch: Path, data: Path) -> None:
    job("notes", data / "corpora/notes.parquet", scratch / "real")
    analyze(scratch / "real", scratch / "real-analysis")
    purity(Run.open(scratch / "real-analysis"), data)
    recall(Source.of(Run.open(scratch / "real")))


def purity(analysis: Run, data: Path) -> None:
    """Over the clusters with two or more members in labelled notes. A member with no label is a NOT_EVENT."""
    labelled = set(pq.read_table(data / "labels/narratives.parquet")["note_id"].to_pylist())
    events = tuples(pq.read_table(data / "labels/events.parquet"), "note_id", "start", "event_type", "steps")
    labels = {(note, start): (kind, *steps) for note, start, kind, steps in events}
    votes = defaultdict(Counter)
    for cluster_id, note, start in tuples(analysis.read("cluster_members"), "cluster_id", "note_id", "start"):
        if note in labelled:
            votes[cluster_id][labels.get((note, start))] += 1
    judged = [each for each in votes.values() if each.total() > 1]
    members, agreeing = sum(each.total() for each in judged), sum(max(each.values()) for each in judged)
    print(f"purity {agreeing / members:.1%}: {agreeing} of {members} members of {len(judged)} clusters")


def recall(source: Source) -> None:
    """Over all pairs of distinct contexts that may share a cluster."""
    blocks = defaultdict(set)
    for part in range(len(source.parts)):
        for block, words in tuples(event_items(part, source), "block", "words"):
            blocks[block].add(words)
    pairs, joined, missed = Counter(), 0, 0
    for contexts in map(sorted, blocks.values()):
        sets = [shingles(words.split()) for words in contexts]
        for (one, its_keys), (other, other_keys) in combinations(zip(sets, map(set, band_keys(sets).tolist())), 2):
            pairs[jaccard(one, other) >= THRESHOLD, not its_keys.isdisjoint(other_keys)] += 1
        found = cluster((0, words) for words in contexts)
        leaders = [sets[place] for place, each in enumerate(found) if each.representative == place]
        joined += len(sets) - len(leaders)
        missed += sum(any(jaccard(own, o) >= THRESHOLD for o in leaders[:place]) for place, own in enumerate(leaders))
    near, far = (pairs[is_near, True] + pairs[is_near, False] for is_near in (True, False))
    print(f"candidates: {pairs[True, True] / near:.1%} of the {near:,} near pairs that brute force finds")
    print(f"            {pairs[False, True] / far:.1%} of the {far:,} others")
    print(f"joined: {joined / (joined + missed):.1%} of the {joined + missed:,} contexts near a representative")


def replicate(run: Run, folder: Path, times: int) -> None:
    random = np.random.default_rng(0)
    words = pa.array(["".join(letters) for letters in random.choice(list("abdeiklmnorstu"), (20_000, 7))])
    parts = {f"{copy:03}-{part}": (copy, part) for copy in range(times) for part in run.parts()}
    originals = {(table, part): run.read_part(table, part) for table in COPIED for part in run.parts()}
    for name, (copy, part) in parts.items():
        for table in COPIED:
            columns = dict(zip(originals[table, part].column_names, originals[table, part].columns))
            for column in {"note_id", "event_id", "sentence_id"} & columns.keys():
                columns[column] = pc.binary_join_element_wise(str(copy), columns[column], "-")
            if table == "sentences":
                text = columns["text"]
                longer = pc.binary_join_element_wise(
                    text, *map(words.take, random.integers(0, 20_000, (2, len(text)))), " "
                )
                columns["text"] = pc.if_else(random.random(len(text)) < VARIED, longer, text)
            write_part(str(folder), table, name, pa.table(columns))
    rows = {table: run.manifest.rows[table] * times for table in COPIED}
    run.manifest.replace(rows=rows, files={}, parts=dict.fromkeys(parts, 0)).write(str(folder))


def scale(scratch: Path, multiples: list[int]) -> None:
    pq.write_table(generate_notes(), scratch / "synthetic.parquet")
    job("notes", scratch / "synthetic.parquet", scratch / "synthetic-1", "--keep=date")
    print("| Notes | Events | Wall time | CPU time | Peak memory | Report |\n" + "| --- " * 6 + "|")
    for times in multiples:
        folder, output = scratch / f"synthetic-{times}", scratch / f"analysis-{times}"
        if times > 1:
            replicate(Run.open(scratch / "synthetic-1"), folder, times)
        cost = analyze(folder, output)
        rows, report = Run.open(folder).manifest.rows, (output / "report.html").stat().st_size / 1e3
        figures = f"{cost.wall:.1f} s | {cost.cpu:.1f} s | {cost.megabytes * 2**20 / 1e9:.2f} GB | {report:.0f} kB"
        print(f"| {rows['notes']:,} | {rows['events']:,} | {figures} |", flush=True)


def against_extraction(scratch: Path) -> None:
    """On 28,200 different notes and two cores."""
    pq.write_table(generate_notes(10 * PAPER_NOTES), scratch / "large.parquet", row_group_size=PAPER_NOTES)
    extraction = job("notes", scratch / "large.parquet", scratch / "large", "--keep=date", workers=2)
    analysis = analyze(scratch / "large", scratch / "large-analysis", workers=2)
    print(f"extraction {extraction.wall:.1f} s, analysis {analysis.wall:.1f} s: {analysis.wall / extraction.wall:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("clusters", "scale", "against-extraction"))
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10, 100])
    args = parser.parse_args()
    args.scratch.mkdir(parents=True, exist_ok=True)
    if args.what == "scale":
        scale(args.scratch, args.times)
    elif args.what == "against-extraction":
        against_extraction(args.scratch)
    else:
        clusters(args.scratch, args.data or parser.error("clusters needs --data"))


if __name__ == "__main__":
    main()
