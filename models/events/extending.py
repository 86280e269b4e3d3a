"""Lay a user's file over the built-in procedure that it `extends`."""

from typing import Any

Table = dict[str, Any]


def extended(base: Table, changes: Table) -> Table:
    """Lists and tables grow, and single values are replaced. Steps are matched by id, and variables by name."""
    is_renamed = changes.get("name", base["name"]) != base["name"]
    # Two procedures cannot answer to the same words or codes.
    merged = {key: value for key, value in base.items() if not (is_renamed and key in ("synonyms", "signs", "codes"))}
    for key, value in changes.items():
        inherited = merged.get(key)
        if key == "steps" and _are_tables(value):
            merged[key] = _steps(list(base[key]), value)
        elif key == "variables" and _are_tables(value):
            replaced = [each.get("name") for each in value]
            merged[key] = [*(each for each in base[key] if each["name"] not in replaced), *value]
        elif isinstance(inherited, list | tuple) and isinstance(value, list):
            merged[key] = [*inherited, *(each for each in value if each not in inherited)]
        elif isinstance(inherited, dict) and isinstance(value, dict):
            merged[key] = inherited | value
        else:
            merged[key] = value
    return merged


def _are_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _steps(steps: list[Table], changes: list[Table]) -> list[Table]:
    """A known id changes the fields that are given. A new step says which step it comes `after`."""
    for change in changes:
        ids, fields = [step["id"] for step in steps], {key: value for key, value in change.items() if key != "after"}
        if change.get("id") in ids and "after" not in change:
            steps[ids.index(change["id"])] |= fields
            continue
        inherited = steps.pop(ids.index(change["id"])) if change.get("id") in ids else {}
        ids = [step["id"] for step in steps]
        if change.get("after") not in ids:
            raise ValueError(f"Step {change.get('id')} needs `after`, with one of {', '.join(ids)}")
        steps.insert(ids.index(change["after"]) + 1, inherited | fields)
    return steps
