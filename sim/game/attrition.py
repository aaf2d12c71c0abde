"""Attrition: one roll for all the units in contact along a front."""

from dataclasses import dataclass, replace
from math import ceil

from sim.core.errors import IllegalAction
from sim.core.hints import unknown
from sim.core.numbers import plain
from sim.core.reasons import Reason
from sim.game.actions import DECLINE, Action, Advance, Attrition
from sim.game.aftermath import Losses, Retreats, may_advance, on_map
from sim.game.fronts import front_name, has_used_attrition, over_limit
from sim.game.referee import Referee, cited
from sim.game.tasks import Task
from sim.movement.retreats import may_step
from sim.position.attacks import approach, attack_refusals, attack_situation, defending_words
from sim.position.lookup import hex_name
from sim.position.state import State
from sim.rules.facts import UNSUPPLIED, Exact, Situation


@dataclass(frozen=True)
class Contact:
    """The units that would take part, the enemy hexes that they touch, and what bars other pairs."""

    units: tuple[int, ...]
    cells: tuple[int, ...]
    barred: tuple[Reason, ...]


def contact(state: State, front: str) -> Contact:
    side, inside = state.phasing, state.scenario.fronts[front]
    units, cells, barred = set(), set(), []
    for unit in state.forces[side]:
        profile, here = state.profile[unit], state.at[unit]
        for _, cell in state.terrain.neighbours(here) if profile.holds and unit not in state.fought else ():
            if inside[cell] and state.enemy_holds(cell, side):
                refusals = attack_refusals(state, profile, here, cell, "attrition")
                barred += refusals
                if not refusals:
                    units.add(unit)
                    cells.add(cell)
    return Contact(tuple(sorted(units)), tuple(sorted(cells)), tuple(dict.fromkeys(barred)))


def attrition_options(state: State) -> list[Action]:
    return [
        Attrition(front)
        for front in (state.scenario.fronts if state.scenario.rules.data.attrition else ())
        if not has_used_attrition(state, front)
        and not over_limit(state, front)
        and contact(state, front).units
    ]


def roll_modifier(state: State, touching: Contact, factors: Exact, reasons: list[Reason]) -> int:
    rules, values = state.scenario.rules.data.attrition, state.scenario.profiles.side_values
    assert rules
    modifier, enemies = (
        0,
        {state.profile[u].side for cell in touching.cells for u in state.defenders(cell, state.phasing)},
    )
    if rules.bonus_above is not None and factors > rules.bonus_above:
        modifier = ceil((factors - rules.bonus_above) / rules.bonus_every)
        reasons.append(rules.reason(f"die {modifier:+} for {factors} factors"))
    for row in rules.advantages:
        lead = int(values[state.phasing][row.difference]) - max(
            int(values[side][row.difference]) for side in enemies
        )
        if lead and any(
            row.applies(Situation(frozenset(), state.terrain.facts(cell))) for cell in touching.cells
        ):
            modifier += lead
            reasons.append(row.reason(f"die {lead:+}"))
    return modifier


def _checked_contact(state: State, front: str) -> Contact:
    if state.scenario.rules.data.attrition is None:
        raise IllegalAction(f"the ruleset {state.scenario.rules.name!r} has no attrition")
    if front not in state.scenario.fronts:
        raise IllegalAction(unknown("front", front, state.scenario.fronts))
    name = front_name(front)
    if has_used_attrition(state, front):
        raise IllegalAction(f"attrition has already been rolled on {name} this turn")
    if reason := over_limit(state, front):
        raise IllegalAction(f"no attrition on {name}", [reason])
    touching = contact(state, front)
    if not touching.units:
        raise IllegalAction(f"no unit that has yet to fight is in contact on {name}", touching.barred)
    return touching


def attrition_result(
    state: State, touching: Contact, factors: Exact, roll: int, reasons: list[Reason] | None = None
) -> tuple[int, int]:
    """The counters lost and the hexes taken on a modified roll."""
    rules = state.scenario.rules
    assert rules.data.attrition
    counters, hexes = rules.data.attrition.counters_and_hexes(roll, factors)
    if reasons is not None:
        effect = f"{factors} factors and a modified roll of {roll} give {counters}/{hexes} (counters/hexes)"
        reasons.append(rules.data.attrition.reason(effect))
    ground = Situation(frozenset(), state.terrain.facts(touching.cells[0]))
    return counters, int(rules.attrition_hexes.evaluate(ground, hexes, reasons).value)


