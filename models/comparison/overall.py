"""Each surgeon against the others in what all operations share, with like operations as strata."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ..events.procedure import Procedures
from .cases import EVERY_OPERATION, NOTES
from .flags import Explained, Flag, Practices
from .measures import shared_measures, shared_steps
from .periods import Period
from .rates import FEWEST_NOTES, Contrast, rate_columns
from .tally import Tally
from .trends import measure_trends


class Overall:
    def __init__(self, cells: Tally, cohort_flags: Iterable[Flag], procedures: Procedures) -> None:
        """`cells` are those of the operations that several surgeons do."""
        self.measures = shared_measures(cells.totals())
        self.practices = Practices(EVERY_OPERATION, self.measures, cells)
        notes = cells.sums([[NOTES]])[:, 0]
        self.compared = {
            surgeon
            for surgeon, rows in self.practices.rows_of.items()
            if surgeon and min(notes[rows].sum(), notes.sum() - notes[rows].sum()) >= FEWEST_NOTES
        }
        self.flags = list(self.practices.flags(max(len(self.compared), 1), self._explained(cohort_flags, procedures)))

    def tables(self, period: Period) -> dict[str, list[dict[str, Any]]]:
        charted = [number for number, measure in enumerate(self.measures) if measure.margin]
        return {
            "surgeon_overall": list(self._rates()),
            "measure_trends": list(measure_trends(self.practices, charted, period)),
        }

    def _explained(self, flags: Iterable[Flag], procedures: Procedures) -> Explained:
        """What one operation's flag already says is not flagged again, unless the other operations show it too."""
        measures = {(each.kind, each.subject, each.value): each for each in self.measures}
        explained = defaultdict(set)
        for flag in flags:
            subject = flag.measure.subject
            if flag.measure.kind != "fact":
                subject = shared_steps(procedures[flag.cohort.procedure or ""]).get(subject, "")
            if measure := measures.get((flag.measure.kind, subject, flag.measure.value)):
                explained[flag.surgeon, measure, bool(flag.since)].add(flag.cohort)
        return explained

    def _rates(self) -> Iterator[dict[str, Any]]:
        for surgeon in self.practices.rows_of:
            counts = self.practices.against_others(surgeon)
            for number, measure in enumerate(self.measures):
                contrast = Contrast(*(each[:, number] for each in counts))
                if among := int(contrast.among.sum()):
                    notes = int(contrast.notes.sum())
                    row = {"surgeon_id": surgeon, **measure.columns(), "concern": bool(measure.margin)}
                    yield (
                        row
                        | {"notes": notes, "among": among}
                        | rate_columns("overall", notes, among, contrast.expected)
                    )
