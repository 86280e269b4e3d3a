"""The one reader of users' tables: every command's `--input`, and the files that go with it."""

from collections.abc import Collection

from ....models.errors import SitusError
from .documents import InputOptions
from .pieces import Piece
from .repeats import DUPLICATE, OLDER_VERSION
from .side_tables import read_rows
from .survey import Survey

__all__ = ["InputOptions", "Piece", "Survey", "read_rows", "read_texts"]


def read_texts(options: InputOptions, ids: Collection[str] | None = None) -> dict[str, str]:
    """The texts by id, in memory: all of them, or those among `ids`. For training and evaluation."""
    texts, wanted = {}, None if ids is None else set(ids)
    for table in Survey(options).read():
        for row in table.select(["id", "text", "source", "row", "reason"]).to_pylist():
            if row["id"] is None or (wanted is not None and row["id"] not in wanted):
                continue
            if row["reason"] in (DUPLICATE, OLDER_VERSION):
                continue
            if row["reason"]:
                raise SitusError(f"{row['source']}, row {row['row']}: {row['reason']}. Mend or remove the row.")
            if not texts.get(row["id"], "").strip():
                texts[row["id"]] = row["text"] or ""
    return texts
