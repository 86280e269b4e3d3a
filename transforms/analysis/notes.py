"""Each note against like operations: the most similar ones, and how unusual it is."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import apache_beam as beam
import numpy as np
import pyarrow as pa

from ...models.comparison.cases import NARRATED, OF_ANY_OPERATION, Cohort, Trait
from ...models.comparison.neighbours import is_compared, most_similar
from ...models.comparison.norms import Norms
from ...models.comparison.tally import Tally, distinct
from .results import Results, Written
from .shuffles import stable_hash
from .source import Source
from .spread import Spread

SHARD_NOTES = 3000
"""Up to this many notes in a cohort, each is compared with every other. A larger cohort is cut into shards, and
each shard's notes are compared with a sample: about this many notes, and more for each rare trait."""
_SAMPLED_A_TRAIT = 30
_UNUSED = (
    "event_type",
    "step_events",
    "equipped",
    "stated",
    "confirmed",
    "number",
    "outcome",
    "has_outcome",
    "case_mix",
)


class CompareNotes(beam.PTransform):
    """Cases in, a Tally a part; writes `note_scores` and `similar_notes`, and gives what was Written."""

    def __init__(self, source: Source, results: Results, large: Any) -> None:
        """`large` is a side input with the Norms of each cohort that needs shards."""
        super().__init__()
        self.source, self.results, self.large = source, results, large

    def expand(self, input_or_inputs: Any) -> Any:
        return (
            input_or_inputs
            | Spread(_deal, 1 + self.source.rows("notes") // SHARD_NOTES, self.large)
            | beam.GroupByKey()
            | Spread(_compare_notes, self.source, self.results, self.large)
        )


def needs_shards(notes: int) -> bool:
    return notes > SHARD_NOTES


def _is_used(trait: Trait) -> bool:
    return trait.kind not in _UNUSED and trait.value != OF_ANY_OPERATION


def _deal(part: Tally, buckets: int, large: Mapping[Cohort, Norms]) -> Iterator[tuple[int, Tally]]:
    """Each note goes to its `shard`, and a sampled one to every shard of its cohort, where it is marked `sampled`."""
    cases = part.keeping(_is_used).take(np.flatnonzero(part.sums([[NARRATED]])))
    cohorts, numbers = distinct(*cases.rows.select(Cohort._fields).columns)
    lots = np.array([stable_hash(id_) for id_ in cases.rows["note_id"].to_pylist()], np.int64)
    shards = np.array([-(-large[each].notes // SHARD_NOTES) if each in large else 1 for each in cohorts], int)
    rows, dealt = [np.arange(len(cases))], [lots % shards[numbers]]
    for number, cohort in enumerate(cohorts):
        if (norms := large.get(cohort)) and norms.cohort.is_comparable:
            own = np.flatnonzero(numbers == number)
            sample = own[lots[own] / 2**63 < _chances(cases.take(own), norms)]
            rows.append(np.tile(sample, shards[number]))
            dealt.append(np.repeat(np.arange(shards[number]), len(sample)))
    taken, shard = np.concatenate(rows), np.concatenate(dealt)
    marked = (
        cases.rows.take(taken)
        .append_column("shard", [shard])
        .append_column("sampled", [np.arange(len(taken)) >= len(cases)])
    )
    firsts = np.array([stable_hash(repr(cohort)) % buckets for cohort in cohorts], int)
    return Tally(marked, cases.traits, cases.counts[taken]).split((firsts[numbers[taken]] + shard) % buckets)


def _chances(cases: Tally, norms: Norms) -> Any:
    """Of being in the sample. An unusual operation's neighbours are the few that share its rare traits."""
    chances = np.array([_SAMPLED_A_TRAIT / norms.traits[trait] * is_compared(trait) for trait in cases.traits])
    return np.maximum.reduceat(chances[cases.counts.indices], cases.counts.indptr[:-1]).clip(SHARD_NOTES / norms.notes)


def _compare_notes(
    bucket: tuple[int, Iterable[Tally]], source: Source, results: Results, large: Mapping[Cohort, Norms]
) -> Iterator[Written]:
    scores, similar = [], []
    for (*fields, _), cases in Tally.join(bucket[1]).sorted_by("note_id").groups(*Cohort._fields, "shard"):
        cohort, candidates, is_sampled = Cohort(*fields), cases, cases.rows["sampled"].to_numpy()
        if is_sampled.any():
            cases, candidates = cases.take(np.flatnonzero(~is_sampled)), cases.take(np.flatnonzero(is_sampled))
        norms = large.get(cohort) or Norms(cohort, cases.totals())
        verdicts = list(norms.judge(cases, source.procedures[cohort.procedure or ""]))
        unusualness = pa.array([score for score, _ in verdicts], pa.float64())
        reasons = pa.array([reason for _, reason in verdicts], pa.string())
        scores.append(cases.rows.append_column("unusualness", unusualness).append_column("reason", reasons))
        if cohort.is_comparable and len(cases) and len(candidates) > 1:
            similar.append(most_similar(cases, candidates))
    yield results.write("note_scores", bucket[0], pa.concat_tables(scores))
    if similar:
        yield results.write("similar_notes", bucket[0], pa.concat_tables(similar))
