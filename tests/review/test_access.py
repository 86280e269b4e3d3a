"""These requests go to the application in this process, and open no connection."""

import re
from pathlib import Path

import pytest

import situs.review.labelling
from situs.review.access import Access

PRIVATE, OPEN = Access(token="secret"), Access("0.0.0.0", ["labels.example.org"], "secret")


@pytest.mark.parametrize(
    ("access", "headers", "status"),
    [
        (PRIVATE, {"Host": "127.0.0.1:8642", "Origin": "http://127.0.0.1:8642"}, 200),
        (PRIVATE, {"Host": "localhost:9000"}, 200),
        (PRIVATE, {"Host": "[::1]:9000"}, 200),
        (PRIVATE, {"Host": "other.example.org:8642"}, 403),
        (PRIVATE, {"Host": "localhost.example.org"}, 403),
        (PRIVATE, {"Host": "192.0.2.7:8642"}, 403),
        (PRIVATE, {"Host": "localhost:8642", "Origin": "http://localhost:3000"}, 403),
        (PRIVATE, {"Origin": "https://other.example.org"}, 403),
        (PRIVATE, {"Origin": "null"}, 403),
        (PRIVATE, {"Authorization": "Bearer wrong é"}, 403),
        (OPEN, {"Host": "192.0.2.7:8642"}, 200),
        (OPEN, {"Host": "labels.example.org", "Origin": "https://labels.example.org"}, 200),
        (OPEN, {"Host": "127.0.0.1:8642", "Origin": "https://labels.example.org"}, 200),
        (OPEN, {"Host": "other.example.org"}, 403),
        (OPEN, {"Host": "192.0.2.7:8642", "Authorization": ""}, 403),
    ],
)
def test_only_known_hosts_and_origins_with_the_token_get_in(queue, client_of, access, headers, status):
    response = client_of(queue, access).get("/api/project", headers={"Authorization": "Bearer secret", **headers})
    assert response.status_code == status


def test_every_route_but_the_pages_own_files_needs_the_token(queue, client_of):
    client = client_of(queue)
    for rule in client.application.url_map.iter_rules():
        if rule.endpoint != "labelling.static":
            path = re.sub("<.*>", "next", rule.rule)
            assert client.open(path, method="POST" if "POST" in rule.methods else "GET").status_code == 403
    with client.get("/?token=secret") as page:
        assert page.status_code == 200
        assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
        assert page.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"who": " "}', b'{"who": "A", "tab": "1", "procedure": "x"}'])
def test_a_malformed_request_gets_a_plain_error(queue, client_of, body):
    response = client_of(queue).post("/api/next?token=secret", data=body)
    assert (response.status_code, list(response.json)) == (400, ["error"])


def test_a_link_from_before_a_restart_gets_a_sentence(queue, client_of):
    response = client_of(queue).get("/?token=old")
    assert (response.status_code, response.mimetype) == (403, "text/plain")
    assert response.text.startswith("This link is out of date")


def test_the_page_can_be_served_under_a_path(queue, client_of):
    client = client_of(queue, path="/label")
    assert client.get("/label/api/project").status_code == 403
    for path in ("/label/?token=secret", "/label/page/main.js", "/label/api/project?token=secret"):
        with client.get(path) as response:
            assert response.status_code == 200


def test_a_fault_is_told_on_the_page_and_the_terminal_without_its_text(queue, page_of, monkeypatch, capsys):
    monkeypatch.setattr(queue, "draw", lambda *_: {}["a patient's words"])
    told = page_of(queue)("next", 500)["error"], capsys.readouterr().err
    assert all("KeyError in" in each and "patient" not in each for each in told)


def test_the_page_makes_no_markup_from_strings_and_names_no_other_server():
    folder = Path(situs.review.labelling.__file__).with_name("page")
    for file in [*folder.glob("*.js"), *folder.glob("*.css"), folder / "index.html"]:
        assert not re.search(r"(inner|outer|Adjacent)HTML|https?:", file.read_text("utf-8")), file.name
