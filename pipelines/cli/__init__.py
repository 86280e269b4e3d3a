"""The `situs` command. To add a command, write its dataclass in one of these modules and list it in `COMMANDS`."""

from .commands import main

__all__ = ["main"]
