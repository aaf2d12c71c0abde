"""Hexside features: lines along hexsides, lines across them, and crossings."""

import math
from collections import defaultdict
from itertools import pairwise

from sim.board.board import Layer
from sim.draw.artwork import glyph
from sim.draw.curves import Chain, Point, Segment, between, chains, moved, outward, smooth, straight
from sim.draw.looks import HexsideLook
from sim.draw.markup import group, stroke
from sim.draw.sheet import Sheet

# In line widths.
_DASHES = {"dashed": (3, 2), "dotted": (0.01, 1.7), "dash-dot": (3.6, 1.1, 1, 1.1)}
# Parallel lines through one hex part in a direction that none of them can run in.
_APART = {"flat": (7, 12), "pointy": (12, 7), "square": (14, 6)}
_MOUTH = 9
_BAND = 7  # a dashed line's casing is wide, to show from under a line that follows it


def hexsides(sheet: Sheet) -> str:
    across = _across(sheet)
    parts = []
    for name, look in sheet.hexside_looks.items():
        layer = sheet.hexsides[name]
        if look.wet:
            lines = []
        elif look.course == "across":
            lines = across[name]
        elif look.course == "inside":
            lines = _inside(sheet, layer)
        else:
            lines = chains(_edges(sheet, layer))
            if look.course == "winding" and _is_ladder(lines, through := chains(_links(sheet, layer))):
                lines = through
        parts.append(line(look, _with_mouths(sheet, lines) if look.course == "winding" else lines))
        if look.crossing:
            parts += [crossing(look, edge) for edge in _edges(sheet, layer)]
    return "".join(parts)


def _is_ladder(along: list[Chain], through: list[Chain]) -> bool:
    """Whether hexsides that do not meet are the steps of a stream that runs from hex to hex."""
    return len(along) > 2 and len(along) >= 2 * len(through)


def wet_hexsides(sheet: Sheet, cased: bool) -> str:
    """Drawn `cased` under wet hexes and then bare over them, which leaves one shoreline round both."""
    return "".join(
        line(
            look if cased else look.model_copy(update={"casing": None}),
            chains(_edges(sheet, sheet.hexsides[name])),
        )
        for name, look in sheet.hexside_looks.items()
        if look.wet
    )


def line(look: HexsideLook, lines: list[Chain]) -> str:
    if look.line == "none" or not lines:
        return ""
    path = smooth(lines) if look.course in ("winding", "across") else straight(lines)
    width = look.width
    dashes = " ".join(f"{part * width:.3g}" for part in _DASHES.get(look.line, ()))
    cap = "round" if look.line == "dotted" or not dashes else None
    parts = []
    if look.casing and dashes:
        parts.append(stroke(path, look.casing, width + _BAND, stroke_opacity=0.65, stroke_linecap="round"))
    elif look.casing:
        parts.append(stroke(path, look.casing, width + 2.4, stroke_linecap="round"))
    parts.append(stroke(path, look.colour, width, stroke_dasharray=dashes or None, stroke_linecap=cap))
    if look.line == "ties":
        parts.append(stroke(path, look.colour, width + 4.5, stroke_dasharray="1.2 6.3"))
    elif look.line in ("crenels", "spikes"):
        teeth = [tooth for chain in lines for edge in pairwise(chain) for tooth in _teeth(look, edge)]
        parts.append(f'<path d="{straight(teeth, closed=True)}" fill="{look.colour}"/>')
    return "".join(parts)


def crossing(look: HexsideLook, edge: Segment) -> str:
    (ax, ay), (bx, by) = edge
    x, y = between(*edge)
    turn = f"translate({x:.1f} {y:.1f})rotate({math.degrees(math.atan2(by - ay, bx - ax)):.0f})"
    return group(glyph("crossing", look.crossing), color=look.colour, transform=turn) if look.crossing else ""


