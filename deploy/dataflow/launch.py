"""The Flex Template's main file. Its launcher passes every parameter as --name=value, among Beam's own options."""

import argparse
import sys
from collections.abc import Sequence

from situs.pipelines.cli import main

_VALUES = (
    "input", "output", "run", "previous", "models", "vocabulary", "mentions", "parser", "procedure", "procedures",
    "id_column", "text_column", "surgeon_column", "line_column", "encoding", "max_rejects", "date_column", "period",
    "version_column", "date_format", "written_by", "cohort_column",
)  # fmt: skip
_LISTS = ("keep", "outcome", "adjust_for")
_SWITCHES = ("append", "overwrite")


def command_line(argv: Sequence[str]) -> list[str]:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--command", required=True, choices=("notes", "questions", "analyze"))
    for name in _LISTS:
        parser.add_argument(f"--{name}", default="")
    for name in (*_VALUES, *_SWITCHES):
        parser.add_argument(f"--{name}", choices=("true", "false", "") if name in _SWITCHES else None)
    args, beam_options = parser.parse_known_args(argv)
    given = vars(args)
    return [
        args.command,
        *(f"--{name.replace('_', '-')}={given[name]}" for name in _VALUES if given[name]),
        *(f"--{name}" for name in _SWITCHES if given[name] == "true"),
        *(f"--{name.replace('_', '-')}={column}" for name in _LISTS for column in given[name].split()),
        *beam_options,
    ]


if __name__ == "__main__":
    sys.exit(main(command_line(sys.argv[1:])))