def _untakeable(state: State, touching: Contact) -> list[str]:
    """Why each hex in contact that no participant may take is barred."""
    found = []
    for cell in touching.cells:
        beside = [u for u in touching.units if cell - state.at[u] in state.terrain.grid.direction_of]
        refusals = [_occupation_refusals(state, unit, cell) for unit in beside]
        if all(refusals):
            reasons = dict.fromkeys(reason for each in refusals for reason in each)
            found += [f"{reason} ({state.label(cell)})" for reason in reasons]
    return found


def attrition(referee: Referee, action: Attrition) -> None:
    state, front = referee.state, action.front
    touching, rules, side = _checked_contact(state, front), state.scenario.rules.data.attrition, state.phasing
    assert rules
    factors, reasons = sum(map(state.strength, touching.units)), list(touching.barred)
    modifier, roll = roll_modifier(state, touching, factors, reasons), referee.roll(rules.faces, rules.dice)
    counters, hexes = attrition_result(state, touching, factors, roll + modifier, reasons)
    ways = [
        (attrition_result(state, touching, factors, r + modifier), p) for r, p in rules.roll_chances.items()
    ]
    state.tallies["attrition", front] = 1
    state.fought.update(touching.units)
    referee.announce({
        "event": "attrition", "front": front, "attackers": [state.units[unit].id for unit in touching.units],
        "factors": plain(factors), "roll": roll, "modifier": modifier, "counters": counters, "hexes": hexes,
        "expected": [plain(sum(result[part] * chance for result, chance in ways)) for part in (0, 1)],
        "reasons": cited(reasons) + (_untakeable(state, touching) if hexes else []),
    })  # fmt: skip
    enemies = [unit for cell in touching.cells for unit in state.defenders(cell, side)]
    loser = state.profile[enemies[0]].side  # of several enemies, the first in contact
    losers = tuple(unit for unit in enemies if state.profile[unit].side == loser)
    referee.push(
        Losses(loser, losers, (1,) * len(losers), counters, "attrition"), Occupations(side, touching, hexes)
    )


@dataclass(frozen=True)
class Occupations(Task):
    """Choose up to `hexes` enemy-held hexes, and for each the unit that moves in."""

    touching: Contact
    hexes: int
    asks = "choose a hex to take by attrition, or decline to"

    def options(self, state: State) -> list[Action]:
        choices = [
            Advance(state.units[unit].id, state.label(cell))
            for unit in (on_map(state, self.touching.units) if self.hexes else ())
            for _, cell in state.terrain.neighbours(state.at[unit])
            if cell in self.touching.cells
            and state.enemy_holds(cell, self.side)
            and not _occupation_refusals(state, unit, cell)
        ]
        return [*choices, DECLINE]

    def take(self, referee: Referee, action: Action) -> None:
        if not isinstance(action, Advance):
            return
        state = referee.state
        unit, cell = state.index[action.unit], state.scenario.board.cell(action.hex)
        step, enemy = approach(state, state.at[unit], cell), defending_words(state, cell, self.side)
        waivers = state.scenario.rules.bans["occupy"].waivers(
            attack_situation(state, state.profile[unit], step, cell, enemy)
        )
        referee.announce(
            {"event": "occupation", "unit": action.unit, "hex": action.hex, "reasons": cited(waivers)}
        )
        defenders = tuple(state.defenders(cell, self.side))
        others = replace(self.touching, units=tuple(other for other in self.touching.units if other != unit))
        retreats = Retreats(state.profile[defenders[0]].side, defenders, None)
        referee.push(retreats, MoveIn(self.side, unit, cell), Occupations(self.side, others, self.hexes - 1))

    def check(self, referee: Referee, action: Action) -> None:
        if isinstance(action, Advance):
            state, unit, cell = referee.state, referee.own_unit(action.unit), referee.cell(action.hex)
            if cell - state.at[unit] in state.terrain.grid.direction_of and (
                reasons := _occupation_refusals(state, unit, cell)
            ):
                raise IllegalAction(
                    f"{action.unit} cannot take {hex_name(state, cell)} by attrition", reasons
                )


def _occupation_refusals(state: State, unit: int, cell: int) -> list[Reason]:
    rules, profile, here = state.scenario.rules.data.attrition, state.profile[unit], state.at[unit]
    assert rules
    for purpose in ("attrition", "occupy"):
        if reasons := attack_refusals(state, profile, here, cell, purpose):
            return reasons
    if UNSUPPLIED in profile.words:
        return [rules.reason("only a supplied unit moves in")]
    if not may_step(state, unit, state.terrain.grid.direction_of[cell - here]):
        return [rules.reason("the step is closed to this unit")]
    return []


@dataclass(frozen=True)
class MoveIn(Task):
    unit: int
    cell: int

    def lapse(self, referee: Referee) -> None:
        if may_advance(referee.state, self.unit, self.cell):
            referee.relocate(self.unit, [referee.state.at[self.unit], self.cell], "attrition")
