"""Counters and stacks."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import cycle

from sim.draw.artwork import artwork
from sim.draw.looks import channels
from sim.draw.markup import (
    FONTS,
    INK,
    PAPER,
    escape,
    group,
    placed,
    shortened,
    tag,
    text,
    text_width,
    words_in,
)
from sim.draw.scene import Counter

# After Okabe and Ito. The first four differ in lightness too, so they survive any colour blindness.
_SIDE_COLOURS = ("#c9500c", "#14609e", "#f0d94a", "#dca3cb", "#0b6b52", "#8fd0f2", "#3d3d3d", "#f4f4f4")
_NAMED_COLOURS = {
    "red": "#c62f24", "blue": "#14609e", "yellow": "#f0d94a", "gold": "#f0d94a", "pink": "#dca3cb",
    "green": "#0b6b52", "black": "#3d3d3d", "white": "#f4f4f4", "gray": "#a3a6a8", "grey": "#a3a6a8",
    "orange": "#e8861a", "purple": "#6b3f99", "brown": "#7a5230",
}  # fmt: skip
_ALIKE = 80  # a distance in red, green and blue
NO_SIDE = "#b9b4a8"
_DEEPEST = 4
_LONGEST_ID = 13
_STACK_STEP = 3


def side_colours(sides: Sequence[str], chosen: Mapping[str, str] | None = None) -> dict[str, str]:
    """As `chosen`; else the colour that a side is named for; else the next that is unlike those taken."""
    taken = {side: colour for side, colour in (chosen or {}).items() if side in sides}
    for side in sides:
        named = next(filter(None, map(_NAMED_COLOURS.get, words_in(side))), None)
        if named and named not in taken.values():
            taken.setdefault(side, named)
    unlike = [
        colour
        for colour in _SIDE_COLOURS
        if all(math.dist(channels(colour), channels(other)) > _ALIKE for other in taken.values())
    ]
    spare = cycle(unlike or _SIDE_COLOURS)
    return {side: taken.get(side) or next(spare) for side in sides}


def counter_svg(counter: Counter, sides: Sequence[str], colours: Mapping[str, str] | None = None) -> str:
    """A `<g>` 36 units square, centred on the origin, that needs no definitions."""
    return stack_svg([counter], side_colours(sides, colours))


def stack_svg(stack: Sequence[Counter], colours: Mapping[str, str]) -> str:
    """The first counter on top, the edges of others showing under it, and their number if they are many."""
    seen = stack[:_DEEPEST]
    parts = [selection(len(stack)) if "selected" in stack[0].marks else ""]
    for depth, counter in reversed(list(enumerate(seen))):
        offset = (depth - (len(seen) - 1) / 2) * _STACK_STEP
        parts.append(placed(_face(counter, colours.get(counter.side, NO_SIDE)), offset, offset))
    # Badges go over the whole stack, so that a buried counter's are seen.
    marks = list(dict.fromkeys(mark for counter in stack for mark in counter.marks if mark != "selected"))
    edge = stack_radius(len(stack)) + 1
    parts += [placed(badge(mark), edge, 14 - 11 * index) for index, mark in enumerate(marks[:3])]
    if len(stack) > _DEEPEST:
        parts.append(placed(_disc(str(len(stack)), PAPER, INK), edge - 5, 3 - edge))
    return group("".join(parts), text_anchor="middle", font_family=FONTS)


def _face(counter: Counter, colour: str) -> str:
    ink = ink_on(colour)
    parts = [
        tag("title", escape(" · ".join(filter(None, (counter.id, counter.name, *counter.marks))))),
        blank(colour),
        _fitted(_short_id(counter), -11, 7, 5, ink),
        placed(symbol(counter.symbol, ink), 0, -2.4),
        _fitted(counter.factors, 15, 11, 6, ink, "bold"),
    ]
    return "".join(parts)


def _short_id(counter: Counter) -> str:
    """A long id loses its side's name, which the colour tells, and then its middle."""
    id = counter.id
    if len(id) > _LONGEST_ID:
        id = id.removeprefix(f"{counter.side}-")
    return id if len(id) <= _LONGEST_ID else f"{id[:5]}…{id[-5:]}"


def stack_radius(count: int) -> float:
    return 18.5 + (min(count, _DEEPEST) - 1) * _STACK_STEP / 2


def blank(colour: str) -> str:
    shadow = tag("rect", x=-17, y=-17, width=36.5, height=36.5, rx=3, fill="#000", fill_opacity=0.35)
    card = tag("rect", x=-18, y=-18, width=36, height=36, rx=2.5, fill=colour, stroke=INK, stroke_width=0.8)
    return shadow + card


def selection(count: int) -> str:
    edge = stack_radius(count) + 3.5
    square = {"x": -edge, "y": -edge, "width": 2 * edge, "height": 2 * edge}
    return tag("rect", "", **square, rx=5, fill="#fff", stroke=INK, stroke_width=1.8)


def ink_on(colour: str) -> str:
    first, second, third = channels(colour)
    return "#ffffff" if 0.3 * first + 0.59 * second + 0.11 * third < 140 else INK


@lru_cache(maxsize=256)
def symbol(name: str, ink: str) -> str:
    """The symbol for a type, or for a known word in its name; failing that, its initials in a frame."""
    symbols = artwork("symbols")
    key = _symbol_key(name)
    if key in symbols["silhouettes"]:
        return tag("path", d=symbols["silhouettes"][key], fill=ink, transform="scale(.95)")
    frame = tag("rect", x=-11, y=-6.5, width=22, height=13, fill=PAPER)
    inside = symbols["framed"].get(key) or text(_initials(name, 3), 0, 3, 8, fill=INK, stroke="none")
    return group(frame + inside, fill="none", stroke=INK, color=INK, stroke_width=1.05, text_anchor="middle")


def badge(mark: str) -> str:
    look = artwork("symbols")["marks"].get(mark)
    return (
        _disc(look["letters"], look["fill"], look["ink"]) if look else _disc(_initials(mark, 2), PAPER, INK)
    )


def _symbol_key(name: str) -> str | None:
    symbols = artwork("symbols")
    known: dict[str, str] = {key: key for key in (*symbols["framed"], *symbols["silhouettes"])}
    known |= {word: key for key, words in symbols["words"].items() for word in words}
    words = words_in(name)
    candidates = ("-".join(words), *(form for word in words for form in (word, word.removesuffix("s"))))
    return next((known[word] for word in candidates if word in known), None)


def _initials(name: str, most: int) -> str:
    words = words_in(name) or ["?"]
    return ("".join(word[0] for word in words) if len(words) > 1 else words[0])[:most].capitalize()


def _disc(letters: str, fill: str, ink: str) -> str:
    size = (9.5, 7, 5)[min(len(letters), 3) - 1]
    disc = tag("circle", r=5.6, fill=fill, stroke=ink, stroke_width=0.8)
    return disc + text(letters, 0, size * 0.36, size, fill=ink, font_weight="bold", text_anchor="middle")


def _fitted(
    words: str, y: float, largest: float, smallest: float, ink: str, weight: str | None = None
) -> str:
    size = max(smallest, min(largest, 32 / (text_width(words, 1) or 1)))
    return text(shortened(words, size, 34), 0, y, round(size, 1), fill=ink, font_weight=weight)
