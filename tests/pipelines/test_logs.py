"""With --verbose, neither Situs nor a library that it calls prints a document's words or its id."""

import subprocess
import sys

import pandas as pd
import pytest

TEXTS = {
    "notes": "PROCEDURE: Appendectomy.\n\nDESCRIPTION: The appendix of Zqxwarton was stapled. The skin was closed.",
    "questions": "Zqxwarton here. I have a Zqxwarton rash on my left knee.",
}
SCRIPT = """
import sys
from situs.pipelines.cli import main

for command in sys.argv[1:]:
    assert main([*command.split(), "--verbose"]) == 0
"""


@pytest.mark.parametrize("job", TEXTS)
def test_verbose_logs_hold_no_text(job, tmp_path):
    # The last two rows are rejected, for having one id.
    texts = [f"{TEXTS[job]} It took {minutes} minutes." for minutes in range(30)]
    ids = [f"zqx-{min(number, 28)}" for number in range(30)]
    pd.DataFrame({"id": ids, "text": texts, "patient_id": "zqx-patient"}).to_csv(tmp_path / "input.csv", index=False)
    commands = [
        f"{job} --input input.csv --keep patient_id --workers 2 --output run",
        "analyze --run run --output analysis",
        "export fhir --run run --output fhir",
    ]
    done = subprocess.run([sys.executable, "-c", SCRIPT, *commands], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "INFO" in done.stderr
    assert "zqx" not in (done.stdout + done.stderr).lower()
