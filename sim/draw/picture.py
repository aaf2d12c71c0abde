"""Putting the layers together, and writing the result."""

import os
from dataclasses import replace
from pathlib import Path

from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.draw import overlays, places
from sim.draw.areas import GRID_COLOUR, areas, grid_lines, hex_labels
from sim.draw.blocks import blocks
from sim.draw.counters import stack_radius, stack_svg
from sim.draw.curves import sides_of, straight
from sim.draw.hexsides import hexsides
from sim.draw.legend import legend
from sim.draw.markup import INK, PAPER, document, escape, placed, shortened, stroke, tag, text
from sim.draw.png import png_bytes
from sim.draw.scene import Scene
from sim.draw.sheet import MOST_OUTLINED, Sheet

_MARGIN = 22
_NARROWEST = 620
_WIDEST_UNSCALED = 1500
_LEGEND_ALONE = 240


def svg_text(scene: Scene) -> str:
    """The whole picture: title, map and legend."""
    return _page(scene)[0]


def write_image(scene: Scene, path: str | os.PathLike[str], pixels_wide: int | None = None) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise InputError.of("a picture's name should end in .svg or .png", path)
    svg, width, height = _page(scene)
    write_atomically(path, svg if suffix == ".svg" else png_bytes(svg, width, height, pixels_wide))


def map_svg(scene: Scene) -> str:
    """What play does not change, under the empty groups `overlays`, `counters` and `arrows`."""
    static = replace(
        scene, counters=(), control=None, reach={}, costs={}, supplied=None, line=(), cut=(), zones=()
    )
    sheet = Sheet(static)
    left, top, right, bottom = sheet.box
    groups = "".join(tag("g", id=name) for name in ("overlays", "counters", "arrows"))
    return document(_map(sheet, counters_to_come=True) + groups, (left - 6, top - 6, right + 6, bottom + 6))


def legend_svg(scene: Scene, width: float = _LEGEND_ALONE) -> str:
    content, height = legend(Sheet(scene), width)
    return document(
        tag("rect", width=width, height=height, fill=PAPER) + content, (0, 0, width, max(height, 1))
    )


def _page(scene: Scene) -> tuple[str, float, float]:
    sheet = Sheet(scene)
    left, top, right, bottom = sheet.box
    # The lettering grows with a large map, to stay legible when the whole is in view.
    scale = round(max(1, max(right - left, bottom - top) / _WIDEST_UNSCALED), 1)
    inner, margin = max(right - left, _NARROWEST * scale), _MARGIN * scale
    heading, heading_height = _heading(scene, inner / scale)
    key, key_height = legend(sheet, inner / scale)
    map_top = margin + heading_height * scale
    key_top = map_top + bottom - top + margin * 0.7
    width, height = round(inner + 2 * margin), round(key_top + key_height * scale + margin * 0.5)
    parts = [
        tag("title", escape(scene.title or scene.board.name or "Map")),
        tag("rect", width=width, height=height, fill=PAPER),
        placed(heading, margin, margin, scale),
        placed(_map(sheet), round((width - right - left) / 2), round(map_top - top)),
        placed(key, margin, key_top, scale),
    ]
    return document("".join(parts), (0, 0, width, height)), width, height


def _heading(scene: Scene, width: float) -> tuple[str, float]:
    parts, height = [], 0
    if scene.title:
        parts.append(text(shortened(scene.title, 25, width), 0, 20, 25, font_weight="bold", fill=INK))
        height += 32
    if scene.subtitle:
        parts.append(text(shortened(scene.subtitle, 14, width * 1.1), 0, height + 10, 14, fill="#5f5646"))
        height += 24
    return "".join(parts), height


def _map(sheet: Sheet, counters_to_come: bool = False) -> str:
    room = places.Room()
    stacks = []
    for position, stack in sheet.stacks.items():
        centre, radius = sheet.centre(position), stack_radius(len(stack))
        stacks.append(placed(stack_svg(stack, sheet.colours), *centre))
        room.take(places.around(centre, radius, radius), weight=2)
    cuts = "".join(
        placed(overlays.cut_mark(), *centre) for centre in sheet.layout.centres(overlays.cut_hexes(sheet))
    )
    line = overlays.route(overlays.route_lines(sheet))
    if sheet.size > MOST_OUTLINED:
        return blocks(sheet) + line + cuts + "".join(stacks)
    marked = places.marked_hexes(sheet)
    markers = places.markers(sheet, marked, room, counters_to_come)
    costs = overlays.costs(sheet, {*marked, *sheet.stacks}, room)
    names = places.names(sheet, marked, room, counters_to_come)
    return "".join([_ground(sheet), line, cuts, *stacks, markers, costs, names])


def _ground(sheet: Sheet) -> str:
    outline = sheet.layout.outline
    edge = outline(sheet.shown)
    outer = {side for loop in edge for side in sides_of(loop)}
    tints = []
    for tint in overlays.tints(sheet):
        water = outline(sheet.wet & ~tint.hexes) if tint.open_to_water else []
        coasts = {(end, start) for loop in water for start, end in sides_of(loop)}
        tints.append(tint.svg(outline(tint.hexes), outer | coasts))
    rim = stroke(straight(edge, closed=True), GRID_COLOUR, 1.6)
    return "".join([areas(sheet), grid_lines(sheet), *tints, rim, hex_labels(sheet), hexsides(sheet)])
