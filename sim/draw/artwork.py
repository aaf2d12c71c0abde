"""The data files beside this module."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def artwork(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def glyph(kind: str, name: str) -> str:
    """A `pattern`, `marker` or `crossing`, centred on the origin and drawn in the current `color`."""
    return f'<g fill="none" stroke="currentColor" stroke-linecap="round">{artwork("glyphs")[kind][name]}</g>'
