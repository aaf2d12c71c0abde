"""Hex features that cover ground: fills, patterns and channels; and the grid over them."""

from collections import defaultdict
from itertools import pairwise

from sim.board.board import Layer
from sim.draw.artwork import glyph
from sim.draw.curves import Chain, Point, Segment, between, chains, jittered, moved, rounded, smooth, straight
from sim.draw.hexsides import wet_hexsides
from sim.draw.looks import HexLook
from sim.draw.markup import group, placed, stroke, tag, text
from sim.draw.sheet import MOST_LABELLED, MOST_TEXTURED, Sheet

GRID_COLOUR = "#5c5340"
_POND = [(-16, 4), (-2, -6), (14, 0), (18, 16), (-8, 22)]


def areas(sheet: Sheet) -> str:
    covers = _covers(sheet)
    features = [_feature(sheet, name, covers.get(name)) for name in sheet.hex_looks]
    wet = [index for index, look in enumerate(sheet.hex_looks.values()) if look.wet]
    features.insert(min(wet, default=len(features)), wet_hexsides(sheet, cased=True))
    return "".join([_ground(sheet), *features, wet_hexsides(sheet, cased=False)])


def _ground(sheet: Sheet) -> str:
    outline = straight(sheet.layout.outline(sheet.known), closed=True)
    if sheet.backdrop is None:
        return tag("path", d=outline, fill=sheet.ground)
    left, top, right, bottom = sheet.box
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    picture = tag("image", href=sheet.backdrop, preserveAspectRatio="none", **box)
    clip = tag("clipPath", tag("path", d=outline), id="hexsim-edge")
    return clip + group(picture, clip_path="url(#hexsim-edge)")


def _feature(sheet: Sheet, name: str, cover: Layer | None) -> str:
    look, hexes = sheet.hex_looks[name], sheet.terrain[name]
    if look.shape == "channel":
        shape = channel(look, _channel_lines(sheet, hexes, look))
    elif look.shape == "shore":
        shape = _ponds(sheet, hexes, look)
    else:
        shape = (
            "" if cover is None else filled(look, _area(sheet, cover, sheet.shoreline if look.wet else {}))
        )
    if look.pattern and (sheet.size <= MOST_TEXTURED or not look.fill):
        shape += _pattern(sheet, hexes, look.pattern, look)
    return shape


def filled(look: HexLook, path: str) -> str:
    return (
        tag("path", d=path, fill=look.fill or "none", stroke=look.outline, stroke_width=1.3) if path else ""
    )


def channel(look: HexLook, lines: list[Chain]) -> str:
    path, width = smooth(lines), 5 * look.size
    casing = stroke(path, look.outline, width + 2) if look.outline else ""
    return group(casing + stroke(path, look.colour, width), stroke_linecap="round")


