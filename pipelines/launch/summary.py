"""What a finished job tells the terminal."""

from collections.abc import Iterable, Iterator

from ...transforms.io.manifest import Manifest
from ...transforms.io.tables import INTERNAL_TABLES, LATEST_VERSIONS
from ...transforms.jobs import JOBS


def summary(job: str, seconds: float, lines: Iterable[tuple[str, str]]) -> str:
    return "\n".join([f"{job}: finished in {seconds:.1f} s", *(f"  {name:<10} {text}" for name, text in lines)])


def summarize(manifest: Manifest, shown_as: str, seconds: float) -> str:
    return summary(manifest.job, seconds, [*_lines(manifest), ("output", shown_as)])


def _lines(manifest: Manifest) -> Iterator[tuple[str, str]]:
    documents = {name: count for name, count in manifest.documents.items() if count or name != "reused"}
    unlisted = (*INTERNAL_TABLES, LATEST_VERSIONS, *JOBS[manifest.job].fixed_tables, "rejects")
    rows = {name: count for name, count in manifest.rows.items() if name not in unlisted}
    yield "documents", _listed(documents)
    yield "rows", _listed(rows)
    if manifest.rejects:
        yield "rejects", f"{_listed(manifest.rejects)} (see the rejects table)"
    if count := manifest.text.get("not_english"):
        yield "skipped", f"{count:,} with no English text"
    if count := len(manifest.skipped_files):
        yield "skipped", f"{count:,} of the files, whose names start with _ or . (see skipped_files in the manifest)"
    if manifest.columns and "id" not in manifest.columns:
        yield "ids", "made from the text, as the input has no id column (see --id-column)"
    own_table = JOBS[manifest.job].tables.get(manifest.job)
    if manifest.columns and own_table and "surgeon_id" in own_table.names and "surgeon_id" not in manifest.columns:
        yield "surgeons", "unknown, as the input has no surgeon column (see --surgeon-column)"
    if since := manifest.previous:
        changes = {"added": since.added, "changed": since.changed, "removed": since.removed}
        yield "previous", f"{_listed(changes)}, {since.unchanged:,} unchanged, since {since.folder}"
        if since.redone_for:
            parses = manifest.sentences.get("stored", 0)
            yield "redone", f"for a change of {', '.join(since.redone_for)}; {parses:,} stored parses used"
    elif manifest.options.get("previous"):
        yield "previous", f"no finished run in {manifest.options['previous']}, so everything was processed"
    if shifts := dict(manifest.shifts):
        same = shifts.pop("unchanged", 0)
        most = "".join(f"; {name} {count:,}" for name, count in list(shifts.items())[:4])
        yield "labels", f"{sum(shifts.values()):,} shifted, {same:,} unchanged{most}"


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
