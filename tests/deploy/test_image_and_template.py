"""What can be checked of the image and the template without Docker or a cloud."""

import json
import os
import re
import runpy
import subprocess
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from situs.pipelines.cli.commands import COMMANDS
from situs.pipelines.cli.parsing import parse

ROOT = Path(__file__).parents[2]
LAUNCH = runpy.run_path(str(ROOT / "deploy/dataflow/launch.py"))
PARAMETERS = [each["name"] for each in json.loads((ROOT / "deploy/dataflow/metadata.json").read_text())["parameters"]]


@pytest.mark.parametrize("command", ["notes", "questions", "analyze"])
def test_the_template_passes_on_every_option(command):
    local = ("workers", "runner_option", "verbose")
    options = [field for field in fields(COMMANDS.commands[command]) if field.metadata and field.name not in local]
    choices = {"period": "month", "written_by": "clinician"}
    given = {f.name: "true" if f.type is bool else choices.get(f.name, "1") for f in options}
    assert set(given) < set(PARAMETERS)
    flags = [f"--{name}={value}" for name, value in given.items()]
    line = LAUNCH["command_line"](["--runner=DataflowRunner", f"--command={command}", *flags])
    parsed = parse(COMMANDS, "situs", line)
    assert parsed.beam_arguments == ["--runner=DataflowRunner"]
    assert all(getattr(parsed, field.name) not in (field.default, []) for field in options)


def test_template_lists_and_switches():
    given = ["--command=notes", "--keep=a b", "--append=false", "--previous="]
    assert LAUNCH["command_line"](given) == ["notes", "--keep=a", "--keep=b"]


@pytest.mark.parametrize(
    ("arguments", "program"),
    [
        ([], "situs"),
        (["--version"], "situs"),
        (["notes", "a b"], "situs"),
        (["--id=1"], "boot"),
        (["--worker_pool"], "boot"),
    ],
)
def test_the_entrypoint_chooses_by_its_arguments(arguments, program, tmp_path):
    for name in ("situs", "boot"):
        (tmp_path / name).write_text(f'#!/bin/sh\nprintf "%s\\n" {name} "$@"\n')
        (tmp_path / name).chmod(0o755)
    script = (ROOT / "deploy/entrypoint").read_text().replace("/opt/apache/beam/", "")
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    printed = subprocess.check_output(["sh", "-c", script, "entrypoint", *arguments], env=environment, text=True)
    assert printed.splitlines() == [program, *arguments]


def test_beam_is_one_release_everywhere():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (release,) = (each.removeprefix("apache-beam==") for each in dependencies if each.startswith("apache-beam"))
    assert re.findall(r"_sdk:(\S+)", (ROOT / "Dockerfile").read_text()) == [release]
    assert re.findall(r"beam-runners-flink.*\s*<version>(.*)<", (ROOT / "deploy/flink/pom.xml").read_text()) == [
        release
    ]
