"""What a scene lays over the map: control, supply, reach, zones, heat and a line."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from sim.board.board import Layer
from sim.draw.counters import side_colours
from sim.draw.curves import Chain, Segment, between, chains, inset, moved, outward, sides_of, straight
from sim.draw.markup import INK, PAPER, caption, group, placed, shortened, stroke, tag, text, text_width
from sim.draw.places import Room, around
from sim.draw.sheet import MOST_LABELLED, Sheet

UNEXPLORED = "#000000"
HEAT_COLOURS = ("#fff3b0", "#fdd87a", "#fbb454", "#f28a43", "#dc5f41", "#b73a4c", "#862157", "#4d1550")
HEAT_OPACITY = 0.78
_LINE_COLOUR = "#5b1f8a"


@dataclass(frozen=True, eq=False)
class Tint:
    """A wash over some hexes, with a band of `edge` colour inside its outline."""

    hexes: Layer
    legend: str
    colour: str
    opacity: float
    edge: str | None = None
    width: float = 3
    edge_opacity: float = 0.8
    dashes: str | None = None
    open_to_water: bool = False  # a band along every coast would read as a river

    def svg(self, outline: list[Chain], rim: Container[Segment] = ()) -> str:
        """The band is left off the picture's `rim`, where it would suggest a limit that is not there."""
        wash = tag("path", d=straight(outline, closed=True), fill=self.colour, fill_opacity=self.opacity)
        if not self.edge:
            return wash
        band: list[Chain] = []
        for loop in outline:
            pieces = zip(sides_of(loop), sides_of(inset(loop, self.width / 2 + 0.5)), strict=True)
            band += chains(inner for side, inner in pieces if side not in rim)
        line = stroke(straight(band), self.edge, self.width, stroke_dasharray=self.dashes)
        cap = None if self.dashes else "round"
        return wash + group(line, stroke_opacity=self.edge_opacity, stroke_linecap=cap)


def tints(sheet: Sheet) -> list[Tint]:
    """Lowest first. Those with no legend are steps of the heat scale."""
    scene, known = sheet.scene, sheet.known
    found = [Tint(sheet.shown & ~known, "Unexplored", UNEXPLORED, 1)]
    if scene.control is not None and not scene.reach:  # two washes and two bands would be a muddle
        for index, (side, colour) in enumerate(side_colours(scene.sides, scene.colours).items()):
            held = known & (np.asarray(scene.control) == index)
            found.append(
                Tint(
                    held, f"Controlled by {caption(side)}", colour, 0.06, colour, 5, 0.42, open_to_water=True
                )
            )
    exits = known & sheet.layer(scene.exits)
    found.append(Tint(exits, "Exit from the map", "#1f8a4c", 0.16, "#14663a", 2.4, dashes="2 5"))
    found += _heat(sheet)
    if scene.supplied is not None:
        supplied = known & np.asarray(scene.supplied, bool)
        found.append(Tint(known & ~supplied, "Out of supply", "#2c2a38", 0.2))
        found.append(Tint(supplied, "In supply", "#ffffff", 0.1, "#007a5e"))
    found.append(
        Tint(sheet.shown & sheet.layer(scene.reach), "In reach, with cost", "#fff36b", 0.42, _LINE_COLOUR)
    )
    found.append(
        Tint(
            known & sheet.layer(scene.zones), "Zone of control", "#b3261e", 0.16, "#8c1d17", 1.8, dashes="5 3"
        )
    )
    return [tint for tint in found if tint.hexes.any()]


def heat_range(sheet: Sheet) -> tuple[float, float] | None:
    if sheet.scene.heat is None:
        return None
    values = np.asarray(sheet.scene.heat[0], float)[sheet.known]
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if values.size else None


def route_lines(sheet: Sheet) -> list[Chain]:
    """The runs of the scene's line that are in the picture."""
    runs: list[list[tuple[float, float]]] = [[]]
    for position in map(sheet.board.index, sheet.scene.line):
        if not sheet.shown[position]:
            runs.append([])
        elif sheet.centre(position) not in runs[-1][-1:]:
            runs[-1].append(sheet.centre(position))
    return [run for run in runs if len(run) > 1]


def route(lines: list[Chain]) -> str:
    """Lines whose arrowhead stops short of the last centre, where a counter would hide it."""
    if not lines:
        return ""
    *earlier, last = lines
    before, end = last[-2:]
    tip, neck = between(before, end, 0.68), between(before, end, 0.44)
    across = outward(before, end)
    path = straight([*earlier, [*last[:-1], neck]])
    head = straight([[tip, moved(neck, across, 8), moved(neck, across, -8)]], closed=True)
    casing = stroke(path, "#fff", 7.5) + stroke(head, "#fff", 3)
    body = stroke(path, _LINE_COLOUR, 4.2) + tag("path", d=head, fill=_LINE_COLOUR)
    return group(casing + body, stroke_linecap="round")


def cut_hexes(sheet: Sheet) -> Layer:
    return sheet.known & sheet.layer(sheet.scene.cut)


def cut_mark() -> str:
    """A cross whose middle is left open for a counter."""
    path = "M-23-23l9 9M23-23l-9 9M-23 23l9-9M23 23l-9-9"
    ring = '<circle r="25" fill="none" stroke="{}" stroke-width="{}"/>'
    under = ring.format("#fff", 5.5) + stroke(path, "#fff", 7)
    return group(under + ring.format("#b3261e", 3) + stroke(path, "#b3261e", 4), stroke_linecap="round")


def costs(sheet: Sheet, busy: set[tuple[int, int]], room: Room) -> str:
    """Each reachable hex's cost: in its middle, or at its foot where the middle is `busy`."""
    given = {**sheet.scene.reach, **sheet.scene.costs}
    found = {sheet.board.index(label): str(words) for label, words in given.items()}
    found = {position: words for position, words in found.items() if words and sheet.shown[position]}
    if len(found) > MOST_LABELLED:
        return ""
    parts = []
    for position, words in found.items():
        x, y = sheet.centre(position)
        y += 26 if position in sheet.stacks else 19 if position in busy else 0
        scale = 0.8 if position in busy else 1
        words = shortened(words, 12, 48)
        half = max(8, text_width(words, 12) / 2 + 4)
        pill = tag("rect", x=-half, y=-8, width=2 * half, height=16, rx=8, fill=PAPER, stroke=_LINE_COLOUR)
        parts.append(placed(pill + text(words, 0, 4.2), x, y, scale))
        room.take(around((x, y), half * scale, 8 * scale), weight=3)
    return group("".join(parts), font_size=12, font_weight="bold", text_anchor="middle", fill=INK)


def _heat(sheet: Sheet) -> list[Tint]:
    span = heat_range(sheet)
    if span is None or sheet.scene.heat is None:
        return []
    values = np.asarray(sheet.scene.heat[0], float)
    steps = np.digitize(values, np.linspace(*span, len(HEAT_COLOURS) + 1)[1:-1], right=True)
    valued = sheet.known & np.isfinite(values)
    return [
        Tint(valued & (steps == step), "", colour, HEAT_OPACITY) for step, colour in enumerate(HEAT_COLOURS)
    ]
