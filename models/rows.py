"""A row of a table that the user gave, as `transforms.io.inputs.read_rows` reads it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from .errors import SitusError


@dataclass(frozen=True, slots=True)
class Row:
    """`number` counts from 1, below the header. `cells` holds only the filled cells, without surrounding spaces."""

    path: str
    number: int
    cells: Mapping[str, str]

    def error(self, problem: str) -> SitusError:
        return SitusError(f"{self.path}, row {self.number}: {problem}")

    def text(self, column: str) -> str:
        if column not in self.cells:
            raise self.error(f"{column} is empty. Fill it in, or remove the row.")
        return self.cells[column]

    def id(self, column: str) -> str:
        """A document's id, as a run has it: 7 and 7.0 are one id."""
        return re.sub(r"^(\d+)\.0$", r"\1", self.text(column))

    def whole_number(self, column: str) -> int:
        # R writes 100000 as 1e+05. "1.000" may be a thousand.
        match = re.fullmatch(r"\d{1,18}|\d(\.\d{1,18})?[eE]\+?\d\d?", self.id(column))
        if not match or Decimal(match[0]) != int(Decimal(match[0])):
            raise self.error(f"{column} must be a whole number, in plain digits.")
        return int(Decimal(match[0]))

    def codes(self, column: str) -> list[str]:
        """A list of codes, stored as a list or written as `A; B` or `["A", "B"]`."""
        return re.findall(r"""[^\s,;|\[\]'"]+""", self.cells.get(column, ""))
