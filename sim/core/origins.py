"""Where each part of a merged or pruned document was written, so that its faults point there."""

from dataclasses import dataclass, field
from typing import Any

from sim.core.errors import Problem
from sim.core.report import Place, Report


class Origins:
    """Tables and lists are known by identity, so they keep their origin wherever they are moved."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, Report, Place]] = {}

    def record(self, value: Any, report: Report, place: Place = ()) -> None:
        """`value`, and all inside it, stands at `place` in the report's file."""
        if isinstance(value, dict | list):
            self._known[id(value)] = (value, report, place)
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                self.record(item, report, (*place, key))

    def record_whole(self, value: object, report: Report) -> None:
        """`value` stands where the report is, and what is inside it keeps any origin that it has."""
        self._known[id(value)] = (value, report, ())

    def inherit(self, value: Any, original: object) -> Any:
        """`value`, which from now on stands where `original` does."""
        if known := self._known.get(id(original)):
            self._known[id(value)] = (value, *known[1:])
        return value

    def report_on(self, document: object, fallback: Report) -> Report:
        """A report whose places are in `document`."""
        return _Traced(
            fallback.file, problems=fallback.problems, origins=self, document=document, fallback=fallback
        )

    def trace(self, document: Any, place: Place, fallback: Report) -> tuple[Report, Place]:
        found = fallback, place
        for depth in range(len(place) + 1):
            if known := self._known.get(id(document)):
                found = known[1], known[2] + place[depth:]
            try:
                document = document[place[depth]]
            except (LookupError, TypeError):
                break
        return found


@dataclass(frozen=True)
class _Traced(Report):
    origins: Origins = field(default_factory=Origins)
    document: object = None
    fallback: Report = field(default_factory=Report)

    def _problem(self, cause: str, place: Place) -> Problem:
        report, rest = self.origins.trace(self.document, self.prefix + place, self.fallback)
        return report._problem(cause, rest)


def located(report: Report, *place: str | int) -> Problem:
    """Where a place is, as a problem with no cause."""
    return report._problem("", place)
