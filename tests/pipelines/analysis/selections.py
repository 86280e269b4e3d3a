"""What each figure of a page should be, by queries of the run that share no code with the analysis."""

import json
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import duckdb
from scipy.stats import binomtest

from situs.models.events import load_procedures
from situs.review.pages import Contents
from situs.transforms.analysis.contents import Tables
from situs.transforms.io.runs import Run

FIELDS = {
    "shared": "shared",
    "narrated": "has_narrative and procedure is not null",
    "other_than": "surgeon_id is distinct from $other_than",
    "since": "month >= $since",
    "before": "month < $before",
    "dated": "(month is not null) = $dated",
    "finding": "note_id in (select note_id from findings where finding = $finding and not negated)",
    "sentence": """note_id in (select note_id from sentences where lower(regexp_replace(text, '\\s+', ' ', 'g'))
        = lower($sentence) and sentence_id in (select sentence_id from events))""",
}
COLUMNS = {"surgeon": "surgeon_id", "concept": "concept_id", "cluster": "cluster_id"}
STATUSES = {"expected": "status != 'not_applicable'", "out_of_order": "out_of_order"}


def connect(*folders):
    database = duckdb.connect(config={"threads": 1})
    for table in (path for folder in folders for path in Path(folder).iterdir() if path.is_dir()):
        database.read_parquet(f"{table}/*.parquet").create(table.name)
    return database


def linked(run, analysis):
    """Contents whose every figure is a link that holds its selection."""
    tables = Tables(Run.open(run), Run.open(analysis))
    return Contents(tables=tables, link=lambda selection: json.dumps(selection.fields()))


