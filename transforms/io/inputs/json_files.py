"""JSON Lines, and JSON documents that hold a table."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ....models.errors import SitusError
from .formats import Record, Untyped, as_string, open_text
from .headers import has_name

# A number is read as it is written: 540.0 is a code.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


class Json(Untyped):
    def header(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self._objects())))

    def records(self, columns: Sequence[str]) -> Iterator[Record]:
        return ([as_string(record.get(column)) for column in columns] for record in self._objects())

    def _objects(self) -> Iterator[dict[str, Any]]:
        values = self._values()
        first = list(islice(values, 2))
        if len(first) == 1 and isinstance(first[0][1], dict):
            first = [(line, self._table_in(value)) for line, value in first]
        for line, value in chain(first, values):
            for record in value if isinstance(value, list) else [value]:
                if not isinstance(record, dict):
                    raise self._error(line)
                if has_name((name for name, cell in record.items() if isinstance(cell, dict | list)), self.wanted):
                    raise SitusError(f'{self.path}, line {line}: "{self.wanted[0]}" holds a list or object, not text.')
                yield record

    def _values(self) -> Iterator[tuple[int, Any]]:
        """Each with its line's number. If the first line is not a whole value, the file is read as one."""
        is_first = True
        with open_text(self.path, self.encoding) as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                try:
                    try:
                        value = _DECODER.decode(line)
                    except json.JSONDecodeError:
                        if not is_first:
                            raise
                        value = _DECODER.decode(line + file.read())
                except json.JSONDecodeError as error:
                    raise self._error(number + error.lineno - 1 if is_first else number) from None
                except RecursionError:
                    raise self._error(number) from None
                is_first = False
                yield number, value

    def _table_in(self, value: dict[str, Any]) -> list[Any]:
        """The rows of a file that is one object: pandas's `{"text": {"0": ...}}`, `{"notes": [...]}`, or one row."""
        if value and all(isinstance(column, dict) for column in value.values()):
            labels = dict.fromkeys(chain.from_iterable(value.values()))
            return [{name: column.get(label) for name, column in value.items()} for label in labels]
        arrays = [
            each for each in value.values() if isinstance(each, list) and all(isinstance(row, dict) for row in each)
        ]
        if len(arrays) == 1 and not has_name(value, self.wanted):
            return arrays[0]
        return [value]

    def _error(self, line: int) -> SitusError:
        return SitusError(
            f"{self.path}, line {line}: not a JSON object. The file is truncated, or is neither an array of objects "
            "nor one object a line. JSON allows no comments, and no comma after the last item."
        )
