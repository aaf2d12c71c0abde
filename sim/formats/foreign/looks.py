"""How to draw the terrain of a map that keeps another tool's codes."""

import tomllib
from collections import Counter
from collections.abc import Collection, Iterable
from importlib.resources import files
from typing import Any

from sim.formats.sheets.cells import folded

_INKS = ("#b5452f", "#2f62a8", "#7d3f98", "#1f7a6d", "#b8780a", "#c2458c", "#22211f")
_PATTERNS = ("dashes", "rings", "crosses", "chevrons", "hatch")
_BARE = ("clear", "water", "shallow-water")


def source_looks(tool: str, codes: Iterable[str]) -> dict[str, Any]:
    """A `[looks]` table. Each code takes the look of its longest beginning that has one."""
    known = tomllib.loads(files(__package__).joinpath("looks.toml").read_text("utf-8"))[tool]
    hexes = {}
    uses: Counter[str] = Counter()
    for code in codes:
        beginnings = (code[:length] for length in range(len(code), 0, -1))
        if look := next((known[beginning] for beginning in beginnings if beginning in known), None):
            appearance = str(look | {"legend": "", "z": 0})
            hexes[code] = _variant(look, uses[appearance]) | {"legend": f"{look['legend']} ({code})"}
            uses[appearance] += 1
    return {"hexes": hexes} if hexes else {}


def _variant(look: dict[str, Any], number: int) -> dict[str, Any]:
    """Codes that share a look differ in its ink, and in a pattern where it has none or the inks run out."""
    if not number:
        return look
    is_bare = look["like"] in _BARE and not look.keys() & {"pattern", "marker"}
    pattern = {"pattern": _PATTERNS[(number - 1) % len(_PATTERNS)]} if is_bare or number > len(_INKS) else {}
    return look | pattern | {"colour": _INKS[(number - 1) % len(_INKS)]}


def exact_captions(names: Collection[str]) -> dict[str, Any]:
    """A `[looks]` table for names that a picture would caption alike: `Dry_grass`, `dry-grass`."""
    uses = Counter(map(folded, names))
    hexes = {name: {"legend": name} for name in names if uses[folded(name)] > 1}
    return {"hexes": hexes} if hexes else {}
