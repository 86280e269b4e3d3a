from dataclasses import dataclass
from functools import cache
from itertools import count

import pytest

from situs.models.concepts import Normalizer
from situs.models.events import EventExtractor
from situs.models.spatial import SpatialExtractor
from situs.review.access import Access
from situs.review.labelling.event_task import EventTask
from situs.review.labelling.pool import Found, Source
from situs.review.labelling.project import Project
from situs.review.labelling.question_task import QuestionTask
from situs.review.labelling.routes import labelling_page
from situs.review.labelling.store import Store
from situs.review.labelling.work_queue import WorkQueue
from situs.review.server import create_app

NOTE = (
    "PROCEDURE: Laparoscopic appendectomy.\n\nDESCRIPTION OF PROCEDURE: The {} was brought to the operating room. "
    "General anesthesia was induced. The abdomen was prepped. {}"
)
ENDINGS = ["The appendix was stapled.", "No drain was placed.", "The skin was closed.", "We sent the specimen."]


@dataclass
class Listed:
    sources: list

    def sizes(self, procedure):
        return {source.id: len(source.text.split()) for source in self.sources}

    def read(self, ids):
        return [source for source in self.sources if source.id in ids]


@pytest.fixture(scope="session")
def event_extractor():
    return EventExtractor()


@pytest.fixture
def notes():
    """Eight notes. The analysis has clustered "brought", of six patients and two children."""
    texts = [NOTE.format("patient" if number < 6 else "child", ENDINGS[number % 4]) for number in range(8)]
    return [Source(f"n{n}", text, None, {text.index("brought"): Found("c1", 8)}) for n, text in enumerate(texts)]


@pytest.fixture
def open_queue(tmp_path, event_extractor, notes):
    """A queue with no background thread: `work` does its next job."""

    def open_(sources=notes, task=None, sampler="situs", **options):
        task = task or EventTask(event_extractor, "appendectomy", **options)
        store = Store.open(tmp_path / "labels.db", create_for="notes" if task.procedure else "questions")
        queue = WorkQueue(task, Listed(sources), store, sampler, seed=1)
        queue.work()
        return queue

    return open_


@pytest.fixture
def queue(open_queue):
    return open_queue()


@pytest.fixture(scope="session")
def question_task():
    return QuestionTask(SpatialExtractor(), Normalizer())


@pytest.fixture
def client_of(event_extractor):
    def client(queue, access=None, path="/"):
        procedure = queue.task.procedure
        project = Project(
            job="notes" if procedure else "questions",
            open_queue=lambda *_: queue,
            procedures=[event_extractor.procedures[procedure]] if procedure else [],
            known=event_extractor.procedures,
            ids={procedure: queue.sizes},
            normalizer=getattr(queue.task, "normalizer", None),
        )
        return create_app(access or Access(token="secret"), {path: labelling_page(project)}).test_client()

    return client


@dataclass
class Tab:
    """Calls the server as the page does."""

    client: object
    visit: dict

    def __call__(self, name, status=200, **body):
        response = self.client.post(f"/api/{name}", json=self.visit | body, headers={"Authorization": "Bearer secret"})
        assert response.status_code == status, response.text
        return response.json

    def answer(self, view, *labels, status=200, **body):
        """By default, with what is shown."""
        labels = labels or [line["label"] for line in view.get("members", [view])]
        return self("answer", status, mode=view["mode"], offer=view["offer"], labels=labels, **body)

    def skip(self, view):
        return self("skip", mode=view["mode"], offer=view["offer"])


@pytest.fixture
def page_of(client_of):
    tabs, client = count(), cache(client_of)
    return lambda queue, who="Ann": Tab(
        client(queue), {"who": who, "tab": str(next(tabs)), "procedure": queue.task.procedure}
    )
