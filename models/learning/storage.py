"""A trained model on disk: `<task>.json`, a card that people can read, and `<task>.npz`, plain arrays."""

import hashlib
import io
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import SitusError
from ..fingerprints import fingerprint

FORMAT_VERSION = 1

Task = Literal["events", "relations"]


@dataclass(frozen=True)
class StoredModel:
    """The two files' bytes. One folder can hold a model for each task."""

    task: Task
    card_json: bytes
    npz: bytes

    @classmethod
    def of(cls, task: Task, card: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        """`card` says what the model was trained on and with which parser, and holds its settings."""
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **arrays)
        header = {"format_version": FORMAT_VERSION, "task": task, "sha256": _checksum(buffer.getvalue())}
        return cls(task, (json.dumps(card | header, indent=1) + "\n").encode(), buffer.getvalue())

    @classmethod
    def read(cls, folder: Path | str, task: Task) -> Self:
        card_file, array_file = _files(Path(folder), task)
        try:
            model = cls(task, card_file.read_bytes(), array_file.read_bytes())
            version, checksum = model.card["format_version"], model.card["sha256"]
        except OSError as error:
            raise SitusError(
                f"{folder} holds no {task} model ({card_file.name} and {array_file.name}). "
                f"Name a folder that `situs train {task}` wrote."
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise SitusError(f"{card_file} is not a Situs model card. Train or copy the model again.") from error
        if version != FORMAT_VERSION:
            raise SitusError(
                f"{card_file} has format version {version!r}, and this Situs reads {FORMAT_VERSION}. Upgrade it."
            )
        if checksum != _checksum(model.npz):
            raise SitusError(f"{array_file} is damaged, or belongs to another model. Train or copy the model again.")
        return model

    def write(self, folder: Path, *, overwrite: bool = False) -> None:
        card_file, array_file = _files(folder, self.task)
        if card_file.exists() and not overwrite:
            raise SitusError(
                f"{folder} already holds a model for {self.task}. Name another folder, or add --overwrite."
            )
        if folder.is_file():
            raise SitusError(f"{folder} is a file. Name a folder for the model.")
        folder.mkdir(parents=True, exist_ok=True)
        array_file.write_bytes(self.npz)
        card_file.write_bytes(self.card_json)

    @cached_property
    def card(self) -> dict[str, Any]:
        return json.loads(self.card_json)

    @property
    def fingerprint(self) -> str:
        # The card holds the arrays' checksum.
        return fingerprint(self.card_json)

    def arrays(self) -> dict[str, NDArray[Any]]:
        with np.load(io.BytesIO(self.npz), allow_pickle=False) as arrays:
            return dict(arrays)


def _files(folder: Path, task: Task) -> tuple[Path, Path]:
    return folder / f"{task}.json", folder / f"{task}.npz"


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
