"""The device, seeding, clock and checkpoints of every training run."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def seed_all(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


def progress(seconds: float) -> Iterator[float]:
    """The share of the time that is spent, once a step, until it is all spent."""
    start = time.time()
    while (spent := (time.time() - start) / seconds) < 1:
        yield spent


def on_device(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE)


def half_precision(trainer: Any, path: Path) -> dict[str, Any]:
    """A Stanza trainer's checkpoint, with its weights at half precision. Stanza writes the whole one to `path`."""
    trainer.save(str(path))
    checkpoint = torch.load(path, "cpu")
    checkpoint["model"] = {name: weight.half() for name, weight in checkpoint["model"].items()}
    return checkpoint
