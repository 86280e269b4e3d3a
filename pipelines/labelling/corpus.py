"""A run and its analysis as the labelling page reads them: a few documents at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ...models.events import GENERIC
from ...models.fingerprints import fingerprint
from ...models.text.parsing import Parse, Parser, Words
from ...review.labelling.pool import Found, Source
from ...transforms.extract.stored_parses import read_parses
from ...transforms.io.runs import Run


class _RunParser(Parser):
    """Parses only what the run has not."""

    def __init__(self, name: str | None) -> None:
        super().__init__(name)
        self.stored: dict[Words, Parse] = {}

    def __call__(self, sentences: Iterable[Words]) -> dict[Words, Parse]:
        wanted, stored = dict.fromkeys(sentences), self.stored
        found = {words: stored[words] for words in wanted if words in stored}
        return found | super().__call__(words for words in wanted if words not in found)


class RunCorpus:
    """Holds a row for each document, and no text."""

    def __init__(self, run: Run, analysis: Run | None) -> None:
        self.run, self._analysis, self._id = run, analysis, run.job.id_column
        self.parser = _RunParser(run.manifest.options["parser"])
        self._parts: dict[str, str] = {}
        self.words: defaultdict[str | None, dict[str, int]] = defaultdict(dict)
        """The size of each document, by its procedure and then by its id."""
        columns = [self._id, "words", *({"procedure"} & set(run.job.tables[run.job.name].names))]
        # Shuffled, so that a pool of neighbouring documents is not all of one surgeon or one month.
        for part in sorted(run.parts(), key=fingerprint):
            for row in run.read_part(run.job.name, part, columns).to_pylist():
                self._parts[row[self._id]] = part
                self.words[row.get("procedure")][row[self._id]] = row["words"]

    @property
    def procedures(self) -> Counter[str]:
        return Counter({name: len(sizes) for name, sizes in self.words.items() if name})

    def sizes(self, procedure: str | None) -> dict[str, int]:
        """A procedure whose file is newer than the run has its notes among the generic ones."""
        return self.words.get(procedure) or (self.words.get(GENERIC, {}) if procedure else {})

    def texts(self, ids: Collection[str]) -> dict[str, str]:
        return {id_: text for table in self._own("texts", ids, ["text"]) for id_, text in _rows(table)}

    def read(self, ids: Sequence[str]) -> list[Source]:
        found: defaultdict[str, dict[int, Found]] = defaultdict(dict)
        for id_, start, cluster in self._clusters(ids):
            found[id_][start] = cluster
        for table in self._own("events", ids, ["start", "steps"]) if self.run.job.model == "events" else ():
            for id_, start, steps in _rows(table):
                found[id_][start] = found[id_].get(start, Found())._replace(steps=tuple(steps))
        # The compact parser is about as quick as reading its parses back. Stanford's are far slower.
        if self.parser.name != "compact":
            self.parser.stored = {k: v for table in self._own("parses", ids) for k, v in read_parses(table).items()}
        given = self.run.manifest.options.get("procedure")
        return [
            Source(id_, text, procedure or (None if given == "auto" else given), found[id_])
            for table in self._own("texts", ids, ["text", "procedure"])
            for id_, text, procedure in _rows(table)
        ]

    def _own(self, table: str, ids: Collection[str], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """These documents' rows, read from the parts that hold them."""
        by_part = defaultdict(list)
        for id_ in ids:
            by_part[self._parts.get(id_)].append(id_)
        for part in sorted(filter(None, by_part)):
            rows = self.run.read_part(table, part, columns and [self._id, *columns])
            yield rows.filter(pc.field(self._id).isin(by_part[part]))

    def _clusters(self, ids: Sequence[str]) -> Iterator[tuple[str, int, Found]]:
        if not self._analysis or not ids:
            return
        members = self._analyzed("cluster_members", [self._id, "start", "cluster_id"], pa.array(ids, pa.string()))
        clusters = self._analyzed("clusters", ["cluster_id", "size"], members["cluster_id"].unique())
        found = {cluster: Found(cluster, size) for cluster, size in _rows(clusters)}
        yield from ((id_, start, found[cluster]) for id_, start, cluster in _rows(members))

    def _analyzed(self, table: str, columns: Sequence[str], wanted: pa.Array) -> pa.Table:
        """The rows whose first column is one of those wanted."""
        assert self._analysis
        parts = (self._analysis.read_part(table, part, columns) for part in self._analysis.parts(table))
        return pa.concat_tables(rows.filter(pc.field(columns[0]).isin(wanted)) for rows in parts)


def _rows(table: pa.Table) -> Iterator[tuple]:
    return zip(*(column.to_pylist() for column in table.columns))
