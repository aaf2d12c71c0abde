"""One map's tracing: the work as it stands, its history, and the suggestions that follow it."""

import secrets
import threading
import warnings
from collections import deque
from dataclasses import replace
from itertools import count
from pathlib import Path

from sim.core.atomic import write_atomically
from sim.core.errors import InputError, InputWarning
from sim.formats.scenariofile import load
from sim.formats.text import read_bytes
from sim.formats.toml import toml_text
from sim.rules.rules import Rules
from sim.tracing.editor.edits import Context, Edit
from sim.tracing.editor.files import Files, digest
from sim.tracing.editor.scenario import scenario_document, unknown_features
from sim.tracing.editor.work import Work
from sim.tracing.filling import CLEAR
from sim.tracing.suggesting import Suggester, Suggestions

_UNDOS = 200


class Overtaken(Exception):
    """The page showed an older state of the map."""


class Session:
    """Hold `lock` for everything but `suggest`. A change that cannot be saved is not made."""

    def __init__(self, files: Files, work: Work, context: Context, notice: str = "") -> None:
        self.files, self.work, self.context, self.notice = files, work, context, notice
        self.lock = threading.Lock()
        self.past: deque[Work] = deque(maxlen=_UNDOS)
        self.future: list[Work] = []
        self.revision = secrets.token_hex(8)
        self._learning = threading.Lock()
        self._suggester: tuple[object, Suggester] | None = None
        self._learnt_from: object = None

    @property
    def rules(self) -> Rules | None:
        return self.context.rulesets.get(self.work.rules)

    @property
    def wants_suggestions(self) -> bool:
        return self.context.scan is not None and self._learnt_from != _lessons(self.work)

    def check_current(self, revision: str) -> None:
        if self.files.changed_elsewhere:
            work = self.files.load()
            self.past.append(self.work)
            self._become(work)
            raise Overtaken(f"{self.files.path.name} was changed by another program, and has been read again")
        if revision != self.revision:
            raise Overtaken("the map was changed in another tab")

    def edit(self, edit: Edit) -> None:
        work = edit.applied(self.work, self.context)
        self.files.save(work)
        self.past.append(self.work)
        self.future.clear()
        self._become(work)

    def undo(self, forward: bool = False) -> None:
        source, other = (self.future, self.past) if forward else (self.past, self.future)
        if source:
            self.files.save(source[-1])
            other.append(self.work)
            self._become(source.pop())
            self._learnt_from = None

    def suggest(self) -> None:
        """Takes `lock` only at the end, so that painting goes on meanwhile."""
        with self._learning:
            if not self.wants_suggestions:
                return
            work = self.work
            found = self._suggestions(work)
            with self.lock:
                if _geometry(self.work) == _geometry(work) and not self.files.changed_elsewhere:
                    now = replace(self.work, suggestions=found)
                    if any(each.terrain or each.hexsides for each in (found, self.work.suggestions)):
                        self.files.save(now)
                    self.work = now
                self._learnt_from = _lessons(work)

    def save_scenario(self) -> tuple[Path, list[str]]:
        """The file, and remarks on it. One that someone else wrote or changed is never replaced."""
        if (rules := self.rules) is None:
            raise InputError.of("choose a ruleset first")
        path = self.files.path
        self.files.save(self.work)
        document = scenario_document(self.work, rules, path)
        names = (path.with_name(f"{path.stem}-scenario{f'-{n}' * (n > 1)}.toml") for n in count(1))
        file = next(
            name
            for name in names
            if not name.exists() or digest(read_bytes(name)) == self.files.notes.scenario
        )
        text, trial = toml_text(document), path.with_name(f".{secrets.token_hex(8)}.toml")
        write_atomically(trial, text)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", InputWarning)
                load(trial)
        except InputError as error:
            raise InputError(replace(p, file="", line=None) for p in error.problems) from None
        finally:
            trial.unlink()
        write_atomically(file, text)
        self.files.note(scenario=digest(text.encode()))
        remarks = [each.message.problem.cause for each in caught if isinstance(each.message, InputWarning)]
        if unknown := [name for names in unknown_features(self.work, rules).values() for name in names]:
            remarks.append(
                f"the ruleset does not know {', '.join(unknown)}, so the scenario gives that no effect"
            )
        return file, remarks

    def _become(self, work: Work) -> None:
        self.work, self.revision, self.notice = work, secrets.token_hex(8), ""

    def _suggestions(self, work: Work) -> Suggestions:
        board = work.board
        terrain = {name: layer for name, layer in board.terrain.items() if layer.any()}
        terrain = terrain if len(terrain) > 1 and not work.confirmed.all() else {}
        if not terrain and not any(
            layer.any() and name not in work.settled for name, layer in board.hexsides.items()
        ):
            return Suggestions()
        if self._suggester is None or self._suggester[0] != _geometry(work):
            self._suggester = _geometry(work), Suggester(self.context.picture, work.map)
        return self._suggester[1].suggest(replace(board, terrain=terrain), CLEAR, work.refused, work.settled)


def _geometry(work: Work) -> object:
    return work.board.grid, work.matrix.tobytes(), work.board.present.tobytes()


def _lessons(work: Work) -> object:
    """All that suggestions depend on."""
    groups = work.board.terrain, work.board.hexsides, work.refused
    return (
        _geometry(work),
        work.settled,
        [{name: layer.tobytes() for name, layer in group.items()} for group in groups],
    )
