"""Laying one ruleset's document over another's."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sim.core.hints import unknown
from sim.core.origins import Origins
from sim.core.report import Place, Report
from sim.core.schema import as_list
from sim.rules.rows import EFFECTS

_TESTS = (
    "when",
    "unless",
    "start",
    "end",
    "either",
    "steps",
    "through",
    "led_by",
    "declared",
    "at_start",
    "at_end",
    "turn_start",
    "turn_end",
    "units",
)
_NAME_LISTS = (("traits",), ("regions",), ("numbers",))
_WHOLE_ENTRIES = (("derived",), ("table", "results"))
_NAMED_ENTRIES = ("types", "hexes", "hexsides", "statuses", "conditions", "side_values")
_FREE = ("meta", "looks")


def table_at(document: Mapping[str, Any], key: str) -> dict[str, dict[str, Any]]:
    """A table of tables. The document is not checked yet, so anything else counts as empty."""
    table = document.get(key)
    entries = table.items() if isinstance(table, dict) else ()
    return {name: entry if isinstance(entry, dict) else {} for name, entry in entries}


def id_of(value: object) -> str | None:
    id = value.get("id") if isinstance(value, dict) else None
    return id if isinstance(id, str) and id else None


def ids_in(value: object) -> Iterator[str]:
    if id := id_of(value):
        yield id
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key not in _FREE]
    for item in value if isinstance(value, list) else ():
        yield from ids_in(item)


def without(value: Any, ids: Collection[str], origins: Origins) -> Any:
    """`value` without the rows and sections that have these ids."""
    if isinstance(value, dict):
        kept = {key: without(item, ids, origins) for key, item in value.items() if id_of(item) not in ids}
        return origins.inherit(kept, value)
    if isinstance(value, list):
        return origins.inherit([without(i, ids, origins) for i in value if id_of(i) not in ids], value)
    return value


class Merger:
    """`report` is on the upper document. A row in `charted` keeps its exceptions when it is given more."""

    def __init__(self, origins: Origins, report: Report, charted: Collection[str] = ()) -> None:
        self._origins, self._report, self._charted = origins, report, charted

    def merged(self, base: Any, own: Any, place: Place = ()) -> Any:
        """Tables merge key by key. A row is added, or changes the keys it gives in the row with its id."""
        if base is None or _is_given_whole(place):
            return own
        if place in _NAME_LISTS:
            return [*as_list(own), *(name for name in as_list(base) if name not in as_list(own))]
        if isinstance(base, dict) and isinstance(own, dict):
            kept = {key: value for key, value in base.items() if key not in _outdated_by(own, place)}
            changed = {key: self.merged(kept.get(key), value, (*place, key)) for key, value in own.items()}
            return self._origins.inherit(kept | changed, own)
        if _are_rows(base) and _are_rows(own) and place[0] not in _FREE:
            return self._origins.inherit(self._rows(base, own, place), own)
        return own

    def _rows(self, base: list[Any], own: list[Any], place: Place) -> list[Any]:
        rows = list(base)
        positions = {id: position for position, row in enumerate(base) if (id := id_of(row))}
        known = list(positions)
        for number, row in enumerate(own):
            id = id_of(row)
            if id and id in positions:
                position = positions.pop(id)
                before = as_list(rows[position].get("unless", []))
                rows[position] = self.merged(rows[position], row, (*place, number))
                if id in self._charted and "unless" in row:
                    rows[position]["unless"] = [*as_list(row["unless"]), *before]
            elif id and known and id not in known and "row" not in row:
                self._report.error(
                    f"{unknown('id', id, known)} A new rule needs a `row`.", *place, number, "id"
                )
            else:
                rows.append(row)
        return rows


def _outdated_by(own: dict[str, Any], place: Place) -> Collection[str]:
    """Inherited keys that would clash with the new ones: the rows of other columns, or a second effect."""
    if place in (("table",), ("attrition",)) and "columns" in own and "rows" in own:
        return ("rows",)
    if id_of(own) and not own.keys().isdisjoint(EFFECTS):
        return EFFECTS if "add" in own else (*EFFECTS, "per")
    return ()


def _is_given_whole(place: Place) -> bool:
    if place == ("phases",):
        return True
    if not place or (len(place) == 2 and place[0] in _NAMED_ENTRIES):
        return False
    return (
        place[-1] in (*_TESTS, "groups") or place[:-1] in _WHOLE_ENTRIES or place[::2][:2] == ("dice", "rows")
    )


def _are_rows(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
