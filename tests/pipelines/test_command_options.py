"""What holds for the options of several commands."""

import subprocess
import sys

import pytest

from situs.models import concepts
from situs.pipelines.cli import label, vocab
from situs.pipelines.cli.commands import COMMANDS
from situs.pipelines.cli.parsing import Group, parse
from situs.review.labelling.samplers import SAMPLERS


def test_help_loads_no_heavy_library():
    script = "import sys, situs.pipelines.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"apache_beam", "numpy", "pyarrow", "flask"}.isdisjoint(loaded)


def test_every_command_has_help(capsys):
    for name, entry in COMMANDS.commands.items():
        for words in [[name, word] for word in entry.commands] if isinstance(entry, Group) else [[name]]:
            with pytest.raises(SystemExit, match="0"):
                parse(COMMANDS, "situs", [*words, "--help"])
            assert capsys.readouterr().out.startswith(" ".join(["usage: situs", *words]))


def test_the_choices_shown_are_those_that_exist():
    assert (concepts.METHODS, tuple(SAMPLERS)) == (vocab.METHODS, label.SAMPLERS)


def test_lists_and_beams_options():
    given = "notes --input a --keep x y --parallelism 8 --keep=z --output b --runner-option k=v"
    command = parse(COMMANDS, "situs", given.split())
    assert (command.keep, command.beam_options()) == (["x", "y", "z"], ("--parallelism", "8", "--k=v"))


@pytest.mark.parametrize(
    "command",
    [
        "train events --input notes.csv --labels labels --output",
        "train relations --input questions.csv --labels labels --output",
        "import brat --input . --output",
        "vocab build --with-default --output",
        "label --run run --store",
    ],
)
def test_a_url_is_not_taken_for_a_local_folder(command, situs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("pain")
    (tmp_path / "a.ann").write_text("T1\tDisorder 0 4\tpain\n")
    assert "Name a local path" in situs(*command.split(), "store://bucket/result", code=2)
    assert not (tmp_path / "store:").exists()
