"""What a finished job tells the terminal."""

from collections.abc import Iterator

from ...transforms.io.runs import Run
from ...transforms.io.tables import INTERNAL_TABLES


def summarize(run: Run, shown_as: str, seconds: float) -> str:
    lines = "\n".join(f"  {name:<10} {text}" for name, text in _lines(run))
    return f"{run.job}: finished in {seconds:.1f} s\n{lines}\n  {'output':<10} {shown_as}"


def _lines(run: Run) -> Iterator[tuple[str, str]]:
    manifest = run.manifest
    yield (
        "documents",
        _listed({name: count for name, count in manifest["documents"].items() if count or name != "reused"}),
    )
    yield (
        "rows",
        _listed({name: count for name, count in manifest["rows"].items() if name not in (*INTERNAL_TABLES, "rejects")}),
    )
    if manifest["rejects"]:
        yield "rejects", f"{_listed(manifest['rejects'])} (see the rejects table)"
    if count := manifest["text"].get("not_english"):
        yield "skipped", f"{count:,} with no English text"
    if "id" not in manifest["columns"]:
        yield "ids", "made from the text, as the input has no id column (see --id-column)"
    if run.job == "notes" and "surgeon_id" not in manifest["columns"]:
        yield "surgeons", "unknown, as the input has no surgeon column (see --surgeon-column)"
    if previous := manifest.get("previous"):
        changes = {name: previous[name] for name in ("added", "changed", "removed", "unchanged")}
        yield "previous", f"{_listed(changes)}, since {previous['folder']}"
        if previous["redone_for"]:
            parses = manifest["sentences"].get("stored", 0)
            yield "redone", f"for a change of {', '.join(previous['redone_for'])}; {parses:,} stored parses used"
    elif manifest["options"].get("previous"):
        yield "previous", f"no finished run in {manifest['options']['previous']}, so everything was processed"
    if shifts := dict(manifest["shifts"]):
        same = shifts.pop("unchanged", 0)
        most = "".join(f"; {name} {count:,}" for name, count in list(shifts.items())[:4])
        yield "labels", f"{sum(shifts.values()):,} shifted, {same:,} unchanged{most}"


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