def _teeth(look: HexsideLook, edge: Segment) -> list[Chain]:
    count = max(1, round(math.dist(*edge) / 10))
    out, height = outward(*edge), look.width * 0.5 + (3 if look.line == "crenels" else 4.5)
    teeth: list[Chain] = []
    for index in range(count):
        if look.line == "crenels":
            a, b = (between(*edge, (index + part) / count) for part in (0.24, 0.76))
            teeth.append([a, moved(a, out, height), moved(b, out, height), b])
        else:
            a, b = (between(*edge, (index + part) / count) for part in (0.05, 0.95))
            teeth.append([a, moved(between(a, b), out, height), b])
    return teeth


def _once(sheet: Sheet, layer: Layer) -> list[tuple[int, Layer]]:
    """Each hexside once, whichever of its hexes it is marked on."""
    both = layer | sheet.board.mirrored(layer)
    return [(direction, both[..., direction]) for direction in range(sheet.board.grid.directions // 2)]


def _edges(sheet: Sheet, layer: Layer) -> list[Segment]:
    layout = sheet.layout
    found = [(d, edge) for d, hexes in _once(sheet, layer) for edge in layout.segments(hexes, d)]
    edges = [edge for d, edge in found if d in layout.faces]
    ends = {point for edge in edges for point in edge}
    return edges + [_tick(sheet, a, d) for d, (a, b) in found if a == b and a not in ends]


def _tick(sheet: Sheet, corner: Point, direction: int) -> Segment:
    """A short stand-in for the side between two squares that share only a corner."""
    along = outward((0, 0), sheet.layout.step(direction))
    return moved(corner, along, 8), moved(corner, along, -8)


def _inside(sheet: Sheet, layer: Layer) -> list[Chain]:
    lines: list[Chain] = []
    for direction in range(sheet.board.grid.directions):
        side = sheet.layout.side(direction)
        if side[0] == side[1]:
            side = _tick(sheet, side[0], direction)
        for centre in sheet.layout.centres(layer[..., direction] & sheet.known):
            lines.append([moved(centre, corner, 0.8) for corner in side])
    return lines


def _links(sheet: Sheet, layer: Layer) -> list[Segment]:
    """Centre to centre, stopping at the edge of a cropped picture."""
    links = []
    for direction, hexes in _once(sheet, layer):
        step, next_shown = sheet.layout.step(direction), sheet.layout.beyond(sheet.shown, direction)
        for at, centre in sheet.layout.hexes(hexes):
            start, end = (0 if sheet.shown[at] else 0.5), (1 if next_shown[at] else 0.5)
            links.append((moved(centre, step, start), moved(centre, step, end)))
    return links


def _across(sheet: Sheet) -> dict[str, list[Chain]]:
    """Each such feature's lines: right through markers, and moved aside where they would hide another's."""
    looks = sheet.hexside_looks.items()
    links = {name: _links(sheet, sheet.hexsides[name]) for name, look in looks if look.course == "across"}
    stops = set(sheet.layout.centres(sheet.hexes_of(n for n, look in sheet.hex_looks.items() if look.marker)))
    users: dict[Segment, list[str]] = defaultdict(list)
    for name, segments in links.items():
        for link in segments:
            users[link].append(name)
    apart = _APART[sheet.board.grid.kind]
    found: dict[str, list[Chain]] = {}
    for name, segments in links.items():
        shifts = {
            point: users[link].index(name) - (len(users[link]) - 1) / 2
            for link in segments
            if len(users[link]) > 1
            for point in link
        }
        found[name] = [[moved(p, apart, shifts.get(p, 0)) for p in c] for c in chains(segments, stops)]
    return found


def _with_mouths(sheet: Sheet, lines: list[Chain]) -> list[Chain]:
    """An end at a wet hex moves to the shoreline, which is drawn short of the corner or beyond it."""
    wet = set(sheet.layout.centres(sheet.wet))

    def mouth(end: Point) -> Point:
        centres = [centre for corner in sheet.layout.corners if (centre := moved(end, corner, -1)) in wet]
        if len(centres) != 1:
            return end
        return between(sheet.shoreline.get(end, end), centres[0], _MOUTH / math.dist(end, centres[0]))

    return [[mouth(chain[0]), *chain[1:-1], mouth(chain[-1])] for chain in lines]
