"""A map, as read-only numpy layers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.board.image import MapImage, project
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.grid import Grid, Labels
from sim.grid.geometry import Kind, Position, Shifted

Layer = NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """`terrain`, `regions`, `numbers` and `present` are `[row, column]`; `hexsides` adds a direction.

    A hexside is marked on the hex it belongs to (in a file, the one named first). Layers named in
    `two_sided` are marked on both hexes; in a game that is all but the ruleset's one-sided features.
    """

    grid: Grid
    labels: Labels
    present: Layer
    name: str = ""
    terrain: Mapping[str, Layer] = field(default_factory=dict)
    hexsides: Mapping[str, Layer] = field(default_factory=dict)
    regions: Mapping[str, Layer] = field(default_factory=dict)
    numbers: Mapping[str, NDArray[np.int32]] = field(default_factory=dict)
    places: Mapping[str, Position] = field(default_factory=dict)
    two_sided: frozenset[str] = frozenset()
    meta: Mapping[str, Any] = field(default_factory=dict)
    image: MapImage | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        plain: dict[str, Any] = {k: dict(v) if isinstance(v, Mapping) else v for k, v in given.items()}
        return partial(Board, **plain), ()

    def __post_init__(self) -> None:
        self.present.flags.writeable = False
        for group in ("terrain", "hexsides", "regions", "numbers"):
            for layer in getattr(self, group).values():
                layer.flags.writeable = False
        for group in ("terrain", "hexsides", "regions", "numbers", "places"):
            object.__setattr__(self, group, MappingProxyType(dict(getattr(self, group))))

    @classmethod
    def from_arrays(
        cls,
        terrain: Mapping[str, ArrayLike],
        hexsides: Mapping[str, ArrayLike] | None = None,
        regions: Mapping[str, ArrayLike] | None = None,
        *,
        grid: Kind = "flat",
        shifted: Shifted = "even",
        shape: Position | None = None,
        name: str = "",
    ) -> "Board":
        """A board from copies of bool arrays. `shape` (rows, columns) is needed only if there are none."""
        for key, value, known in (("grid", grid, Kind), ("shifted", shifted, Shifted)):
            if value not in known.__args__:  # type: ignore[attr-defined]
                raise InputError.of(unknown(key, value, known.__args__))  # type: ignore[attr-defined]
        groups = {"terrain": terrain, "hexsides": hexsides or {}, "regions": regions or {}}
        layers = {key: {n: np.array(a, bool) for n, a in group.items()} for key, group in groups.items()}
        size = shape or next((a.shape[:2] for group in layers.values() for a in group.values()), ())
        if len(size) != 2 or min(size) < 1:
            raise InputError.of("give a [row, column] array, or shape=(rows, columns)")
        geometry = Grid(grid, size[1], size[0], shifted)
        for key, group in layers.items():
            expected = (*size, geometry.directions) if key == "hexsides" else tuple(size)
            for layer_name, layer in group.items():
                if layer.shape != expected:
                    raise InputError.of(f"has shape {layer.shape}, not {expected}", "", f"{key}.{layer_name}")
        present = np.ones(size, bool)
        inside = cls(geometry, Labels.default(geometry), present).has_neighbour
        sides = {side: layer & inside for side, layer in layers["hexsides"].items()}
        return cls(
            geometry, Labels.default(geometry), present, name, layers["terrain"], sides, layers["regions"]
        )

    def __repr__(self) -> str:
        return f"<Board {self.name!r}: {self.grid.columns} × {self.grid.rows} {self.grid.kind}>"

    def label(self, row: int, column: int) -> str:
        if not (isinstance(row, int | np.integer) and isinstance(column, int | np.integer)):
            raise InputError.of(f"a row and a column should be whole numbers, but are {row!r} and {column!r}")
        if not self.grid.contains(row, column):
            raise InputError.of(
                f"row {row}, column {column} is off the map, whose shape is {self.grid.shape}"
            )
        return self.labels.label(row, column)

    def index(self, label: str) -> Position:
        """`(row, column)`, from 0, of a label or a place name."""
        found = self.find(label)
        if found is None:
            raise InputError.of(self.why_unknown(label))
        return found

    def find(self, label: str) -> Position | None:
        if not isinstance(label, str):
            return None
        position = self.labels.parse(label)
        if position and self.grid.contains(*position) and self.present[position]:
            return position
        return self._places_by_folded_name.get(label.casefold())

    def why_unknown(self, label: object) -> str:
        """The cause to report for a label that `find` does not know, with the nearest valid one."""
        position = self.labels.parse(label) if isinstance(label, str) else None
        last = self.labels.label(self.grid.rows - 1, self.grid.columns - 1)
        span = f"labels run from {self.labels.label(0, 0)!r} to {last!r}"
        if position and self.present.any():
            closest = self._nearest_hex(position)
            return f"hex {label!r} is not on the map; the nearest is {self.labels.label(*closest)!r} ({span})"
        if self.places and any(character.isalpha() for character in str(label)):
            return unknown("hex or place", label, self.places)
        return f"{label!r} is not a hex label; {span}"

    def _nearest_hex(self, position: Position) -> Position:
        row, column = (
            min(max(index, 0), size - 1) for index, size in zip(position, self.grid.shape, strict=True)
        )
        if not self.present[row, column]:
            hexes = np.argwhere(self.present)
            row, column = hexes[np.abs(hexes - (row, column)).sum(axis=1).argmin()].tolist()
        return row, column

    def cell(self, label: str) -> int:
        """The cell of a label or a place name."""
        try:
            return self._cells[label]
        except (KeyError, TypeError):
            cell = self.labels.cell_of(label) if isinstance(label, str) else None
            if cell is None or not self._is_present[cell]:
                cell = self.grid.cell(*self.index(label))
            self._cells[label] = cell
            return cell

    def cells_in(self, regions: Iterable[str]) -> Layer:
        """`[cell]`: those in any of some regions."""
        layers = [np.zeros(self.grid.shape, bool), *(self.regions[name] for name in regions)]
        return self.grid.by_cell(np.any(layers, axis=0))

    def neighbours(self, hex: str) -> tuple[str, ...]:
        """The labels around a hex that are on the map, in compass order."""
        position = self.index(hex)
        around = (self.grid.neighbour(*position, direction) for direction in range(self.grid.directions))
        return tuple(self.labels.label(*found) for found in around if found and self.present[found])

    def distance(self, a: str, b: str) -> int:
        """The number of steps between two hexes, whatever lies between them."""
        return self.grid.distance(self.cell(a), self.cell(b))

    def pixel(self, hex: str) -> tuple[float, float]:
        """(x, y) of a hex's centre on the map's image, from its top left corner."""
        position = self.index(hex)
        if self.image is None:
            raise InputError.of("this map has no [image] table, so its hexes have no pixels")
        x, y = project(self.image.matrix, self.grid.centre(*position)).tolist()
        return x, y

    @cached_property
    def cell_labels(self) -> Mapping[int, str]:
        """Cell to label. Labels are spelt on first use, so a huge map costs nothing up front."""
        return _CellLabels(self.labels)

    @cached_property
    def place_names(self) -> Mapping[int, str]:
        """Cell to the first place named there."""
        return {self.grid.cell(*position): name for name, position in reversed(list(self.places.items()))}

    @cached_property
    def has_neighbour(self) -> Layer:
        """`[row, column, direction]`: both hexes of the hexside are on the map."""
        grid = self.grid
        present = grid.by_cell(self.present)
        sides = [present & grid.from_neighbour(present, direction) for direction in range(grid.directions)]
        return grid.by_position(np.stack(sides, axis=-1))

    def mirrored(self, hexsides: NDArray[Any]) -> NDArray[Any]:
        """The same hexsides, marked on the hex across each."""
        grid = self.grid
        own = grid.by_cell(hexsides)
        sides = [grid.from_neighbour(own[:, grid.opposite(d)], d) for d in range(grid.directions)]
        return grid.by_position(np.stack(sides, axis=-1))

    @cached_property
    def _is_present(self) -> bytes:
        return self.grid.by_cell(self.present).tobytes()

    @cached_property
    def _cells(self) -> dict[str, int]:
        return {}

    @cached_property
    def _places_by_folded_name(self) -> dict[str, Position]:
        return {name.casefold(): position for name, position in self.places.items()}


class _CellLabels(dict[int, str]):
    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def __missing__(self, cell: int) -> str:
        label = self[cell] = self._labels.of_cell(cell)
        return label
