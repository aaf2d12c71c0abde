"""How to draw the terrain of a map that keeps another tool's codes."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any


def source_looks(tool: str, codes: Iterable[str]) -> dict[str, Any]:
    """A `[looks]` table. Each code takes the look of its longest beginning that has one."""
    known = tomllib.loads(files(__package__).joinpath("looks.toml").read_text("utf-8"))[tool]
    hexes = {}
    for code in codes:
        beginnings = (code[:length] for length in range(len(code), 0, -1))
        if look := next((known[beginning] for beginning in beginnings if beginning in known), None):
            hexes[code] = look | {"legend": f"{look['legend']} ({code})"}
    return {"hexes": hexes} if hexes else {}
