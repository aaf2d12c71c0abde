"""Keeping a game's log on disk as it is played, a line at a time."""

import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.formats.log import decision_line, log_lines
from sim.game.game import Game, last_decision

_SUFFIX = ".jsonl"


class Save:
    """A killed process leaves every whole line, and a log needs no ending to be resumed.

    A file that something else has changed is left alone, and the game goes on under a new name.
    """

    def __init__(self, path: Path, players: Mapping[str, str]) -> None:
        self.path = path
        self._players = players
        self._left_as = _fingerprint(path)
        self._ends: dict[int, int] = {}  # the file's length after so many decisions, if this process wrote it

    @classmethod
    def begin(
        cls, game: Game, players: Mapping[str, str], wanted: Path | None, resumed: Path | None
    ) -> "Save":
        """In the file `wanted`, else the one `resumed`, else one named after the scenario."""
        if resumed and (wanted is None or (wanted.exists() and wanted.samefile(resumed))):
            return cls(resumed, players)
        if wanted and not _claim(wanted):
            cause = (
                "this file exists; to go on with it, give it in place of the scenario, or choose another name"
            )
            raise InputError.of(cause, wanted)
        stem = "-".join(re.findall(r"[^\W_]+", game.name.lower()))[:40] or "game"
        save = cls(wanted or _claim_like(Path(stem + _SUFFIX)), players)
        save.keep(game)
        return save

    def keep(self, game: Game) -> None:
        """Call after each decision and each undoing. If it fails, the next call writes the whole game."""
        ends, self._ends = self._ends, {}
        if _fingerprint(self.path) != self._left_as:
            self.path, ends = _claim_like(self.path), {}
        try:
            if game.decisions in ends:
                os.truncate(self.path, ends[game.decisions])
                ends.pop(game.decisions + 1, None)
            elif game.decisions - 1 in ends and not game.over:
                with self.path.open("ab") as file:
                    file.write(decision_line(last_decision(game), game.seed).encode())
            else:
                self._rewrite(game)
                ends = {}
            if not game.decisions or last_decision(game).seed == game.seed:  # else the next line must say so
                ends[game.decisions] = self.path.stat().st_size
            self._ends = ends
        except OSError as error:
            raise InputError.of(f"cannot write the file: {error.strerror}", self.path) from None
        finally:
            self._left_as = _fingerprint(self.path)

    def _rewrite(self, game: Game) -> None:
        *lines, result = log_lines(game, self._players)
        write_atomically(self.path, "".join(lines) + result * game.over)


def _fingerprint(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _claim(path: Path) -> bool:
    """Create a file, unless it exists."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    except OSError as error:
        raise InputError.of(f"cannot write the file: {error.strerror}", path) from None
    return True


def _claim_like(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(filter(_claim, names))
