from pathlib import Path

import pytest

from situs.models.events import EventExtractor
from situs.models.extraction import Document
from situs.models.labels.markup import read_marked_notes

HERNIA = """
name = "hernia_repair"
synonyms = ["herniorrhaphy"]
findings = ["adhesions"]

[finding_terms]
incarcerated = ["incarceration"]

[[steps]]
id = "H1"
name = "anesthesia"

[[steps]]
id = "H2"
name = "prep"

[[steps]]
id = "H3"
name = "groin incision"

[[steps]]
id = "H4"
name = "reduce the sac"
description = "The hernia sac is dissected, ligated or reduced."
importance = "critical"
anatomy = ["hernia sac", "sac"]

[[steps]]
id = "H5"
name = "resect bowel"
when = ["incarcerated"]

[[steps]]
id = "H6"
name = "place mesh"
description = "A mesh is laid over the floor and sutured."

[[steps]]
id = "H7"
name = "close"
"""


@pytest.fixture(scope="session")
def extractor():
    return EventExtractor()


@pytest.fixture(scope="session")
def read(extractor):
    """A text's note, as an appendectomy unless another procedure is given."""
    return lambda text, procedure="appendectomy": extractor(Document.of(text, procedure=procedure))


@pytest.fixture(scope="session")
def story():
    """The sentences of a whole laparoscopic appendectomy, by what each tells."""
    return {
        "arrival": "The patient was brought to the operating room and placed supine.",
        "anesthesia": "General anesthesia was induced.",
        "prep": "The abdomen was prepped and draped.",
        "incision": "An infraumbilical incision was made.",
        "camera": "A Hasson trocar was inserted and the abdomen was insufflated.",
        "ports": "Two additional 5 mm ports were placed under direct vision.",
        "find": "The appendix was identified and was inflamed.",
        "free": "It was mobilized from the side wall.",
        "artery": "The mesoappendix was divided with cautery.",
        "base": "The base of the appendix was transected with a stapler.",
        "bag": "The appendix was placed in a bag and removed through the umbilicus.",
        "close": "The fascia was closed with Vicryl, and the skin was closed with Monocryl.",
        "end": "The patient was extubated and taken to the recovery room.",
    }


@pytest.fixture(scope="session")
def report(story):
    return (
        "PREOPERATIVE DIAGNOSIS: Acute appendicitis.\n\n"
        "PROCEDURE: Laparoscopic appendectomy.\n\n"
        "INDICATIONS: A drain was placed last year for an abscess. A scan was performed today.\n\n"
        "FINDINGS: A gangrenous appendix. No perforation.\n\n"
        f"DESCRIPTION OF PROCEDURE: {' '.join(story.values())}\n"
    )


@pytest.fixture(scope="session")
def hernia_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("procedures")
    (folder / "hernia.toml").write_text(HERNIA)
    return folder


@pytest.fixture(scope="session")
def synthetic():
    return read_marked_notes(Path(__file__).parents[3] / "recipes/events" / "synthetic/appendectomy.txt")[:16]
