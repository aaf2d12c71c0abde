"""The names that a tileset's author gave its tiles."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import PureWindowsPath

from sim.formats.foreign.tiled.document import Tile

_NAMING_PROPERTIES = ("name", "type", "terrain")


def stem(file: str) -> str:
    return PureWindowsPath(file).stem


def tile_names(tiles: Mapping[int, Tile], folders: Mapping[int, str]) -> dict[int, str]:
    """By gid, for the tiles that have one. `folders` are those that their pictures' paths start from."""
    # Pictures of one name in different folders, and different parts of one picture, are different things.
    pictures = {
        (stem(tile.image), os.path.normpath(f"{folders[gid]}/{tile.image}"), tile.x, tile.y)
        for gid, tile in tiles.items()
    }
    uses = Counter(picture[0] for picture in pictures)
    own = _telling_names(tiles)
    names = {
        gid: own[gid] or (_usable(stem(tile.image)) if uses[stem(tile.image)] == 1 else "")
        for gid, tile in tiles.items()
    }
    return {gid: name for gid, name in names.items() if name}


def _telling_names(tiles: Mapping[int, Tile]) -> dict[int, str]:
    """The class, else a naming property. A name that tiles share yields to a later one in which they
    differ: the class `Terrain` is only their kind of record, if each has its `name`."""
    names = {gid: _usable(tile.type) for gid, tile in tiles.items()}
    for key in _NAMING_PROPERTIES:
        given = {gid: _usable(_properties(tile).get(key)) for gid, tile in tiles.items()}
        variety = Counter(name for name, _ in {(names[gid], given[gid]) for gid in tiles if given[gid]})
        sharers = Counter(value for _, value in {(names[gid], given[gid]) for gid in tiles})
        for gid, name in names.items():
            if given[gid] and (not name or variety[name] > 1):
                is_ambiguous = name and sharers[given[gid]] > 1
                names[gid] = f"{name}-{given[gid]}" if is_ambiguous else given[gid]
    return names


def doubtful_mergers(
    tiles: Mapping[int, Tile], names: Mapping[int, str], used: Collection[int]
) -> Iterator[str]:
    """A warning for each name under which tiles are merged that seem to be more than variants."""
    groups: defaultdict[str, list[Tile]] = defaultdict(list)
    for gid in sorted(used):
        if gid in names:
            groups[names[gid]].append(tiles[gid])
    for name, group in groups.items():
        if difference := _difference(name, group, is_whole_map=len(group) == len(used)):
            yield (
                f"{len(group)} tiles all become {name!r}, though {difference}; "
                "to keep them apart, give each a class or a name property of its own"
            )


def _difference(name: str, group: list[Tile], is_whole_map: bool) -> str:
    tables = [_properties(tile) for tile in group]
    for key, count in sorted(Counter(key for table in tables for key in table).items()):
        if count < len(group) or any(table[key] != tables[0][key] for table in tables):
            return f"their property {key!r} differs"
    subjects = {re.sub(r"[\W\d_]+", "", stem(tile.image)).casefold() for tile in group}
    if len(subjects) > 1 and not all(name.casefold() in subject for subject in subjects):
        return "their pictures differ"
    return "the map has no other terrain" if is_whole_map and len(group) > 1 else ""


def _properties(tile: Tile) -> dict[str, object]:
    listed = tile.properties
    pairs = listed.items() if isinstance(listed, dict) else ((entry.name, entry.value) for entry in listed)
    return {key.casefold(): value for key, value in pairs}


def _usable(name: object) -> str:
    return name.strip() if isinstance(name, str) and name.isprintable() else ""
