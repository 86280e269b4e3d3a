"""The label store: one SQLite file, to which rows are only ever added."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import msgspec

from ...models.errors import SitusError
from ...models.labels.records import Job, Label
from .anchor import Anchor, PlaceKey

FORMAT_VERSION = 2
"""Version 1 has the same tables. It has no labels of cases, and fewer fields in those of questions."""
_APPLICATION_ID = int.from_bytes(b"Situ")

Mode = Literal["active", "batch", "marked"]
"""A word that a sampler chose, a cluster, or an item that the labeller chose."""


class Entry(NamedTuple):
    """A label to record, and what the model had suggested."""

    anchor: Anchor
    start: int
    end: int
    label: Label
    suggested: Label | None = None


class Recorded(NamedTuple):
    """`document` is an anchor's key."""

    decision: int
    document: int
    start: int
    end: int
    label: Label
    who: str
    mode: Mode
    procedure: str | None
    reason: str | None

    @property
    def key(self) -> PlaceKey:
        return self.document, self.start


def is_store(path: Path) -> bool:
    """Whether the file is an SQLite database, whatever its name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@lru_cache(1 << 14)
def decode(value: str) -> Label:
    return msgspec.json.decode(value, type=Label)


def _encode(label: Label | None) -> str | None:
    return label and msgspec.json.encode(label).decode()


@dataclass(frozen=True)
class Store:
    """Any number of threads and processes may use one file.

    Rows travel as one JSON array a statement. Python's driver gives up the interpreter lock at every row, and
    winning it back from a thread that is retraining would make a batch of thousands take seconds.
    """

    path: Path

    @classmethod
    def open(cls, path: Path | str, *, create_for: Job | None = None) -> Self:
        store = cls(Path(path))
        if create_for:
            store._create(create_for)
        elif not store.path.is_file():
            raise SitusError(f"{path} does not exist. Name the --store of `situs label`.")
        ((application, version),) = store.query("SELECT * FROM pragma_application_id, pragma_user_version")
        if application != _APPLICATION_ID:
            raise SitusError(f"{path} is a database of something else. Name a label store, or a new file.")
        if version not in range(1, FORMAT_VERSION + 1):
            raise SitusError(f"{path} has format version {version}, and this Situs reads {FORMAT_VERSION}. Upgrade it.")
        if create_for and store.job != create_for:
            raise SitusError(f"{path} holds labels of {store.job}. Name another --store for {create_for}.")
        return store

    @property
    def job(self) -> Job:
        return self.query("SELECT job FROM store")[0][0]

    def record(
        self, who: str, mode: Mode, procedure: str | None, entries: Sequence[Entry], *, reason: str, unticked: int = 0
    ) -> int:
        """One decision, whose number is given. It is on the disk when this returns."""
        anchors, by_label = {entry.anchor.key: entry.anchor for entry in entries}, defaultdict(list)
        for anchor, start, end, label, suggested in entries:
            by_label[label, suggested].append((anchor.key, start, end))
        with self._transaction() as db:
            (new,) = db.execute(
                "SELECT json_group_array(value) FROM json_each(?) WHERE value NOT IN (SELECT key FROM documents)",
                [json.dumps(list(anchors))],
            ).fetchone()
            # Not as JSON, in which SQLite ends a string at a NUL character.
            documents = [anchors[key] for key in json.loads(new)]
            for first in range(0, len(documents), 1000):
                some = documents[first : first + 1000]
                values = [v for each in some for v in (each.key, each.id, each.text, *(each.narrative or [None] * 2))]
                db.execute(f"INSERT INTO documents VALUES {', '.join(['(?, ?, ?, ?, ?)'] * len(some))}", values)
            if db.execute("PRAGMA user_version").fetchone() != (FORMAT_VERSION,):
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            decision = db.execute(
                "INSERT INTO decisions (who, at, mode, procedure, reason, unticked) VALUES (?, ?, ?, ?, ?, ?)",
                (who, _now(), mode, procedure, reason, unticked),
            ).lastrowid
            for (label, suggested), spans in by_label.items():
                db.execute(
                    "INSERT INTO labels SELECT ?, json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
                    " json_extract(value, '$[2]'), ?, ? FROM json_each(?)",
                    (decision, _encode(label), _encode(suggested), json.dumps(spans)),
                )
        assert decision
        return decision

    def undo(self, who: str, procedure: str | None, decision: int | None = None) -> Recorded | None:
        """Take back one of this labeller's decisions, by default the last, and give one of its labels.

        It stays in the history. Nothing happens if it was undone before.
        """
        with self._transaction() as db:
            found = db.execute(
                f"SELECT {', '.join(_RECORDED)} FROM standing WHERE decision ="
                " (SELECT max(id) FROM kept WHERE who = ? AND procedure IS ? AND id = coalesce(?, id)) LIMIT 1",
                (who, procedure, decision),
            ).fetchone()
            if found:
                db.execute(
                    "INSERT INTO decisions (who, at, mode, procedure, undoes) VALUES (?, ?, 'undo', ?, ?)",
                    (who, _now(), procedure, found[0]),
                )
        return found and _recorded(found)

    def news(self, after: int) -> tuple[int, bool]:
        """The number of the last decision, and whether any since `after` is an undo."""
        ((last, undos),) = self.query("SELECT max(id), count(undoes) FROM decisions WHERE id > ?", after)
        return last or after, bool(undos)

    def standing(self, documents: Collection[int], after: int = 0) -> list[Recorded]:
        """The labels of these documents that were not undone, oldest first. A later one overrules an earlier."""
        ((rows,),) = self.query(
            f"SELECT json_group_array(json_array({', '.join(_RECORDED)})) FROM standing"
            " WHERE decision > ? AND document IN (SELECT value FROM json_each(?))",
            after,
            json.dumps(list(documents)),
        )
        return sorted(map(_recorded, msgspec.json.decode(rows)), key=itemgetter(0))

    def anchors(self) -> Iterator[Anchor]:
        """The documents that have labels, the one labelled last at the end."""
        rows = self.query("SELECT document FROM standing GROUP BY 1 ORDER BY max(decision), 1")
        return self._anchors([key for (key,) in rows])

    def _anchors(self, keys: Sequence[int]) -> Iterator[Anchor]:
        for first in range(0, len(keys), 1000):
            for id_, text, start, end in self.query(
                "SELECT documents.id, text, narrative_start, narrative_end"
                " FROM json_each(?) AS wanted CROSS JOIN documents ON documents.key = wanted.value ORDER BY wanted.key",
                json.dumps(keys[first : first + 1000]),
            ):
                yield Anchor(id_, text, None if start is None else (start, end))

    def anchor(self, key: int) -> Anchor:
        return next(self._anchors([key]))

    def ids(self) -> list[str]:
        return [id_ for (id_,) in self.query("SELECT DISTINCT id FROM documents")]

    def studied(self, procedure: str | None, limit: int) -> list[str]:
        """The ids of the documents most recently labelled one item at a time."""
        rows = self.query(
            "SELECT documents.id FROM standing JOIN documents ON key = document"
            " WHERE decision IN (SELECT id FROM decisions WHERE mode != 'batch' AND procedure IS ?)"
            " GROUP BY 1 ORDER BY max(decision) DESC LIMIT ?",
            procedure,
            limit,
        )
        return [id_ for (id_,) in rows]

    def query(self, sql: str, *values: Any) -> list[Any]:
        with self._connect() as db:
            return db.execute(sql, values).fetchall()

    def _create(self, job: Job) -> None:
        if not self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # It will hold patients' text.
        with self._transaction() as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in Path(__file__).with_name("store.sql").read_text("utf-8").split(";"):
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                db.execute("INSERT INTO store VALUES (?)", [job])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as db:
            # No write-ahead log: with one, a copy of the file alone would lack the latest labels.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            uri = f"{self.path.resolve().as_uri()}?mode=rw"
            with closing(sqlite3.connect(uri, timeout=30, isolation_level=None, uri=True)) as db:
                yield db
        except sqlite3.Error as error:
            raise SitusError(
                f"{self.path} cannot be used as a label store: {error}. Check the file, its permissions and the disk."
            ) from error


_RECORDED = [f'"{name}"' for name in Recorded._fields]


def _recorded(row: Sequence[Any]) -> Recorded:
    return Recorded._make((*row[:4], decode(row[4]), *row[5:]))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
