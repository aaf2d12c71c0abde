"""What the planner keeps from earlier positions and games is what it would work out now."""

import numpy as np
import pytest

import sim
from sim.core.shelf import Shelf
from sim.engine import Position
from tests.agents.playing import play
from tests.game.playing import skirmish
from tests.kit.inventions import invented
from tests.kit.worlds import SALT_ROAD
from tests.thorough import how_many


def alike(kept, fresh):
    if kept is fresh or isinstance(kept, Position):
        return True
    if isinstance(kept, np.ndarray | np.void):
        fields = kept.dtype.names  # the bytes between a record's fields mean nothing
        return all(alike(kept[f], fresh[f]) for f in fields) if fields else np.array_equal(kept, fresh)
    if isinstance(kept, tuple | list):
        return len(kept) == len(fresh) and all(map(alike, kept, fresh))
    if isinstance(kept, dict):
        return kept.keys() == fresh.keys() and all(alike(kept[key], fresh[key]) for key in kept)
    if type(kept).__eq__ is object.__eq__ and hasattr(fresh, "__dict__"):
        return all(alike(getattr(kept, name), value) for name, value in vars(fresh).items())
    return kept == fresh


class Auditor:
    """Works each of the planner's kept answers out again whenever it is used."""

    def __init__(self, monkeypatch):
        self.checked, self.stale, self._is_busy = 0, set(), False
        cached, answer = Position.cached, Shelf.answer

        def audited_cached(state, on, key, *recipe):
            self._check(state.known(on, key), *recipe)
            return cached(state, on, key, *recipe)

        def audited_answer(shelf, key, *recipe):
            self._check(shelf.get(key), *recipe)
            return answer(shelf, key, *recipe)

        monkeypatch.setattr(Position, "cached", audited_cached)
        monkeypatch.setattr(Shelf, "answer", audited_answer)

    def _check(self, kept, build, *arguments):
        is_planners = (build.__module__ or "").startswith("sim.agents")
        if kept is None or self._is_busy or not is_planners:
            return
        self._is_busy = True
        try:
            self.checked += 1
            if not alike(kept, build(*arguments)):
                self.stale.add(build.__qualname__)
        finally:
            self._is_busy = False


@pytest.mark.parametrize(
    "name", ["river-crossing", "new-guinea-1942", "empire-duel", SALT_ROAD / "raid.toml"]
)
def test_in_one_game_after_another(monkeypatch, name):
    auditor = Auditor(monkeypatch)
    for seed in range(how_many(2, 10)):
        play(sim.load(name, seed))
    assert auditor.checked
    assert not auditor.stale


@pytest.mark.parametrize("make", [skirmish, invented])
def test_in_generated_games(monkeypatch, make):
    auditor = Auditor(monkeypatch)
    for seed in range(how_many(4, 100)):
        play(make(seed))
    assert auditor.checked
    assert not auditor.stale
