"""A trained model on disk: `<task>.json`, a card that people can read, and `<task>.npz`, plain arrays."""

import hashlib
import io
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import SitusError
from ..fingerprints import fingerprint
from ..writing import write_together
from .card import BaseModel, Card

FORMAT_VERSION = 1

Task = Literal["events", "relations", "facts", "discovery"]

_MODELS = Path(__file__).parents[1]
STARTERS = {"events": _MODELS / "events/starter", "relations": _MODELS / "spatial/starter"}
"""Named here, so that a job can find its model without importing the code that runs it."""


class _Header(msgspec.Struct):
    """Written with the card's own fields."""

    format_version: int
    task: Task
    sha256: str


@dataclass(frozen=True)
class StoredModel:
    """The two files' bytes. One folder can hold a model for each task."""

    task: Task
    card_json: bytes
    npz: bytes

    @classmethod
    def of(cls, task: Task, card: Card, arrays: dict[str, NDArray[Any]]) -> Self:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        header = _Header(FORMAT_VERSION, task, _checksum(buffer.getvalue()))
        fields = msgspec.to_builtins(card) | msgspec.to_builtins(header)
        return cls(task, (json.dumps(fields, indent=1) + "\n").encode(), buffer.getvalue())

    @classmethod
    def read(cls, folder: Path | str, task: Task) -> Self:
        card_file, array_file = _files(Path(folder), task)
        try:
            model = cls(task, card_file.read_bytes(), array_file.read_bytes())
            header = msgspec.json.decode(model.card_json, type=_Header)
            if header.format_version != FORMAT_VERSION:
                raise SitusError(
                    f"{card_file} has format version {header.format_version}, and this Situs reads {FORMAT_VERSION}. "
                    "Upgrade it."
                )
            msgspec.json.decode(model.card_json, type=Card)
        except OSError as error:
            raise SitusError(
                f"{folder} holds no {task} model ({card_file.name} and {array_file.name}). "
                f"Name a folder that `situs train {task}` wrote."
            ) from error
        except (msgspec.DecodeError, UnicodeError) as error:
            raise SitusError(f"{card_file} is not a Situs model card. Train or copy the model again.") from error
        if header.sha256 != _checksum(model.npz):
            raise SitusError(f"{array_file} is damaged, or belongs to another model. Train or copy the model again.")
        return model

    def write(self, folder: Path, *, overwrite: bool = False) -> None:
        check_writable(folder, self.task, overwrite=overwrite)
        card_file, array_file = _files(folder, self.task)
        write_together({array_file: self.npz, card_file: self.card_json})

    @cached_property
    def card(self) -> Card:
        return msgspec.json.decode(self.card_json, type=Card)

    @property
    def fingerprint(self) -> str:
        # The card holds the arrays' checksum.
        return fingerprint(self.card_json)

    def as_base(self) -> BaseModel:
        """For the card of a model that is built on this one."""
        return BaseModel(self.fingerprint, self.card.trained_on)

    def arrays(self) -> dict[str, NDArray[Any]]:
        with np.load(io.BytesIO(self.npz), allow_pickle=False) as arrays:
            return dict(arrays)


def check_writable(folder: Path, task: Task, *, overwrite: bool) -> None:
    card_file, _ = _files(folder, task)
    if card_file.exists() and not overwrite:
        raise SitusError(f"{folder} already holds a model for {task}. Name another --output, or add --overwrite.")
    if folder.is_file():
        raise SitusError(f"{folder} is a file. Name a folder for the model.")


def _files(folder: Path, task: Task) -> tuple[Path, Path]:
    return folder / f"{task}.json", folder / f"{task}.npz"


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
