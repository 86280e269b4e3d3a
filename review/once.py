"""Make something when it is first needed, by whichever of a server's threads needs it."""

from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import TypeVar

_Made = TypeVar("_Made")


def once(make: Callable[[], _Made]) -> Callable[[], _Made]:
    """A thread that asks while another makes it waits, and gets the same one. After a failure, the next tries again."""
    cached, making = cache(make), Lock()

    def made() -> _Made:
        with making:
            return cached()

    return made
