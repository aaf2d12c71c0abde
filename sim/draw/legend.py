"""The key to what a picture shows, and to nothing else."""

import math
from collections.abc import Iterator

from sim.draw import areas, counters, hexsides, overlays
from sim.draw.artwork import artwork, glyph
from sim.draw.curves import Chain, rounded, straight
from sim.draw.looks import HexLook, HexsideLook
from sim.draw.markup import INK, caption, group, placed, shortened, stroke, tag, text, text_width
from sim.draw.places import OBJECTIVE
from sim.draw.sheet import MOST_OUTLINED, Sheet

Entry = tuple[str, str]
"""A swatch centred on the origin, and its words."""

_ROW = 40
_SWATCH = 52
_TEXT_SIZE = 13
_WIDEST_TEXT = 230
_HEX_SCALE = 0.56


def legend(sheet: Sheet, width: float) -> tuple[str, float]:
    """The legend from the origin down, and its height."""
    sections = [list(_hexes(sheet)), list(_hexsides(sheet)), [*_forces(sheet), *_overlays(sheet)]]
    widest = max((text_width(words, _TEXT_SIZE) for section in sections for _, words in section), default=0)
    columns = max(1, int(width // (_SWATCH + min(widest, _WIDEST_TEXT) + 6)))
    scale = _heat_scale(sheet, min(width, 420))
    parts, top = [scale], 62 if scale else 0
    for section in filter(None, sections):
        parts.append(stroke(f"M0 {top}h{width:.0f}", "#cfc6ad", 0.8))
        for index, (swatch, words) in enumerate(section):
            x, y = index % columns * width / columns, top + 25 + index // columns * _ROW
            words = shortened(words, _TEXT_SIZE, _WIDEST_TEXT)
            parts += [placed(swatch, x + 23, y), text(words, x + _SWATCH, y + 4.5, fill=INK)]
        top += math.ceil(len(section) / columns) * _ROW + 10
    return group("".join(parts), font_size=_TEXT_SIZE), top


def _hexes(sheet: Sheet) -> Iterator[Entry]:
    has_ground = not sheet.backdrop and (sheet.known & ~sheet.hexes_of(sheet.terrain)).any()
    if has_ground and not any(map(_is_bare, sheet.hex_looks.values())):
        yield _hex(sheet, ""), artwork("looks")["ground_legend"]
    for look in sheet.hex_looks.values():
        if not (sheet.backdrop and _is_bare(look)):
            yield _hex_swatch(sheet, look), look.legend


def _is_bare(look: HexLook) -> bool:
    return look.shape == "area" and not (look.fill or look.outline or look.pattern or look.marker)


def _hex(sheet: Sheet, content: str, fill: str | None = None) -> str:
    outline = straight([sheet.layout.corners], closed=True)
    ground = tag("path", d=outline, fill=fill or sheet.ground)
    return placed(
        ground + content + stroke(outline, areas.GRID_COLOUR, 1, stroke_opacity=0.6), 0, 0, _HEX_SCALE
    )


def _hex_swatch(sheet: Sheet, look: HexLook) -> str:
    content = ""
    if look.shape == "channel":
        content = areas.channel(look, [[(-25, 6), (-10, -9), (8, 10), (25, -5)]])
    elif look.shape == "shore" and look.fill:
        corners = sheet.layout.corners
        part = corners[1 : len(corners) // 2 + 2]
        content = areas.filled(look, rounded([[*part, (-10, 4), (10, -4)]], part))
    if look.pattern:
        content += group(glyph("pattern", look.pattern), color=look.colour)
    return _hex(sheet, content, look.fill if look.shape == "area" else None) + _marker(look)


def _marker(look: HexLook) -> str:
    shape = group(glyph("marker", look.marker), color=look.colour) if look.marker else ""
    return placed(shape, 0, 0, min(look.size, 1.3) * 0.9)


def _hexsides(sheet: Sheet) -> Iterator[Entry]:
    if sheet.size <= MOST_OUTLINED:
        yield from ((_hexside_swatch(look), look.legend) for look in sheet.hexside_looks.values())


def _hexside_swatch(look: HexsideLook) -> str:
    half = min(20, 23 - look.width / 2)
    edge = (-half, 0), (half, 0)
    line: Chain = [(-20, 4), (-8, -6), (8, 6), (20, -4)] if look.course == "winding" else edge
    return placed(hexsides.line(look, [line]) + hexsides.crossing(look, edge), 0, 0, 0.9)


def _forces(sheet: Sheet) -> Iterator[Entry]:
    shown = [counter for stack in sheet.stacks.values() for counter in stack]
    for side, colour in sheet.colours.items():
        if any(counter.side == side for counter in shown):
            yield placed(counters.blank(colour), 0, 0, 0.7), caption(side)
    for name in sorted({counter.symbol for counter in shown}):
        yield placed(counters.symbol(name, INK), 0, 0, 1.3), caption(name)
    for mark in sorted({mark for counter in shown for mark in counter.marks}):
        if mark == "selected":
            yield placed(counters.selection(1) + counters.blank(counters.NO_SIDE), 0, 0, 0.65), caption(mark)
        else:
            yield placed(counters.badge(mark), 0, 0, 1.4), caption(mark)


def _overlays(sheet: Sheet) -> Iterator[Entry]:
    if sheet.objectives:
        yield _marker(OBJECTIVE), OBJECTIVE.legend
    for tint in overlays.tints(sheet):
        if tint.legend:
            yield _hex(sheet, tint.svg([sheet.layout.corners])), tint.legend
    if overlays.route_lines(sheet):
        yield placed(overlays.route([[(-22, 0), (40, 0)]]), 0, 0, 0.8), "Route or supply line"
    if overlays.cut_hexes(sheet).any():
        yield placed(overlays.cut_mark(), 0, 0, _HEX_SCALE), "Cuts the line"


def _heat_scale(sheet: Sheet, width: float) -> str:
    span = overlays.heat_range(sheet)
    if span is None or sheet.scene.heat is None:
        return ""
    low, high = span
    colours = overlays.HEAT_COLOURS if high > low else overlays.HEAT_COLOURS[:1]
    step = width / len(colours)
    steps = (tag("rect", x=i * step, y=22, width=step, height=14, fill=c) for i, c in enumerate(colours))
    parts = [
        text(shortened(sheet.scene.heat[1], _TEXT_SIZE, width), 0, 14, font_weight="bold"),
        group("".join(steps), fill_opacity=overlays.HEAT_OPACITY),
    ]
    for part, anchor in ((0, "start"), (0.5, "middle"), (1, "end")):
        value = low + (high - low) * part
        figure = f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
        parts.append(text(figure, width * part, 51, 12, text_anchor=anchor))
    return group("".join(parts), fill=INK)
