"""A map's hexes, hexsides, regions and places, listed in a spreadsheet."""

from typing import Any, NamedTuple

from sim.core.report import Place, Report


class Listed(NamedTuple):
    """Hexes or hexsides given under one name, and where their faults go."""

    name: str
    items: list[Any]
    report: Report
    numbered: bool = False

    def place(self, index: int) -> Place:
        return (index,) if self.numbered else ()


def read_map_list(group: str, value: str, report: Report, *rest: Any) -> list[Listed]:
    report.error("should be a table")
    return []
