"""What a map lists under one name, in its own file or in a sheet."""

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
