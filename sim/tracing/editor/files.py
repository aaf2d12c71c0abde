"""The map file, and beside it notes on what in the map is only suggested.

The map is always complete and can be edited by hand; what then differs from the notes counts as confirmed.
The notes are written first and describe the map both before and after, so a kill in between does no harm.
"""

from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, ValidationError

from sim.board import Board
from sim.board.board import Layer
from sim.board.image import scaling
from sim.core.atomic import write_atomically
from sim.core.report import Report
from sim.formats.mapfile import map_text, read_map
from sim.formats.text import read_bytes
from sim.tracing.editor.work import Frozen, Setup, Work
from sim.tracing.filling import CLEAR, check_traceable
from sim.tracing.suggesting import Suggestions, own_looks

_PLAIN_PITCH = 60
_Marks = dict[str, list[int]]
"""Each layer's marked places, as indices into its flattened array."""


class _Version(Frozen):
    """`unconfirmed` hexes have their `terrain` by suggestion, or have none. `order` lists the brushes."""

    digest: str
    grid: str
    order: list[str] = Field(default_factory=list)
    unconfirmed: list[int]
    terrain: _Marks
    hexsides: _Marks
    refused: _Marks
    settled: list[str]
    labelled: bool
    lists_clear: bool
    rules: str
    setup: Setup


class _Notes(Frozen):
    """`source` is what the map was started from, and `scenario` the digest of the last one saved."""

    format: Literal[1] = 1
    source: str = ""
    scenario: str = ""
    versions: list[_Version] = Field(default_factory=list)


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def fresh_work(board: Board, labelled: bool = True) -> Work:
    """A map with terrain, and no clear hexes listed as examples, is taken to be finished."""
    own_looks(board)  # refuses faulty ones now, not at the first change
    terrain, listed = dict(board.terrain), CLEAR in board.terrain
    if terrain and not listed:
        terrain[CLEAR] = board.present & ~np.any(list(terrain.values()), axis=0)
    matrix = board.image.matrix if board.image else scaling(_PLAIN_PITCH)
    settled = frozenset(() if listed else board.hexsides)
    return Work(
        replace(board, terrain=terrain), matrix, settled=settled, labelled=labelled, lists_clear=listed
    )


class Files:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._notes_path = path.with_suffix(".tracing.json")
        self._seen = self._on_disk()
        self.notes = self._read_notes() if self._seen else _Notes()

    @property
    def changed_elsewhere(self) -> bool:
        return self._on_disk() not in (self._seen, None)

    def load(self) -> Work:
        seen, board = self._on_disk(), read_map(self.path)
        check_traceable(board, self.path)
        work, versions = fresh_work(board), self.notes.versions
        self._seen = seen
        version = next((each for each in versions if each.digest == seen), versions[0] if versions else None)
        if version is None:
            return work
        if version.grid != repr(board.grid):
            Report(str(self.path)).warn("the grid was changed by hand, so its counters must be placed again")
            return replace(work, rules=version.rules, setup=version.setup.model_copy(update={"pieces": ()}))
        return _resumed(work, board, version, edited=version.digest != seen)

    def save(self, work: Work) -> None:
        text = map_text(work.map, self.path.parent).encode()
        before = [version for version in self.notes.versions if version.digest == self._seen][:1]
        if self._seen and not before:
            self._keep_original()
        self.note(versions=[_version(work, digest(text)), *before])
        write_atomically(self.path, text)
        self._seen = digest(text)

    def note(self, **changes: object) -> None:
        notes = self.notes.model_copy(update=changes)
        write_atomically(self._notes_path, notes.model_dump_json())
        self.notes = notes

    def _keep_original(self) -> None:
        """A file that someone wrote may have comments and a layout that saving would lose."""
        if (
            self._on_disk()
            and (old := read_bytes(self.path)) != map_text(read_map(self.path), self.path.parent).encode()
        ):
            names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
            write_atomically(
                next(name for name in names if not name.exists() or read_bytes(name) == old), old
            )

    def _on_disk(self) -> str | None:
        return digest(read_bytes(self.path)) if self.path.exists() else None

    def _read_notes(self) -> _Notes:
        if not self._notes_path.exists():
            return _Notes()
        try:
            return _Notes.model_validate_json(read_bytes(self._notes_path))
        except ValidationError:
            Report(str(self._notes_path)).warn(
                "these notes are damaged, so all of the map counts as confirmed"
            )
            return _Notes()


def _version(work: Work, digest: str) -> _Version:
    def marks(layers: Mapping[str, Layer]) -> _Marks:
        return {name: np.flatnonzero(layer).tolist() for name, layer in layers.items()}

    return _Version(
        digest=digest,
        grid=repr(work.board.grid),
        order=[*work.board.terrain, *work.board.hexsides],
        unconfirmed=np.flatnonzero(~work.confirmed).tolist(),
        terrain=marks(work.offered.terrain),
        hexsides=marks(work.offered.hexsides),
        refused=marks(work.refused),
        settled=sorted(work.settled),
        labelled=work.labelled,
        lists_clear=work.lists_clear,
        rules=work.rules,
        setup=work.setup,
    )


def _resumed(work: Work, board: Board, version: _Version, edited: bool) -> Work:
    def layer(marked: list[int], within: Layer) -> Layer:
        return np.asarray(np.isin(np.arange(within.size), marked).reshape(within.shape) & within)

    def in_order(layers: Mapping[str, Layer]) -> dict[str, Layer]:
        return {name: layers[name] for name in (*version.order, *layers) if name in layers}

    present, sides = board.present, board.has_neighbour
    guessed = {name: layer(marked, present) for name, marked in version.terrain.items()}
    open = layer(version.unconfirmed, present)
    for name in (board.terrain.keys() | guessed.keys()) - (set() if version.lists_clear else {CLEAR}):
        open &= board.terrain.get(name, False) == guessed.get(name, False)
    if not version.lists_clear:
        open &= ~board.terrain.get(CLEAR, present & False)
    bare = present & ~np.any([open, *board.terrain.values()], axis=0)
    terrain = {name: hexes & ~open for name, hexes in board.terrain.items()}
    terrain[CLEAR] = bare | terrain.get(CLEAR, False)

    offered = {name: layer(marked, sides) for name, marked in version.hexsides.items()}
    refused = {name: layer(marked, sides) for name, marked in version.refused.items()}
    hexsides = dict(board.hexsides)
    for name in offered.keys() & hexsides.keys():
        refused[name] = (offered[name] & ~hexsides[name]) | refused.get(name, False)
        hexsides[name] = hexsides[name] & ~offered[name]
    pieces = tuple(p for p in version.setup.pieces if board.grid.contains(*p.at) and present[p.at])
    return Work(
        replace(board, terrain=in_order(terrain), hexsides=in_order(hexsides)),
        work.matrix,
        Suggestions(guessed, offered),
        refused,
        frozenset(version.settled),
        labelled=version.labelled or edited,
        lists_clear=version.lists_clear,
        rules=version.rules,
        setup=version.setup.model_copy(update={"pieces": pieces}),
    )
