"""The suite's own agents: the enemy, a yardstick, and the answers."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from sim.core.errors import InputError
from sim.engine import RULES
from sim.game.actions import DECLINE, END_PHASE, Action, Attack, Move, SpecialMove
from sim.game.game import View
from sim.game.questions import position_of
from sim.scenario.scenario import Scenario
from sim.study.suite2.catalog import VERSION, Key, task_of
from sim.study.suite2.field import Field, union
from sim.study.suite2.scripts import Skirmish
from sim.study.suite2.task import MOVER, Counter, unit_id

ENEMY_AGENT = "sim.study.suite2:Enemy"


def best_of(scenario: Scenario) -> int | None:
    """The points that score 100%, if the scenario is a task of this version."""
    about = scenario.source.get("meta", {}).get("suite")
    best = about.get("best") if isinstance(about, dict) and about.get("version") == VERSION else None
    return best if isinstance(best, int) and best > 0 else None


def _scenario(view: View) -> Scenario:
    scenario = position_of(view).scenario
    if best_of(scenario) is None:
        raise InputError.of(f"{view.name!r} is not a task of version {VERSION} of the suite")
    return scenario


def _has_moved(view: View, unit: str) -> bool:
    state = position_of(view)
    return bool(state.has_moved[state.index[unit]])


class Enemy:
    """Plays the second side by its scripts."""

    def act(self, view: View) -> Action:
        state = position_of(view)
        if state.task:
            return DECLINE
        own = [unit for unit in view.units.values() if unit.side == view.side]
        if not any(unit.move for unit in own):
            return END_PHASE
        field = state.cached(RULES, "suite's field", _field, _scenario(view))
        movers = [field.named(unit.at) for unit in view.units.values() if unit.side != view.side]
        counters = [Counter(unit.type, field.named(unit.at)) for unit in own]
        held = union(field.named(hex) for hex in view.objectives if view.control[view.board.index(hex)] == 0)
        position = Skirmish(field, "", movers, counters, [unit.at for unit in counters], held)
        if view.phase == "combat":
            for unit, here in zip(own, position.enemies, strict=True):
                if not state.has_fought[state.index[unit.id]] and (prey := position.prey(here)):
                    return Attack([unit.id], field.label(prey))
            return END_PHASE
        moved = [number for number, unit in enumerate(own) if _has_moved(view, unit.id)]
        for number in range(max(moved, default=-1) + 1, len(own)):  # any before it have chosen to stay
            if (to := position.enemy_move(number)) != position.enemies[number]:
                return Move(own[number].id, field.label(to))
        return END_PHASE


def _field(scenario: Scenario) -> Field:
    field = Field(*scenario.board.grid.shape[::-1])
    for name, layer in scenario.board.terrain.items():
        field.terrain[name] = union(field.hex(column, row) for row, column in np.argwhere(layer).tolist())
    return field


class Answers:
    """Makes the task again from its seed, and plays the plan that was found for it."""

    def act(self, view: View) -> Action:
        about = _scenario(view).source["meta"]["suite"]
        task = task_of(Key(*(about[part] for part in Key._fields)))
        for number, to, by in task.answer[view.turn - 1]:
            unit, hex = unit_id(MOVER, number), task.ground.label(to)
            if not _has_moved(view, unit):
                return SpecialMove(unit, hex, by) if by else Move(unit, hex)
        return END_PHASE


class ShortestWay:
    """Sends each unit, as if alone, by its shortest way to the nearest aim that no nearer unit has claimed.

    The aims are the goals not yet taken; failing those, unseen hexes, the goals held, or the enemy's units.
    """

    def act(self, view: View) -> Action:
        return next(self._moves(view), END_PHASE)

    def _moves(self, view: View) -> Iterator[Action]:
        own = {id: unit.at for id, unit in view.units.items() if unit.side == view.side}
        aims = self._aims(view)
        free = [id for id in own if own[id] not in aims]
        far = {id: view.distances(id) for id in free}
        pairs = sorted(
            (far[id][view.board.index(aim)], id, aim) for id in free for aim in aims - {*own.values()}
        )
        while pairs and np.isfinite(pairs[0][0]):
            _, id, aim = pairs[0]
            pairs = [pair for pair in pairs if pair[1] != id and pair[2] != aim]
            reach = {} if _has_moved(view, id) else view.reach(id)
            way = nx.shortest_path(view.graph(id), own[id], aim, "weight")[1:] if len(reach) > 1 else []
            if ends := [hex for hex in way if hex in reach]:
                yield Move(id, ends[-1])

    def _aims(self, view: View) -> set[str]:
        board, side = view.board, view.sides.index(view.side)
        wanted = {hex for hex in view.objectives if view.control[board.index(hex)] != side}
        unseen = {board.label(row, column) for row, column in np.argwhere(~view.explored).tolist()}
        enemies = {
            hex for unit in view.units.values() if unit.side != view.side for hex in board.neighbours(unit.at)
        }
        return wanted or unseen or set(view.objectives) or enemies
