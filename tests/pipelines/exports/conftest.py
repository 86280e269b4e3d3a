"""Runs whose rows are written out here, so that the exports are tested apart from the models' accuracy."""

import json
import re

import pyarrow as pa
import pytest

from situs.pipelines.cli import main
from situs.transforms.io.manifest import Manifest
from situs.transforms.io.runs import write_part
from situs.transforms.io.tables import NOTE_TABLES, QUESTION_TABLES

CONCEPTS = {
    "pain": ("HP:0012531", "Pain", "C0030193"),
    "fever": ("HP:0001945", "Fever", "C0015967"),
    "left leg": ("UBERON:0000978", "leg", None),
    "ear": ("UBERON:0001690", "ear", None),
    "pain in left leg": ("ICD10CM:M79.605", "Pain in left leg", None),
}
MARK = re.compile(r"\[(.+?)(?:\|(.+?))?\]", re.DOTALL)


def coded(text):
    if text == "cyst":
        return {"broader_id": "SITUS:cyst", "broader_name": "Cyst"}
    return dict(zip(("concept_id", "concept_name", "cui"), CONCEPTS.get(text, ())))


def question_rows(id_, marked):
    """ "[pain|negated] in my [left leg|in]": a mark is a complaint and its flag, or a site and its indicator."""
    text, rows = MARK.sub(r"\1", marked), {"mentions": [], "relations": [], "phrases": [], "sites": []}
    for number, mark in enumerate(MARK.finditer(marked)):
        words, note, mention_id = mark[1], mark[2], f"{id_}:m{number}"
        start, is_site = len(MARK.sub(r"\1", marked[: mark.start()])), note in ("in", "behind")
        node = {"text": words, "kind": "anatomy" if is_site else "disorder"}
        node["laterality"] = "left" if "left" in words else None
        flags = {"negated": note == "negated", "hypothetical": note == "hypothetical"}
        flags["experiencer"] = "other" if note == "other" else "self"
        if not is_site:
            flags |= {"status": "denied" if note == "negated" else note or "current", "status_confidence": 0.9}
        place = {"mention_id": mention_id, "question_id": id_}
        rows["mentions"].append({**place, "start": start, "end": start + len(words), **node, **flags, **coded(words)})
        if is_site:
            phrase = rows["phrases"][-1]
            phrase["text"] += f" {note} {words}"
            phrase["tree"]["sites"].append({**node, "indicator": note, "sites": []})
            rows["relations"].append({"trajector_id": phrase["mention_id"], "landmark_id": mention_id})
            site = {"phrase_id": phrase["phrase_id"], "role": "at", "indicator": note}
            rows["sites"].append({**place, **node, **site, **coded(words)})
        else:
            rows["phrases"].append(
                {**place, "phrase_id": f"{id_}:p{number}", "text": words, "tree": {**node, "sites": []}}
            )
    rows["phrases"] = [{**row, **coded(row["text"]), "tree": json.dumps(row["tree"])} for row in rows["phrases"]]
    return {**rows, "questions": [{"question_id": id_}], "texts": [{"question_id": id_, "text": text}]}


def note_rows(id_):
    text = "Laparoscopic\nappendectomy. The appendix was inflamed, not perforated. It was stapled. No bag was used."

    def span(word):
        return {"note_id": id_, "start": text.index(word), "end": text.index(word) + len(word), "text": word}

    action = {"event_type": "ACTION", "confidence": 0.9}
    operation = {"procedure": "appendectomy", "operation": "Laparoscopic appendectomy", "approach": "laparoscopic"}
    statuses = [("APP12", "documented", f"{id_}:e0"), ("APP13", "not_done", f"{id_}:e1"), ("APP03", "missing", None)]
    return {
        "notes": [{"note_id": id_, "surgeon_id": "Dr. A", **operation, "converted": False}],
        "texts": [{"note_id": id_, "text": text}],
        "events": [
            {"event_id": f"{id_}:e0", **span("stapled"), **action, "steps": ["APP12"], "negated": False}
            | {"instrument": "stapler", "anatomy": "appendix"},
            {"event_id": f"{id_}:e1", **span("used"), **action, "steps": ["APP13"], "negated": True},
        ],
        "note_steps": [dict(zip(("step", "status", "event_id"), row), note_id=id_) for row in statuses],
        "findings": [
            {**span(word), "finding": word, "negated": word != "inflamed"} for word in ("inflamed", "perforated")
        ],
    }


def write_run(folder, job, documents, kept):
    """Each document is a part of its own."""
    schemas, kept = NOTE_TABLES if job == "notes" else QUESTION_TABLES, pa.table(kept)
    for number, rows in enumerate(documents):
        for name, schema in schemas.items():
            table = pa.Table.from_pylist(rows.get(name, []), schema)
            for column in kept.column_names if name == job else ():
                table = table.append_column(column, kept[column].slice(number, 1))
            write_part(str(folder), name, str(number), table)
    parts = {str(number): 1 for number in range(len(documents))}
    rows = {name: sum(len(each.get(name, [])) for each in documents) for name in schemas}
    Manifest.start(job, "key", parts=parts, kept=kept.column_names).replace(rows=rows).write(str(folder))
    return folder


@pytest.fixture
def questions(tmp_path_factory):
    """Makes a run from marked-up questions by id, and kept columns."""

    def make(marked, **kept):
        documents = [question_rows(str(id_), text) for id_, text in marked.items()]
        return write_run(tmp_path_factory.mktemp("run"), "questions", documents, kept)

    return make


@pytest.fixture
def notes(tmp_path_factory):
    """A run of one appendectomy, and of one note that tells of no operation."""
    other = {"notes": [{"note_id": "8"}], "texts": [{"note_id": "8", "text": "Seen in clinic."}]}
    return write_run(tmp_path_factory.mktemp("run"), "notes", [note_rows("7"), other], {"patient_id": ["p1", "p2"]})


@pytest.fixture
def facts(tmp_path_factory):
    """A run of one appendectomy with a fact of each kind, and a step that only a fact documents."""
    stated = [("drain", "no", None, None), ("blood_loss", "50", 50, "mL"), ("anesthesia", "general", None, None)]
    evidence = {"note_id": "7", "start": 0, "end": 12}
    rows = note_rows("7") | {"events": [], "findings": []}
    rows["facts"] = [dict(zip(("variable", "value", "number", "unit"), row), **evidence) for row in stated]
    rows["note_steps"] = [{"note_id": "7", "step": "APP03", "status": "documented"}]
    return write_run(tmp_path_factory.mktemp("run"), "notes", [rows], {"patient_id": ["p1"]})


@pytest.fixture
def export(tmp_path, capsys):
    """Exports a run into `tmp_path / "out"`, and gives what the command printed."""

    def run(kind, folder, *options, status=0):
        found = main(["export", kind, "--run", str(folder), "--output", str(tmp_path / "out"), *map(str, options)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.out + printed.err

    return run
