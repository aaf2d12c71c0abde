"""Markers in hexes, and place names that keep off them, counters and each other."""

from collections import defaultdict
from collections.abc import Iterator

from sim.draw.artwork import glyph
from sim.draw.curves import Point
from sim.draw.looks import HexLook
from sim.draw.markup import INK, Box, group, haloed, placed, shortened, tag, text, text_width
from sim.draw.sheet import Sheet
from sim.grid.geometry import Position

OBJECTIVE = HexLook(marker="star", colour="#f5c531", legend="Victory objective")
_SLOTS = ((0, 0), (21, 2), (-21, 2), (12, -13), (-12, -13), (0, 18))
_SLOTS_BESIDE_COUNTERS = {
    "flat": ((-27, 0), (-24, -14), (-24, 14), (25, -14), (27, 0)),
    "pointy": ((-26, 0), (-25, -14), (-25, 14), (25, -14), (26, 0)),
    "square": ((-22, 0), (-22, -15), (-22, 15), (22, -15), (22, 0)),
}
_STAR_BESIDE_COUNTERS = (-25, -15)
_BUCKET = 64


class Room:
    """The boxes that text should keep off, each with the cost of covering it."""

    def __init__(self) -> None:
        self._buckets: dict[Position, list[tuple[Box, float]]] = defaultdict(list)

    def take(self, box: Box, weight: float = 1) -> None:
        for bucket in self._touched(box):
            self._buckets[bucket].append((box, weight))

    def cost(self, box: Box) -> float:
        near = dict.fromkeys(item for bucket in self._touched(box) for item in self._buckets.get(bucket, ()))
        return sum(weight * _overlap(box, other) for other, weight in near)

    @staticmethod
    def _touched(box: Box) -> Iterator[Position]:
        left, top, right, bottom = (int(edge // _BUCKET) for edge in box)
        return ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))


def around(centre: Point, across: float, down: float) -> Box:
    return centre[0] - across, centre[1] - down, centre[0] + across, centre[1] + down


def marked_hexes(sheet: Sheet) -> dict[Position, list[HexLook]]:
    marked: dict[Position, list[HexLook]] = defaultdict(list)
    for name, look in sheet.hex_looks.items():
        if look.marker:
            for position, _ in sheet.layout.hexes(sheet.terrain[name]):
                marked[position].append(look)
    for position in sheet.objectives:
        marked[position].append(OBJECTIVE)
    return dict(marked)


def markers(sheet: Sheet, marked: dict[Position, list[HexLook]], room: Room, counters_to_come: bool) -> str:
    """The first marker takes a hex's centre, unless counters stand there.

    With `counters_to_come`, an objective's star keeps to the edge, where they will not hide it.
    """
    parts, used = [], set()
    for position, looks in marked.items():
        x, y = sheet.centre(position)
        covered = position in sheet.stacks
        slots = _SLOTS_BESIDE_COUNTERS[sheet.board.grid.kind] if covered else _SLOTS
        for look, (dx, dy) in zip(looks, slots, strict=False):
            if counters_to_come and look is OBJECTIVE:
                dx, dy = _STAR_BESIDE_COUNTERS
            scale = look.size * (0.68 if covered else 0.85 if dx or dy else 1)
            used.add(look.marker or "")
            use = tag("use", href=f"#hexsim-marker-{look.marker}", color=look.colour)
            plaque = _plaque(sheet, position) if look is looks[0] and look.size >= 1 else ""
            parts.append(placed(plaque + use, x + dx, y + dy, scale))
            room.take(around((x + dx, y + dy), 9 * scale, 9 * scale))
    shapes = "".join(group(glyph("marker", name), id=f"hexsim-marker-{name}") for name in sorted(used))
    return tag("defs", shapes) + "".join(parts)


def _plaque(sheet: Sheet, position: Position) -> str:
    """The controlling side's colour, behind a large marker."""
    control, colours = sheet.scene.control, list(sheet.colours.values())
    if control is None or not 0 <= control[position] < len(colours):
        return ""
    colour = colours[int(control[position])]
    return tag("rect", x=-12.5, y=-12.5, width=25, height=25, rx=4, fill=colour, stroke=INK, stroke_width=0.7)


def names(sheet: Sheet, marked: dict[Position, list[HexLook]], room: Room, counters_to_come: bool) -> str:
    """Larger places choose first. A place with no marker is named in italics.

    With `counters_to_come`, every name leaves room for a counter in its hex.
    """
    named = _named(sheet)
    scales = {position: marked[position][0].size if position in marked else 0.7 for position in named}
    parts = []
    for position in sorted(named, key=lambda position: (-scales[position], position)):
        size = round(min(max(12.5 * scales[position] ** 1.4, 11), 18), 1)
        words = shortened(named[position], size, 200)
        clearance = 23 if counters_to_come or position in sheet.stacks else 12 * scales[position]
        options = _options(sheet.centre(position), text_width(words, size) / 2 + 1, size * 0.55, clearance)
        boxes = [_kept_inside(box, sheet.box) for box in options]
        box = min(enumerate(boxes), key=lambda option: room.cost(option[1]) + 3 * option[0])[1]
        room.take(box, weight=4)
        style = None if position in marked else "italic"
        parts.append(text(words, (box[0] + box[2]) / 2, box[3] - size * 0.22, size, font_style=style))
    return haloed("".join(parts))


def _named(sheet: Sheet) -> dict[Position, str]:
    named = {at: name for name, at in reversed(list(sheet.board.places.items())) if sheet.known[at]}
    for position, words in sheet.objectives.items():
        if words and words != named.get(position):
            named[position] = f"{named[position]} ({words})" if position in named else words
    return named


def _options(centre: Point, across: float, down: float, clearance: float) -> Iterator[Box]:
    x, y = centre
    for gap in (clearance + 1, clearance + 12):
        wide, high, slide = gap + across + 1, gap + down, max(across - 10, 8)
        offsets = [(0, high), (0, -high), (wide, 0), (-wide, 0)]
        offsets += [(dx, dy) for dy in (high, -high) for dx in (slide, -slide)]
        offsets += [(dx, dy) for dy in (high * 0.6, -high * 0.6) for dx in (wide, -wide)]
        yield from (around((x + dx, y + dy), across, down) for dx, dy in offsets)


def _kept_inside(box: Box, bounds: Box) -> Box:
    dx = max(bounds[0] - box[0], 0) + min(bounds[2] - box[2], 0)
    dy = max(bounds[1] - box[1], 0) + min(bounds[3] - box[3], 0)
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def _overlap(a: Box, b: Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
