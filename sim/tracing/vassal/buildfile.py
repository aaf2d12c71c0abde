"""The boards, zones and grids that a module's build file describes."""

import math
import re
from dataclasses import dataclass, field

import numpy as np
from defusedxml.ElementTree import DefusedXMLParser

from sim.board.image import Floats, scaling
from sim.core.errors import InputError
from sim.grid.geometry import Kind
from sim.tracing.vassal.archive import MAX_BUILD_FILE_BYTES, Archive

_MOST_PARTS = 20_000
_DEEPEST = 200
_MOST_CORNERS = 10_000
_LARGEST = 1_000_000
# A module may substitute classes of its own, which tend to keep the ending of the name.
_ROLES = {"": ("Board",), "Board": ("ZonedGrid", "HexGrid", "SquareGrid"), "HexGrid": ("Numbering",)}
_ROLES |= {"SquareGrid": ("Numbering",), "ZonedGrid": ("Zone", "HexGrid", "SquareGrid")}
_ROLES |= {"Zone": ("HexGrid", "SquareGrid")}


@dataclass(eq=False)
class Part:
    """An element that matters. `role` is the standard class that it stands for."""

    role: str
    tag: str
    keys: dict[str, str]
    parts: list["Part"] = field(default_factory=list)

    def all(self, *roles: str) -> list["Part"]:
        return [part for part in self.parts if part.role in roles]

    def first(self, *roles: str) -> "Part | None":
        return next(iter(self.all(*roles)), None)

    def number(self, key: str, default: float, least: float = -_LARGEST) -> float:
        text = self.keys.get(key, "").strip()
        try:
            value = float(text or default)
        except ValueError:
            value = math.nan
        if not least <= value <= _LARGEST:
            span = f"from {least:,} to {_LARGEST:,}"
            raise InputError.of(f"{self.role}'s {key} should be a number {span}, but is {text[:40]!r}")
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        return self.keys.get(key, str(default)).strip().lower() == "true"


@dataclass(frozen=True)
class Mesh:
    """A module's endless grid. Its c counts lines, and r counts along one."""

    kind: Kind
    x0: float
    y0: float
    dx: float
    dy: float

    @classmethod
    def of(cls, part: Part) -> "Mesh":
        number = part.number
        if part.role == "SquareGrid":
            return cls("square", number("x0", 24), number("y0", 24), number("dx", 48, 1), number("dy", 48, 1))
        dy = number("dy", 64, 1)
        dx = number("dx", dy * math.sqrt(3) / 2, 0.5)
        return cls("pointy" if part.flag("sideways") else "flat", number("x0", 0), number("y0", 32), dx, dy)

    @property
    def matrix(self) -> Floats:
        across = self.dx if self.kind == "square" else self.dx * 2 / math.sqrt(3)
        if self.kind == "pointy":
            return scaling(self.dy, across, (self.y0, self.x0))
        return scaling(across, self.dy, (self.x0, self.y0))


def polygon(zone: Part) -> Floats:
    """`[corner, 2]`; empty if the zone has no shape."""
    path = zone.keys.get("path", "")
    if path.count(";") > _MOST_CORNERS:
        raise InputError.of(f"a zone has more than the limit of {_MOST_CORNERS:,} corners")
    pairs = [re.fullmatch(r"\s*(-?\d{1,6})\s*,\s*(-?\d{1,6})\s*", p) for p in path.split(";") if p.strip()]
    if not all(pairs):
        raise InputError.of(f"a zone's path should be like 0,0;90,0;90,60, but is {path[:40]!r}")
    return np.array([pair.groups() for pair in pairs if pair], float).reshape(-1, 2)


def read_boards(archive: Archive) -> tuple[str, list[Part]]:
    """The module's name, and its boards. Each is given the key `mapName` of the map that holds it."""
    collector = _Collector()
    parser = DefusedXMLParser(target=collector)
    with archive.member(archive.build_file, MAX_BUILD_FILE_BYTES) as stream:
        while chunk := stream.read(2**22):
            parser.feed(chunk)
        parser.close()
    return collector.name, collector.boards


class _Collector:
    """Keeps only the parts that matter, since a build file is mostly counters."""

    def __init__(self) -> None:
        self.name = ""
        self.boards: list[Part] = []
        self._open: list[tuple[Part | None, str]] = []
        self._count = 0

    def start(self, tag: str, keys: dict[str, str]) -> None:
        if not self._open:
            self.name = keys.get("name", "")
        parent, map_name = self._open[-1] if self._open else (None, "")
        role = next((r for r in _ROLES.get(parent.role if parent else "", ()) if tag.endswith(r)), None)
        part = Part(role, tag, keys | {"mapName": map_name}) if role else None
        if part:
            (parent.parts if parent else self.boards).append(part)
            self._count += 1
        self._open.append((part, keys.get("mapName", map_name)))
        if self._count > _MOST_PARTS or len(self._open) > _DEEPEST:
            limits = f"{_MOST_PARTS:,} boards, zones and grids, and {_DEEPEST} levels"
            raise InputError.of(f"the build file is too large: the limits are {limits}")

    def end(self, tag: str) -> None:
        self._open.pop()

    def close(self) -> None:
        pass
