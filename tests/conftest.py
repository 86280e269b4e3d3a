import shutil

import pytest
from hypothesis import HealthCheck, settings

from situs.pipelines.cli import main

settings.register_profile(
    "situs", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("situs")


@pytest.fixture
def situs(capsys):
    """Run a command in this process. Gives what it printed, having checked its exit code."""

    def run(*arguments, code=0):
        exit_code = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert exit_code == code, printed.err
        return printed.err if code else printed.out

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium is not on PATH. `make test-browser` installs it."
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
