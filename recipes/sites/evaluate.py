"""Score sites, severity and duration against labels.csv: python -m recipes.sites.evaluate DATA [--split NAME]

A labelled complaint that is not found misses all that it has. Complaints that have no label are not scored.
"""

import argparse
import csv
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow.parquet as pq

from situs.models.spatial import Phrase, Question, SpatialExtractor

LABELS = Path(__file__).with_name("labels.csv")
Answers = dict[str, set[object]]


def answers(sites: list[list[str]], severity: str | None, duration: str | None) -> Answers:
    """By measure, what must match. A site is its role, its body part and, if it has one, its side."""
    found: Answers = defaultdict(set)
    for role, part, *side in sites:
        found["site: part"].add(part)
        found["site: part, role and side"].add((role, part, *side))
        found[f"site: {role}"].add(part)
    found["severity"] = {severity} if severity else set()
    found["duration"] = {duration} if duration else set()
    return found


def labelled(row: dict[str, str], text: str) -> Answers:
    duration = row["duration_start"] and " ".join(text[int(row["duration_start"]) : int(row["duration_end"])].split())
    return answers([site.split(":") for site in row["sites"].split(";") if site], row["severity"], duration)


def predicted(phrase: Phrase | None) -> Answers:
    if phrase is None:
        return answers([], None, None)
    sites = [[site.role, site.body_part, *filter(None, [site.laterality])] for site in phrase.sites if site.body_part]
    return answers(sites, phrase.severity, phrase.duration)


def phrase_at(question: Question, start: int, end: int) -> Phrase | None:
    spans = ((question.mentions[phrase.mention], phrase) for phrase in question.phrases)
    return next((phrase for mention, phrase in spans if mention.start < end and start < mention.end), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with corpora/")
    parser.add_argument("--split", choices=["development", "test", "notes"], default="development")
    args = parser.parse_args()
    rows = [row for row in csv.DictReader(LABELS.read_text().splitlines()) if row["split"] == args.split]
    kind, written_by = ("note", "clinician") if args.split == "notes" else ("question", "patient")
    corpus = pq.read_table(args.data / f"corpora/{kind}s.parquet", columns=[f"{kind}_id", "text"])
    texts = dict(zip(*corpus.to_pydict().values()))
    ids = sorted({row["id"] for row in rows})
    questions = dict(zip(ids, SpatialExtractor(written_by=written_by)([texts[id_] for id_ in ids])))

    right, wanted, given = Counter[str](), Counter[str](), Counter[str]()
    for row in rows:
        truth = labelled(row, texts[row["id"]])
        found = predicted(phrase_at(questions[row["id"]], int(row["start"]), int(row["end"])))
        for measure in truth.keys() | found.keys():
            right[measure] += len(truth[measure] & found[measure])
            wanted[measure] += len(truth[measure])
            given[measure] += len(found[measure])
    print(f"{len(rows)} phrases")
    for measure in sorted(wanted):
        f1 = 200 * right[measure] / max(wanted[measure] + given[measure], 1)
        print(
            f"{measure:28} {wanted[measure]:4} labelled {given[measure]:4} given {right[measure]:4} right  F1 {f1:.1f}"
        )


if __name__ == "__main__":
    main()
