"""How features look: the schema, the built-in looks, and looks for names that have none."""

import colorsys
import math
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Field

from sim.core.hints import unknown
from sim.core.report import Report
from sim.core.schema import Record, parse
from sim.draw.artwork import artwork
from sim.draw.markup import caption, words_in

_HUES = 12
_APART = 40  # how far apart, in red, green and blue, two colours are plainly different
_SHADES = (-0.05, 0.05, -0.1, -0.15, 0.1, -0.2)
_PLAIN_PATTERNS = ("dots", "hatch", "rings", "crosses", "dashes", "chevrons", "mesh")
_PLAIN_LINES = ("dashed", "dotted", "dash-dot", "solid", "ties")


def _colour(value: str) -> str:
    if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", value):
        raise ValueError(f'should be a colour such as "#7a9c5b", but is {value[:60]!r}')
    return value.lower() if len(value) == 7 else "#" + "".join(2 * digit for digit in value[1:].lower())


def _key_of(file: str, table: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in artwork(file)[table]:
            raise ValueError(unknown("look" if file == "looks" else table, name, artwork(file)[table]))
        return name

    return AfterValidator(check)


Colour = Annotated[str, AfterValidator(_colour)]


class HexLook(Record):
    """A `shore` gives way to `wet` neighbours; a `channel` is a line to like and `wet` neighbours."""

    like: Annotated[str, _key_of("looks", "hexes")] | None = Field(
        None, description="A built-in look to start from."
    )
    shape: Literal["area", "shore", "channel"] = Field(
        "area",
        description='An "area", a "shore" that is part land and part water, or a "channel" that joins '
        "like neighbours.",
    )
    fill: Colour | None = Field(default=None, description="The colour of the area.")
    outline: Colour | None = Field(default=None, description="The colour of its edge.")
    pattern: Annotated[str, _key_of("glyphs", "pattern")] | None = Field(
        None,
        description="One of dots, hatch, mesh, rings, crosses, dashes, chevrons, bricks, blades, ripples, "
        "stones, humps, tufts, waves, close-waves, crowns, spires, fronds, low-peaks, peaks, "
        "capped-peak, dotted-ring, bastion and dashed-ring.",
    )
    marker: Annotated[str, _key_of("glyphs", "marker")] | None = Field(
        None,
        description="One of disc, two-discs, target, skyline, ringed-star, star-anchor, star, house, "
        "tower, works, anchor, runways, derrick, drop, span and burst.",
    )
    colour: Colour = Field(default="#3a332b", description="The ink of the pattern, marker or line.")
    size: float = Field(
        default=1,
        ge=0.2,
        le=3,
        description="The scale, from 0.2 to 3, of the marker and the place's name, or of a channel's width.",
    )
    wet: bool = Field(
        False, description="It counts as water, so shores give way to it and rivers run into it."
    )
    z: int = Field(
        10, description="A higher number is drawn later. Of a hex's markers, the lowest takes the centre."
    )
    legend: str = Field(default="", description="Its words in the legend.")


class HexsideLook(Record):
    """`course` is `along` the hexside, `winding` along it, `inside` its owner's hex, or `across` it.

    A `wet` line merges with wet hexes, and lies under the grid.
    """

    like: Annotated[str, _key_of("looks", "hexsides")] | None = None
    course: Literal["along", "winding", "inside", "across"] = Field(
        "along",
        description='The line runs "along" the hexside, "winding" along it, "inside" its owner\'s hex, or '
        '"across" it. A winding feature whose hexsides form chains of hexes, and do not meet, '
        "is drawn through those hexes.",
    )
    line: Literal["solid", "dashed", "dotted", "dash-dot", "ties", "crenels", "spikes", "none"] = Field(
        "solid", description="One of solid, dashed, dotted, dash-dot, ties, crenels, spikes and none."
    )
    crossing: Annotated[str, _key_of("glyphs", "crossing")] | None = Field(
        None, description="A sign on the hexside: arrow, brackets, gate or stepping."
    )
    colour: Colour = "#3a332b"
    casing: Colour | None = Field(default=None, description="A colour that borders the line.")
    width: float = Field(
        default=2.5,
        ge=0.2,
        le=20,
        description="The line's width, from 0.2 to 20, where a hex is 60 across and a square 52.",
    )
    wet: bool = False
    z: int = 10
    legend: str = ""


class Looks(Record):
    """A `[looks]` table. An entry changes only the keys that it gives; `ground` is a featureless hex."""

    ground: Colour | None = None
    hexes: dict[str, HexLook] = Field(default_factory=dict)
    hexsides: dict[str, HexsideLook] = Field(default_factory=dict)


Look = TypeVar("Look", HexLook, HexsideLook)


def parse_looks(data: object, report: Report) -> Looks | None:
    """A `[looks]` table, or None with every fault added to `report`."""
    return parse(Looks, data, report)


def ground_colour(overrides: Sequence[Looks]) -> str:
    return next(looks.ground for looks in (*reversed(overrides), _built_in()) if looks.ground)


def resolve(model: type[Look], names: Iterable[str], overrides: Sequence[Looks]) -> dict[str, Look]:
    """A look for each name, lowest first. Later overrides win."""
    table = "hexes" if model is HexLook else "hexsides"
    known: dict[str, Look] = getattr(_built_in(), table)
    found: dict[str, Look] = {}
    used: set[tuple[object, ...]] = set()
    for name in sorted(names, key=lambda name: (name not in known, name)):
        given: dict[str, Any] = {}
        for looks in overrides:
            if name in getattr(looks, table):
                given |= getattr(looks, table)[name].model_dump(exclude_unset=True)
        if given.get("like"):
            look = known[given["like"]].model_copy(update={"legend": ""})
        elif name in known:
            look = known[name]
        elif given.keys() - {"legend", "z"}:
            look = model()
        else:
            options = _inventions(model, name, table, found.values())
            look = next((new for new in options if _appearance(new) not in used), _plain(model, 0))
        look = look.model_copy(update={"legend": look.legend or caption(name)} | given)
        used.add(_appearance(look))
        found[name] = look
    return dict(sorted(found.items(), key=lambda item: item[1].z))


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


@cache
def _built_in() -> Looks:
    return Looks.model_validate({key: artwork("looks")[key] for key in Looks.model_fields})


def _inventions(model: type[Look], name: str, table: str, others: Collection[Look]) -> Iterator[Look]:
    """Looks for an unknown name, best first: shades of the look of a known word in it, then plain ones."""
    seed = zlib.crc32(name.encode("utf-8", "replace"))
    if relative := _relative(name, table):
        look = getattr(_built_in(), table)[relative]
        if len(words_in(name)) == 1:
            yield _shaded(look, 0)
        yield from (_shaded(look, _SHADES[(seed + step) % len(_SHADES)]) for step in range(len(_SHADES)))
    if 0 < len(others) < _HUES * 2:
        tones = [_tone(other) for other in others]
        plain = [_plain(model, seed + step) for step in range(_HUES * 5)]
        yield max(plain, key=lambda look: min(_APART, *(math.dist(_tone(look), tone) for tone in tones)))
    yield from (
        _plain(model, seed + step) for step in range(_HUES * len(_PLAIN_PATTERNS) * len(_PLAIN_LINES))
    )


def _tone(look: Look) -> tuple[int, ...]:
    return channels(getattr(look, "fill", None) or look.colour)[:3]


def _appearance(look: Look) -> tuple[object, ...]:
    return tuple(look.model_dump(exclude={"like", "legend", "z"}).values())


def _relative(name: str, table: str) -> str | None:
    """The built-in look for the longest, then the last, run of words that has one."""
    known = {key: key for key in artwork("looks")[table]}
    known |= {word: key for key, words in artwork("looks")["words"][table].items() for word in words}
    words = words_in(name)[:12]
    for length in (3, 2, 1):
        for start in range(len(words) - length, -1, -1):
            run = "-".join(words[start : start + length])
            if match := known.get(run) or known.get(run.removesuffix("s")):
                return str(match)
    return None


def _shaded(look: Look, change: float) -> Look:
    key = (
        "fill" if isinstance(look, HexLook) and (look.fill or not (look.marker or look.pattern)) else "colour"
    )
    colour = getattr(look, key) or ground_colour(())
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in channels(colour)))
    shade = {key: _from_hls(hue, min(0.96, abs(light + change)), saturation)} if change else {}
    return look.model_copy(update={"legend": "", **shade})


def _plain(model: type[Look], seed: int) -> Look:
    hue = seed % _HUES / _HUES
    if model is HexLook:
        pattern = _PLAIN_PATTERNS[seed % len(_PLAIN_PATTERNS)]
        data = {
            "fill": _from_hls(hue, 0.72 + seed % 5 * 0.03, 0.32),
            "colour": _from_hls(hue, 0.45, 0.3),
            "pattern": pattern,
        }
    else:
        data = {"colour": _from_hls(hue, 0.36, 0.55), "line": _PLAIN_LINES[seed % len(_PLAIN_LINES)]}
    return model.model_validate(data)


def _from_hls(hue: float, light: float, saturation: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, light, saturation)).hex()