class Figures(HTMLParser):
    """A page's figures, and the numbers that stand outside one, other than in names, dates and quoted text."""

    EXEMPT = frozenset(("name", "text", "facts", "steps", "limit", "axis", "turned", "groups", "credit"))

    def __init__(self, page):
        super().__init__()
        self.figures, self.loose, self._open = set(), [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        if tag not in ("meta", "link", "br", "wbr", "col", "input"):
            self._open.append({"tag": tag, **dict(attrs)})

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        if self._open and "data-unit" in self._open[-1]:
            self.figures.add((data, self._open[-1]["data-unit"], self._open[-1]["href"]))
        elif any(map(str.isdigit, data)) and not any(map(self._is_exempt, self._open)):
            self.loose.append(data)

    def _is_exempt(self, element):
        classes = element.get("class", "").split()
        return element["tag"] in ("style", "time", "code", "h1", "title") or not self.EXEMPT.isdisjoint(classes)


class Oracle:
    def __init__(self, run, analysis):
        self.database, self.is_notes = connect(run, analysis), Path(run, "notes").exists()
        self.notes = cache(self._notes)
        self.database.execute(self._cases() if self.is_notes else self._complaints())

    def _cases(self):
        steps = [(p.name, s.shared_kind, s.id) for p in load_procedures().values() for s in p.steps]
        last = {(procedure, kind): step for procedure, kind, step in steps}
        values = ", ".join(repr((*key, step)) for key, step in last.items())
        return f"""
            create table kinds as from (values {values}) t(procedure, kind, step);
            create table mains as select * replace (operation_group as operation), true is_main,
                case when year(date) >= 1950 then strftime(date, '%Y-%m') end as month, operation_group is not null
                and count(distinct surgeon_id) over (partition by procedure, operation_group) > 1 shared from notes;
            create table cases as from mains union all by name
                select m.* replace (p.procedure as procedure, p.procedure as operation, false as is_main)
                from mains m join note_procedures p using (note_id) where not p.main and has_narrative"""

    def _complaints(self):
        return """create table cases as select p.question_id, p.region, m.status, lower(m.text) wording,
            coalesce(p.concept_id, p.broader_id, m.concept_id, m.broader_id) concept_id
            from phrases p join mentions m using (mention_id)"""

    def _where(self, fields):
        tests = ["is_main"] if self.is_notes and not fields.get("further") else []
        step = (
            "step = $step"
            if "step" in fields
            else "step = (select step from kinds k where k.procedure = cases.procedure and kind = $kind)"
        )
        for name, value in fields.items():
            column = COLUMNS.get(name, name)
            if name in FIELDS:
                tests.append(FIELDS[name])
            elif name == "status" and self.is_notes:
                status = STATUSES.get(value, "status = $status")
                tests.append(f"exists (from note_steps s where s.note_id = cases.note_id and {step} and {status})")
            elif name == "instrument":
                used = "instrument is not null" if value == "*" else "instrument = $instrument"
                tests.append(f"note_id in (select note_id from events where $step in steps and not negated and {used})")
            elif name == "variable":
                tests.append(self._fact(value, fields["value"]))
            elif name == "outcome":
                tests.append(f"{value} is not null and operation is not null")
            elif name not in ("further", "step", "kind", "value"):
                tests.append({"": f"{column} is null", "*": f"{column} is not null"}.get(value, f"{column} = ${name}"))
        return " and ".join(tests) or "true"

    def _fact(self, variable, value):
        if variable == "converted":
            return "converted" if value == "yes" else "(converted or approach != 'open')"
        test = {"*": "true", "not yes": "value = 'yes'"}.get(
            value, f"number {value}" if value[0] == ">" else "value = $value"
        )
        stated = f"note_id in (select note_id from facts where variable = $variable and {test})"
        return f"not {stated}" if value == "not yes" else stated

    def _all(self, query, fields):
        return self.database.execute(
            query, {name: value for name, value in fields.items() if f"${name}" in query}
        ).fetchall()

    def one(self, what, fields, table="cases"):
        return self._all(f"select {what} from {table} where {self._where(fields)}", fields)[0][0]

    def _notes(self, fields):
        """The surgeon, month and cohort of each, so that one query serves a whole column of a table."""
        fields = dict(fields)
        columns = "surgeon_id, month, [procedure, operation, approach]"
        return self._all(f"select {columns} from cases where {self._where(fields)}", fields)

    def rows(self, fields):
        whose = {name: fields.get(name) for name in ("surgeon", "other_than", "since", "before")}
        return [
            (surgeon, month, *rest)
            for surgeon, month, *rest in self.notes(tuple(item for item in fields.items() if item[0] not in whose))
            if whose["surgeon"] in (None, surgeon or "")
            and not (whose["other_than"] and whose["other_than"] == surgeon)
            and (not whose["since"] or (month and month >= whose["since"]))
            and (not whose["before"] or (month and month < whose["before"]))
        ]

    def base(self, fields):
        """The notes that a selection is a share of."""
        if "status" in fields:
            return fields | {"status": "documented" if fields["status"] == "out_of_order" else "expected"}
        if "instrument" in fields:
            return fields | {"instrument": "*"}
        if "variable" in fields and (
            fields["variable"] == "converted" or fields["value"] not in ("yes", "no", "not yes")
        ):
            return fields | {"value": "*"}
        return {
            name: value for name, value in fields.items() if name not in ("variable", "value", "finding", "sentence")
        }

    def expected(self, fields):
        """The other surgeons' rate in the operations of this one."""
        width = 2 if fields.get("variable") in ("converted", "injury", "complications") else 3
        own = {name: value for name, value in self.base(fields).items() if name != "other_than"} | {
            "surgeon": fields["other_than"]
        }
        counted, others, mine = (
            [row[2][:width] for row in self.rows(each)] for each in (fields, self.base(fields), own)
        )
        rates = [counted.count(cohort) / others.count(cohort) for cohort in mine if cohort in others]
        return sum(rates) / len(rates)

    def value(self, unit, fields):
        """Figures that take more than counting are looked up in the analysis, whose own tests check them."""
        if "cluster" in fields:
            return self._of_cluster(unit, fields["cluster"])
        if not self.is_notes:
            return self.one("count(*)", fields, "questions" if unit == "documents" else "cases")
        if unit in ("documents", "share", "low", "high"):
            notes = len(self.rows(fields))
            if unit == "documents":
                return notes
            among = len(self.rows(self.base(fields)))
            return (
                notes / among
                if unit == "share"
                else getattr(binomtest(notes, among).proportion_ci(method="wilson"), unit)
            )
        if unit == "expected":
            return self.expected(fields)
        if unit.startswith("likeness") or unit == "flags":
            what = "count(*) from flags" if unit == "flags" else f"{unit} from surgeons"
            query = f"select {what} where surgeon_id is not distinct from ?"
            return self.database.execute(query, [fields["surgeon"] or None]).fetchone()[0]
        if "outcome" in fields:
            return self._of_outcome(unit, fields)
        events = "coalesce(sum((select count(*) from events e where e.note_id = cases.note_id)), 0)"
        return self.one(
            {"surgeons": "count(distinct surgeon_id)", "events": events, "mean_words": "avg(words)"}[unit], fields
        )

    def _of_cluster(self, unit, cluster):
        joined = "join events using (event_id, note_id) join notes using (note_id)" * self.is_notes
        what = {
            "members": "count(*)",
            "clusters": "count(distinct cluster_id)",
            "surgeons": "count(distinct surgeon_id)",
            "agreement": "list_max(map_values(histogram(event_type || steps::text))) / count(*)",
            "confidence": "avg(confidence)",
        }[unit]
        return self.database.execute(
            f"select {what} from cluster_members {joined} where ? in ('*', cluster_id)", [cluster]
        ).fetchone()[0]

    def _of_outcome(self, unit, fields):
        total = f"sum({fields['outcome']}::double)"
        if unit in ("crude_rate", "crude_others"):
            own, base = ((self.one(total, each), len(self.rows(each))) for each in (fields, self.base(fields)))
            if unit == "crude_others":
                return (base[0] - own[0]) / (base[1] - own[1]) if base[1] > own[1] else None
            return own[0] / own[1]
        key = {
            name: fields.get(name) or None
            for name in ("outcome", "procedure", "operation", "approach", "step", "variable")
        }
        key["value"] = fields.get("value") or fields["instrument"]
        tests = " and ".join(f"{name} is not distinct from ${name}" for name in key)
        return self._all(f"select {unit} from outcomes where {tests}", key)[0][0]

    def mistakes(self, page):
        """The figures that are wrong, and how many were checked."""
        found = Figures(page)
        assert not found.loose
        figures = sorted(figure for figure in found.figures if figure[1] != "name")
        values = (self.value(unit, json.loads(fields)) for _, unit, fields in figures)
        return [(*figure, value) for figure, value in zip(figures, values) if not is_shown_as(value, *figure[:2])], len(
            figures
        )


def is_shown_as(value, text, unit):
    if text in ("–", "<1%", ">99%"):
        return value is None if text == "–" else 0 < value < 0.005 if text == "<1%" else 0.995 <= value < 1
    digits = text.split()[0].replace(",", "").replace("−", "-").removesuffix("%")
    in_hundredths = text.endswith("%") or (unit.startswith("difference") and len(digits.partition(".")[2]) == 1)
    return abs(float(digits) - value * (100 if in_hundredths else 1)) <= 0.5001 / 10 ** len(digits.partition(".")[2])
