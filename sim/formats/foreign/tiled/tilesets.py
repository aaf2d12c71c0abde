"""What each tile of a map's tilesets stands for."""

import os
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.formats.foreign.source import warn
from sim.formats.foreign.tiled.document import Tile, Tileset, read_document
from sim.formats.foreign.tiled.naming import doubtful_mergers, stem, tile_names
from sim.formats.foreign.tiled.tmx import MAX_PARTS
from sim.formats.limits import check_count
from sim.formats.text import read_text

Role = Literal["foreign", "blank", "terrain", "hexside", "two-sided", "region", "number"]
OUR_PROPERTY = "hexsim"

_OUR_ROLES: tuple[Role, ...] = ("blank", "terrain", "hexside", "two-sided", "region", "number")
_MOST_TILESETS = 1000
_REMOTE = re.compile(r"[A-Za-z][\w+.-]+:|[/\\]{2}|:/")


@dataclass(frozen=True)
class Meaning:
    """`detail` is a hexside's direction or a number's value. Any tile that we did not export is foreign."""

    role: Role
    name: str = ""
    detail: int = 0

    def as_tile(self, compass: tuple[str, ...]) -> dict[str, Any]:
        """The class and properties from which `Tilesets` reads this meaning back."""
        properties: dict[str, str] = {OUR_PROPERTY: self.role}
        if self.role in ("hexside", "two-sided"):
            properties["direction"] = compass[self.detail]
        if self.role == "number":
            properties["value"] = str(self.detail)
        listed = [{"name": name, "type": "string", "value": value} for name, value in properties.items()]
        return {"type": self.name, "properties": listed}


class Tilesets:
    """`declared` holds the tiles that have a name of their own, by gid."""

    def __init__(self, stated: list[Tileset], compass: tuple[str, ...], path: Path) -> None:
        check_count(len(stated), _MOST_TILESETS, "tilesets", path)
        self._compass = compass
        self._path = path
        stated = sorted(stated, key=lambda tileset: tileset.firstgid)
        self._firsts = [tileset.firstgid for tileset in stated]
        loaded = {source: _load(source, path) for source in dict.fromkeys(t.source for t in stated) if source}
        tilesets = [loaded.get(tileset.source, tileset) for tileset in stated]
        check_count(sum(len(tileset.tiles) for tileset in tilesets), MAX_PARTS, "tiles in the tilesets", path)
        self._sizes = [tileset.columns and tileset.tilecount for tileset in tilesets]
        self._names = _distinct_names(tilesets)
        tiles = {
            first + number: tile
            for first, tileset in zip(self._firsts, tilesets, strict=True)
            for number, tile in _by_id(tileset).items()
        }
        folders = {
            first + number: PureWindowsPath(entry.source).parent.as_posix()
            for first, entry, tileset in zip(self._firsts, stated, tilesets, strict=True)
            for number in _by_id(tileset)
        }
        ours = {gid: role for gid in tiles if (role := tiles[gid].property(OUR_PROPERTY)) is not None}
        self._foreign = {gid: tile for gid, tile in tiles.items() if gid not in ours}
        self._tile_names = tile_names(self._foreign, folders)
        self.declared = {
            gid: self._our_meaning(tiles[gid], ours[gid])
            if gid in ours
            else Meaning("foreign", self._tile_names[gid])
            for gid in sorted({*ours, *self._tile_names})
        }

    def warn_of_mergers(self, used: Collection[int]) -> None:
        for cause in doubtful_mergers(self._foreign, self._tile_names, used):
            warn(cause, self._path)

    def meaning(self, gid: int) -> Meaning:
        if gid in self.declared:
            return self.declared[gid]
        index = bisect_right(self._firsts, gid) - 1
        if index < 0:
            return Meaning("foreign", f"tile-{gid}")
        return Meaning("foreign", f"{self._names[index]}-{gid - self._firsts[index]}")

    def lacks(self, gid: int) -> bool:
        """Whether the gid is surely in no tileset, as when one has shrunk since the map was painted."""
        index = bisect_right(self._firsts, gid) - 1
        return index < 0 or (gid not in self.declared and 0 < self._sizes[index] <= gid - self._firsts[index])

    def _our_meaning(self, tile: Tile, role: Any) -> Meaning:
        def refusal(cause: str) -> InputError:
            return InputError.of(cause, self._path, f"tile {tile.id}")

        if role not in _OUR_ROLES:
            raise refusal(unknown(f"value of the property {OUR_PROPERTY}", role, _OUR_ROLES))
        if role != "blank" and not tile.type.strip():
            raise refusal(f"a {role} tile needs its name as its class")
        if role in ("hexside", "two-sided"):
            if (direction := tile.property("direction")) not in self._compass:
                raise refusal(unknown("direction", direction, self._compass))
            return Meaning(role, tile.type, self._compass.index(direction))
        if role == "number":
            if not re.fullmatch(r"-?[0-9]{1,10}", value := str(tile.property("value"))):
                raise refusal(f"the property value should be a whole number, but is {value[:20]!r}")
            return Meaning(role, tile.type, int(value))
        return Meaning(role, tile.type)


def _load(source: str, map_path: Path) -> Tileset:
    """An external tileset. Without it the tiles can still be told apart, by number."""
    path = map_path.parent / source.replace("\\", "/")
    if _REMOTE.match(source):
        trouble = "is not a local file, and is not fetched"
    elif not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        trouble = "is missing"
    else:
        tileset = read_document(Tileset, read_text(path), path)
        return tileset.model_copy(update={"name": tileset.name or stem(source)})
    warn(f"the tileset {source!r} {trouble}; its tiles are named by number", map_path)
    return Tileset(name=stem(source))


def _by_id(tileset: Tileset) -> dict[int, Tile]:
    return tileset.tiles if isinstance(tileset.tiles, dict) else {tile.id: tile for tile in tileset.tiles}


def _distinct_names(tilesets: list[Tileset]) -> list[str]:
    names = [tileset.name.strip() if tileset.name.isprintable() else "" for tileset in tilesets]
    names = [name or "tileset" for name in names]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name}({number})" for number, name in enumerate(names, 1)]
