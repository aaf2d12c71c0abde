"""The label printed in each hex."""

from dataclasses import dataclass

from sim.grid.geometry import Grid, Position


@dataclass(frozen=True)
class Labels:
    """Column then row, from 1, each padded to `width` digits."""

    grid: Grid
    width: int

    @classmethod
    def default(cls, grid: Grid) -> "Labels":
        return cls(grid, max(2, len(str(max(grid.shape)))))

    def label(self, row: int, column: int) -> str:
        return f"{column + 1:0{self.width}d}{row + 1:0{self.width}d}"

    def parse(self, label: str) -> Position | None:
        """The position that a label spells, perhaps off the map; None if it is no label."""
        if len(label) != 2 * self.width or not (label.isascii() and label.isdigit()):
            return None
        return int(label[self.width :]) - 1, int(label[: self.width]) - 1
