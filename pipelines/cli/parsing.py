"""Turn a command line into a command's dataclass. Every mistake in it is a SitusError of one line."""

import argparse
import difflib
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Literal, NoReturn, get_args, get_origin

from ...models.errors import SitusError
from ..options import Command, UsesBeam


@dataclass(frozen=True)
class Group:
    """Commands that begin with the same words."""

    help: str
    commands: Mapping[str, "type[Command] | Group"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SitusError(f"{message}. See `{self.prog} --help`.")


def parse(entry: type[Command] | Group, words: str, arguments: list[str]) -> Command:
    """`words` are those that led to `entry`, such as "situs train", and `arguments` are the rest."""
    if isinstance(entry, Group):
        name = _choose(entry, words, arguments[:1])
        return parse(entry.commands[name], f"{words} {name}", arguments[1:])
    uses_beam = issubclass(entry, UsesBeam)
    epilog = "You may also give Beam's own options." if uses_beam else None
    parser = _Parser(prog=words, description=entry.__doc__, epilog=epilog, allow_abbrev=False)
    options = {"--" + field.name.replace("_", "-"): field for field in fields(entry) if field.metadata}
    for flag, field in sorted(options.items(), key=lambda item: "required" not in item[1].metadata):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        choices = {"choices": get_args(field.type)} if get_origin(field.type) is Literal else {}
        name = field.name if field.metadata.get("nargs") == "?" else flag
        parser.add_argument(name, default=default, **choices, **field.metadata)
    given, unknown = parser.parse_known_args(arguments)
    if unknown and uses_beam:
        from ..launch.runners import unknown_to_beam

        given.beam_arguments, unknown = unknown, unknown_to_beam(unknown)
    if unknown:
        flag = unknown[0].split("=")[0]
        if not flag.startswith("-"):
            parser.error(f"unexpected {flag} (put a glob, or a path with spaces, in quotes)")
        hints = [f" (did you mean {name}?)" for name in difflib.get_close_matches(flag, options, 1)]
        parser.error(f"unknown option {flag}{''.join(hints)}")
    return entry(**vars(given))


def _choose(group: Group, words: str, arguments: list[str]) -> str:
    listing = "\n".join(f"  {name:<10} {_summary(entry)}" for name, entry in group.commands.items())
    parser = _Parser(
        prog=words,
        usage=f"{words} COMMAND [options]",
        description=group.help,
        epilog=f"commands:\n{listing}\n\n`{words} COMMAND --help` gives a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=group.commands, metavar="COMMAND", help=argparse.SUPPRESS)
    if not arguments and " " in words:
        parser.error(f"name one of {', '.join(group.commands)}")
    return parser.parse_args(arguments or ["--help"]).command


def _summary(entry: type[Command] | Group) -> str:
    return entry.help if isinstance(entry, Group) else str(entry.__doc__).splitlines()[0]
