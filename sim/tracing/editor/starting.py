"""Opening a session. The same command again goes on with the same map."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sim.board import Board
from sim.core.errors import InputError
from sim.core.report import Report
from sim.formats.bundled import bundled_names, locate
from sim.formats.images import Scan, read_scan
from sim.formats.mapfile import read_map
from sim.formats.rulesetfile import read_rules
from sim.formats.toml import read_toml
from sim.tracing.editor.edits import Context
from sim.tracing.editor.files import Files, fresh_work
from sim.tracing.editor.framing import plain_grid
from sim.tracing.editor.session import Session
from sim.tracing.editor.work import Work
from sim.tracing.filling import check_traceable
from sim.tracing.opening import board_from_picture, placed_board

_NO_GRID = "No grid was found in the picture. Choose the kind of grid, and drag a few centres into place."


class Start:
    """`part` names a module's board."""

    def __init__(self, source: Path, out: Path, rules: str | None = None, part: str | None = None) -> None:
        self._source, self._files = source, Files(out)
        self._origin = source.name + (f": {part}" if part else "")
        self._rulesets = {name: read_rules(name) for name in bundled_names("ruleset")}
        self._rules = (
            rules if rules is None or rules in self._rulesets else str(locate("ruleset", rules).absolute())
        )
        if self._rules:
            self._rulesets[self._rules] = read_rules(self._rules)

    def from_picture(self) -> Session:
        scan = read_scan(self._source)
        if self._files.path.exists():
            with suppress(InputError):
                image = read_map(self._files.path).image
                if image and image.path and image.path.resolve() == self._source.resolve():
                    return self._session(self._files.load(), scan)
            raise self._taken()
        if min(scan.size) < 50:
            raise InputError.of("the picture is too small to hold a map", self._source)
        found = board_from_picture(self._source, scan)
        board = found or placed_board(plain_grid("flat", scan.size), self._source)
        return self._begun(fresh_work(board, labelled=False), scan, "" if found else _NO_GRID)

    def from_map(self) -> Session:
        if read_toml(self._source)[0].keys() & {"rules", "sides", "units"}:
            raise InputError.of(
                "this is not a map; to edit a scenario's map, give the map's own file", self._source
            )
        if self._source.resolve() == self._files.path.resolve():
            return self._session(self._files.load())
        return self.from_board(lambda: read_map(self._source))

    def from_board(self, make: Callable[[], Board]) -> Session:
        if not self._files.path.exists():
            check_traceable(board := make(), self._source)
            return self._begun(fresh_work(board))
        if self._files.notes.source != self._origin:
            raise self._taken()
        return self._session(self._files.load())

    def _taken(self) -> InputError:
        advice = "trace that file itself to edit it, or give another name with --out"
        return InputError.of(
            f"this file exists, and was not made from {self._origin}; {advice}", self._files.path
        )

    def _begun(self, work: Work, scan: Scan | None = None, notice: str = "") -> Session:
        session = self._session(work, scan, notice)
        self._files.note(source=self._origin)
        self._files.save(session.work)
        return session

    def _session(self, work: Work, scan: Scan | None = None, notice: str = "") -> Session:
        work, image = replace(work, rules=self._rules or work.rules), work.board.image
        if work.rules and work.rules not in self._rulesets:
            try:
                self._rulesets[work.rules] = read_rules(work.rules)
            except InputError as error:
                Report().warn(f"the map's ruleset is left out: {error.problems[0]}")
        if scan is None and image and image.path:
            try:
                scan = read_scan(image.path)
            except InputError as error:
                notice = f"The map is shown without its picture: {error.problems[0]}"
        return Session(self._files, work, Context(scan, self._rulesets), notice)
