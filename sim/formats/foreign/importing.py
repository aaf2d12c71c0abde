"""Telling another tool's map by its content, and turning it into a board."""

import os
from dataclasses import dataclass
from pathlib import Path

from sim.board import Board
from sim.core.errors import InputError
from sim.formats.foreign import movingai, wesnoth
from sim.formats.foreign.legend import apply_legend, draft_legend, keep_names
from sim.formats.foreign.source import Source
from sim.formats.foreign.tiled.reading import read_tiled
from sim.formats.images import SUFFIXES
from sim.formats.text import read_text


@dataclass(frozen=True)
class Imported:
    """`legend_text` is a legend to edit; None if one was given or the map needs none."""

    board: Board
    legend_text: str | None


def import_map(path: str | os.PathLike[str], legend: str | os.PathLike[str] | None = None) -> Imported:
    source = _read_source(Path(path))
    if legend is not None:
        return Imported(apply_legend(source, Path(legend)), None)
    return Imported(keep_names(source), draft_legend(source))


def _read_source(path: Path) -> Source:
    if path.suffix.lower() in (*SUFFIXES.values(), ".jpeg"):
        raise InputError.of(
            "this is a picture, so it is traced, not imported; run `hexsim map trace` on it", path
        )
    text = read_text(path)
    opening = text.lstrip()[:1000]
    if opening.startswith(("<", "{")):
        return read_tiled(text, path)
    if movingai.recognises(opening):
        return movingai.read_source(text, path)
    if wesnoth.recognises(opening):
        return wesnoth.read_source(text, path)
    found = f"it begins {opening[:30]!r}" if opening else "it is empty"
    raise InputError.of(f"this is not a Tiled (TMX or JSON), Wesnoth or Moving AI map; {found}", path)