def grid_lines(sheet: Sheet) -> str:
    if sheet.size > MOST_TEXTURED:
        return ""
    layout = sheet.layout
    # Each hex draws half its outline; its neighbours and the rim draw the rest.
    half = layout.corners[: len(layout.corners) // 2 + 1]
    steps = "l" + " ".join(f"{b[0] - a[0]} {b[1] - a[1]}" for a, b in pairwise(half))
    path = "".join(f"M{x + half[0][0]} {y + half[0][1]}{steps}" for x, y in layout.centres(sheet.known))
    return stroke(path, GRID_COLOUR, 0.7, stroke_opacity=0.38)


def hex_labels(sheet: Sheet) -> str:
    if sheet.size > MOST_LABELLED:
        return ""
    rise = {"flat": 21, "pointy": 20, "square": 18.5}[sheet.board.grid.kind]
    labels = (text(sheet.board.label(*at), x, y - rise) for at, (x, y) in sheet.layout.hexes(sheet.known))
    # A picture often has its own labels in the same place, and the two together could not be read.
    halo = {"stroke": "#f4efe0", "stroke_width": 4, "stroke_linejoin": "round", "paint_order": "stroke"}
    ink = halo if sheet.backdrop else {"fill_opacity": 0.7}
    return group("".join(labels), font_size=7, fill="#4a4335", **ink, text_anchor="middle")


def _covers(sheet: Sheet) -> dict[str, Layer]:
    """The hexes that each feature fills. Wet features of one colour share the lowest one's outline."""
    covers: dict[str, Layer] = {}
    lowest: dict[str | None, str] = {}
    for name, look in sheet.hex_looks.items():
        if look.shape == "area" and (look.fill or look.outline):
            key = lowest.setdefault(look.fill, name) if look.wet else name
            covers[key] = sheet.terrain[name] | covers.get(key, False)
    return covers


def _area(sheet: Sheet, hexes: Layer, shore: dict[Point, Point]) -> str:
    outline = ([shore.get(point, point) for point in loop] for loop in sheet.layout.outline(hexes))
    return straight(outline, closed=True) if sheet.size > MOST_TEXTURED else rounded(outline, sheet.rim)


def _ponds(sheet: Sheet, hexes: Layer, look: HexLook) -> str:
    """A shore with no wet neighbour or hexside still shows its wet part."""
    for direction in sheet.layout.faces:
        hexes = hexes & ~sheet.layout.beyond(sheet.wet, direction)
    for name, layer in sheet.hexsides.items():
        if sheet.hexside_looks[name].wet:
            hexes = hexes & ~(layer | sheet.board.mirrored(layer)).any(axis=-1)
    ponds = ([moved(centre, point) for point in _POND] for centre in sheet.layout.centres(hexes))
    return filled(look, rounded(ponds, ()))


def _pattern(sheet: Sheet, hexes: Layer, pattern: str, look: HexLook) -> str:
    key = f"hexsim-{pattern}-{look.colour[1:]}"
    uses = []
    for position, centre in sheet.layout.hexes(hexes):
        # A texture wanders, to look less mechanical. An emblem has no fill, and grows to show round counters.
        x, y = jittered(centre, 2) if look.fill else centre
        if position in sheet.stacks and not look.fill:
            uses.append(placed(f'<use href="#{key}"/>', x, y, 1.22))
        else:
            uses.append(f'<use href="#{key}" x="{x}" y="{y}"/>')
    return tag("defs", group(glyph("pattern", pattern), id=key, color=look.colour)) + "".join(uses)


def _channel_lines(sheet: Sheet, hexes: Layer, look: HexLook) -> list[Chain]:
    from networkx.utils import UnionFind  # slow to import, and few maps have channels

    layout = sheet.layout
    links = [hexes & layout.beyond(hexes, direction) for direction in range(layout.grid.directions)]
    directions = sorted(range(len(links)), key=lambda d: (layout.grid.is_diagonal(d), -links[d].sum()))
    pieces: UnionFind[Point] = UnionFind()
    joined: dict[Point, set[Point]] = defaultdict(set)
    segments: list[Segment] = []
    for direction in directions:
        for start in layout.centres(links[direction]):
            end = moved(start, layout.step(direction))
            closes_ring = len(joined[start]) == len(joined[end]) == 1 and not (
                end in joined[start] or joined[start] & joined[end]
            )
            if pieces[start] != pieces[end] or closes_ring:  # any other link would be a ladder's rung
                pieces.union(start, end)
                joined[start].add(end)
                joined[end].add(start)
                segments.append((start, end))
    mouths = sheet.wet & look.wet
    for direction in directions:
        for start in layout.centres(hexes & layout.beyond(mouths, direction)):
            if len(joined[start]) < 2:
                end = moved(start, layout.step(direction), 0.85)
                joined[start] |= {start, end}
                segments.append((start, end))
    segments += [((x - 18, y - 6), (x + 18, y + 6)) for x, y in layout.centres(hexes) if not joined[x, y]]
    return [_meandering(line) for line in chains(segments)]


def _meandering(line: Chain) -> Chain:
    points = [line[0], *(point for a, b in pairwise(line) for point in (between(a, b), b))]
    return [jittered(point, 6) for point in points]
