"""Who is in a battle, and who may still be."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.codes import Code
from sim.engine.combat.strengths import Engagement
from sim.engine.facts import unit_facts
from sim.engine.state.columns import DECLARED, DISPLACED, NONE
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task
from sim.rules.matching import matches


class Battle(NamedTuple):
    """`defenders` are those picked from a stack; with none picked, all in the `cells` defend."""

    attackers: tuple[int, ...]
    cells: tuple[int, ...]
    defenders: tuple[int, ...] = ()

    @classmethod
    def of(cls, units: Sequence[int], cells: Sequence[int]) -> "Battle":
        """From a task or an order, whose units are the attackers, and then NONE and any picked defenders."""
        count = units.index(NONE) if NONE in units else len(units)
        return cls(tuple(units[:count]), tuple(cells), tuple(units[count + 1 :]))

    @property
    def units(self) -> tuple[int, ...]:
        """As a task or an order lists them."""
        return (*self.attackers, NONE, *self.defenders) if self.defenders else self.attackers

    def task(self, side: int) -> Task:
        return Task(Due.OPEN_BATTLE, side, self.cells[0], self.units, values=self.cells)

    def engagement(self, state: Position) -> Engagement:
        return Engagement(state, self.attackers, self.cells[0], None, self.cells[1:], self.defenders)


def why_not_fight(state: Position, unit: int) -> Code | None:
    if state.has_fought[unit]:
        return "was-displaced" if state.has_fought[unit] == DISPLACED else "has-fought"
    if state.phase.exploits and not state.profile[unit].exploiting:
        return "not-exploiting"
    tests = state.phase.row.units
    return "not-its-phase" if tests and not matches(tests, unit_facts(state, unit)) else None


def is_open_to_attack(state: Position, cell: int) -> bool:
    """Whether the hex, or by the ruleset's count some unit in it, has yet to be attacked in this phase."""
    if state.phase.declares:  # an overrun may be tried again, by others
        return True
    defenders = state.defenders(cell, state.phasing) if state.has_defended else ()
    marks = [state.has_defended[unit] for unit in defenders]
    if state.scenario.rules.data.combat.once == "unit":
        return 0 in marks
    return not (state.was_attacked[cell] or DECLARED in marks)
