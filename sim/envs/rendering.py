"""A view as text, or as an array of pixels."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.extras import require_extra
from sim.game.game import View

_FRAME_WIDTH, _TALLEST_MAP, _TITLE_AND_LEGEND = 960, 1200, 240


def as_text(view: View) -> str:
    """A heading, the map, and then the units hex by hex."""
    sides = {side: chr(ord("A") + number) for number, side in enumerate(view.sides)}
    stacks: dict[str, list[str]] = {}
    marks = {}
    for unit in view.units.values():
        stacks.setdefault(unit.at, []).append(f"{unit.id} ({sides[unit.side]} {unit.type} {unit.strength})")
        marks[view.board.index(unit.at)] = f"{sides[unit.side]}{min(len(stacks[unit.at]), 9)}"
    moment = view.verdict or f"turn {view.turn} of {view.turns}, {view.phasing_side} {view.phase}"
    lines = [
        f"{view.name}: {moment}",
        "; ".join(f"{sides[side]} is {side}, score {points}" for side, points in view.score.items()),
        *_map_lines(view, marks),
        *(f"{hex}: {', '.join(stack)}" for hex, stack in sorted(stacks.items())),
    ]
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _map_lines(view: View, marks: dict[tuple[int, int], str]) -> list[str]:
    """`A2` is two of A's units, `a` a hex that A controls, `*` an objective and `?` the unexplored."""
    board, control, explored = view.board, view.control, view.explored
    grid, objectives = board.grid, {board.index(hex) for hex in view.objectives}
    x_scale, y_scale = {"flat": (12**0.5, 2), "pointy": (4, 4 / 12**0.5), "square": (3, 1)}[grid.kind]
    lines: dict[int, str] = {}
    for row, column in np.argwhere(board.present).tolist():
        owner = "." if control[row, column] < 0 else chr(ord("a") + int(control[row, column]))
        ground = (owner if explored[row, column] else "?") + "*" * ((row, column) in objectives)
        x, y = grid.centre(row, column)
        line = round(y * y_scale)
        lines[line] = lines.get(line, "").ljust(round(x * x_scale)) + marks.get((row, column), ground)
    return [lines.get(line, "") for line in range(max(lines, default=-1) + 1)]


def as_pixels(view: View) -> NDArray[np.uint8]:
    """`[y, x, RGB]`. The legend changes in play, so the picture is fitted to a frame that does not."""
    require_extra("envs", "rendering to an array", "PIL")
    from defusedxml.ElementTree import fromstring
    from PIL import Image, ImageOps

    from sim.draw import svg_text
    from sim.draw.markup import PAPER
    from sim.draw.png import png_bytes
    from sim.draw.scenes import scene_of

    grid = view.board.grid
    width, height = grid.centre(grid.rows, grid.columns)
    frame = (
        _FRAME_WIDTH,
        min(round(_FRAME_WIDTH * height / width / 16) * 16, _TALLEST_MAP) + _TITLE_AND_LEGEND,
    )
    svg = svg_text(scene_of(view))
    page = fromstring(svg).attrib
    picture = Image.open(BytesIO(png_bytes(svg, float(page["width"]), float(page["height"])))).convert("RGB")
    return np.array(ImageOps.pad(picture, frame, color=PAPER))


RENDERERS: dict[str, Callable[[View], Any]] = {"ansi": as_text, "rgb_array": as_pixels}
