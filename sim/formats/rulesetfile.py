"""Reading a ruleset, with whatever it extends."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.bundled import bundled_names, locate
from sim.formats.toml import check_format, read_toml
from sim.rules.rules import Rules
from sim.rules.validation import build_rules

Document = dict[str, Any]
MOST_EXTENSIONS = 8
_ORDERED_LISTS = ("groups", "legs")  # given whole, since their order matters


def read_rules(
    source: str | os.PathLike[str] | Mapping[str, Any],
    report: Report | None = None,
    folder: Path | None = None,
    encoding: str | None = None,
) -> Rules:
    """A bundled name, a path or a table. Raises all that is in `report` if the ruleset has a fault."""
    report = report or Report()
    if isinstance(source, str) and source in bundled_names("ruleset"):
        return _bundled(source)
    rules = _read(source, report, folder, encoding, depth=0)
    if rules is None:
        report.raise_errors()
    assert rules
    return rules


@cache
def _bundled(name: str) -> Rules:
    return read_rules(locate("ruleset", name))


def _read(source: Any, report: Report, folder: Path | None, encoding: str | None, depth: int) -> Rules | None:
    if isinstance(source, Mapping):
        document = {"format": 1, "name": "own", **source}
    elif isinstance(source, str | os.PathLike):
        try:
            path = locate("ruleset", source, folder)
            document, report = read_toml(path, report, encoding)
        except InputError as error:
            report.absorb(error)
            return None
        document.setdefault("name", path.stem)
        folder = path.parent
    else:
        report.error(f"should be a bundled name, a path or a table, but is {repr(source)[:60]}")
        return None
    if not check_format(document, report):
        return None
    if "extends" in document or "remove" in document:
        extended = _extend(document, report, folder, encoding, depth)
        return None if extended is None else build_rules(extended, report)
    return build_rules(document, report)


def _extend(
    document: Document, report: Report, folder: Path | None, encoding: str | None, depth: int
) -> Document | None:
    own = dict(document)
    base_name, removed = own.pop("extends", None), own.pop("remove", [])
    removed = [removed] if isinstance(removed, str) else removed
    if not isinstance(base_name, str) or not isinstance(removed, list):
        report.error("`extends` should name a ruleset, and `remove` list ids in it", "extends")
        return None
    if depth >= MOST_EXTENSIONS:
        report.error(
            f"rulesets extend one another in a circle, or more than {MOST_EXTENSIONS} deep", "extends"
        )
        return None
    base = _read(base_name, report.under("extends"), folder, encoding, depth + 1)
    if base is None:
        return None
    ids = {record.id for _, record in base.records() if record.id}
    for position, id in enumerate(removed):
        if not isinstance(id, str) or id not in ids:
            report.error(unknown("id", id, ids), "remove", position)
    merged: Document = _merged(_without(base.document, {id for id in removed if isinstance(id, str)}), own)
    return merged


def _id_of(value: Any) -> str | None:
    id = value.get("id") if isinstance(value, Mapping) else None
    return id if isinstance(id, str) else None


def _without(value: Any, ids: set[str]) -> Any:
    if isinstance(value, Mapping):
        return {key: _without(item, ids) for key, item in value.items() if _id_of(item) not in ids}
    return (
        [_without(item, ids) for item in value if _id_of(item) not in ids]
        if isinstance(value, list)
        else value
    )


def _merged(base: Any, own: Any, key: str = "") -> Any:
    """Tables merge key by key. Rows are added, or change the keys they give in the row with their id."""
    if isinstance(base, Mapping) and isinstance(own, Mapping) and key not in ("when", "unless"):
        return {**base, **{name: _merged(base.get(name), value, name) for name, value in own.items()}}
    if key in ("traits", "regions", "numbers") and isinstance(base, list) and isinstance(own, list):
        return own + [name for name in base if name not in own]
    if isinstance(base, list) and isinstance(own, list) and key not in _ORDERED_LISTS and _are_rows(base):
        return list(_merged_rows(base, own))
    return own


def _are_rows(items: list[Any]) -> bool:
    return all(isinstance(item, Mapping) and "row" in item for item in items)


def _merged_rows(base: list[Any], own: list[Any]) -> Iterator[Any]:
    """The file's own rows come first, so that a fault's place is its place in that file."""
    by_id = {_id_of(row): row for row in base if _id_of(row)}
    for row in own:
        yield {**by_id[_id_of(row)], **row} if _id_of(row) in by_id else row
    replaced = {_id_of(row) for row in own} - {None}
    yield from (row for row in base if _id_of(row) not in replaced)
