"""Building a battle unit by unit, and resolving it on the results table."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.combat import table as tables
from sim.combat.strengths import Engagement, check_attackers, near_the_enemy, targets
from sim.core.errors import IllegalAction
from sim.core.numbers import plain
from sim.game.actions import DECLINE, RESOLVE, Action, Attack, Commit, Resolve
from sim.game.aftermath import Advances, Landings, Losses, Retreats, land, open_shores
from sim.game.exploitation import Breakthrough, may_break_through
from sim.game.fronts import add_offensive, offensive_refusal
from sim.game.referee import Event, Referee, cited
from sim.game.tasks import Task
from sim.position.lookup import hex_name
from sim.position.state import State
from sim.rules.battle import ResultsTable


def may_attack_now(state: State, unit: int) -> bool:
    return unit not in state.fought and (state.phase != "exploitation" or state.profile[unit].exploiting)


def commitments(state: State, units: Sequence[int]) -> list[Action]:
    """The ways in which these units could open a battle, or land unopposed."""
    if state.scenario.rules.data.table is None:
        return []
    landings: list[Action] = [
        Attack((state.units[unit].id,), state.label(cell))
        for unit in units
        if state.profile[unit].assault
        for cell in open_shores(state, unit)
    ]
    return landings + [
        Commit(state.units[unit].id, state.label(cell))
        for unit in near_the_enemy(state, units)
        if may_attack_now(state, unit)
        for cell in targets(state, unit)
        if cell not in state.attacked_hexes and not offensive_refusal(state, [unit], cell)
    ]


def check_battle(state: State, units: Sequence[int], cell: int) -> None:
    check_attackers(state, units, cell)
    for unit in units:
        if not may_attack_now(state, unit):
            cause = "has already fought in this phase" if unit in state.fought else "is not exploiting"
            raise IllegalAction(f"{state.units[unit].id} {cause}")
    if cell in state.attacked_hexes:
        raise IllegalAction(f"{hex_name(state, cell)} has already been attacked in this phase")
    if reason := offensive_refusal(state, units, cell):
        raise IllegalAction(f"no attack on {hex_name(state, cell)}", [reason])


def commit(referee: Referee, action: Commit) -> None:
    unit, cell = referee.own_unit(action.unit), referee.cell(action.hex)
    check_battle(referee.state, [unit], cell)
    OpenBattle(referee.state.phasing, (), cell).take(referee, action)


def attack(referee: Referee, action: Attack) -> None:
    units, cell = [referee.own_unit(id) for id in action.units], referee.cell(action.hex)
    if units and all(cell in open_shores(referee.state, unit) for unit in units):
        for unit in dict.fromkeys(units):
            land(referee, unit, cell)
    else:
        check_battle(referee.state, units, cell)
        resolve(referee, units, cell)


@dataclass(frozen=True)
class OpenBattle(Task):
    units: tuple[int, ...]
    cell: int
    asks = "commit another unit to the open battle, resolve it or decline it"

    def options(self, state: State) -> list[Action]:
        near = [self.cell, *(cell for _, cell in state.terrain.neighbours(self.cell))]
        others = sorted(
            [unit for cell in near for unit in state.stacks.get(cell, ()) if unit not in self.units]
        )
        options: list[Action] = [
            Commit(state.units[unit].id, state.label(self.cell))
            for unit in others
            if state.profile[unit].side == self.side
            and may_attack_now(state, unit)
            and self.cell in targets(state, unit)
            and not offensive_refusal(state, [*self.units, unit], self.cell)
        ]
        if tables.may_fight(Engagement(state, self.units, self.cell)):
            options.append(RESOLVE)
        return [*options, DECLINE]

    def take(self, referee: Referee, action: Action) -> None:
        state, label = referee.state, referee.state.label(self.cell)
        if isinstance(action, Commit):
            referee.announce({"event": "committed", "unit": action.unit, "hex": label})
            referee.push(OpenBattle(self.side, (*self.units, state.index[action.unit]), self.cell))
        elif isinstance(action, Resolve):
            resolve(referee, self.units, self.cell)
        else:
            state.fought.update(self.units)
            referee.announce(
                {"event": "called-off", "units": [state.units[u].id for u in self.units], "hex": label}
            )

    def finish(self, referee: Referee, action: Attack) -> None:
        """Commit the attack's other units, and resolve."""
        state, named = referee.state, [referee.own_unit(id) for id in action.units]
        units = [*(unit for unit in self.units if unit not in named), *named]
        check_battle(state, units, self.cell)
        tables.opening_round(Engagement(state, units, self.cell))  # refuses before anything changes
        state.tasks = state.tasks[1:]
        resolve(referee, units, self.cell)

    def check(self, referee: Referee, action: Action) -> None:
        if isinstance(action, Resolve):
            tables.opening_round(Engagement(referee.state, self.units, self.cell))
        elif isinstance(action, Commit) and referee.cell(action.hex) == self.cell:
            check_battle(referee.state, [*self.units, referee.own_unit(action.unit)], self.cell)


def resolve(referee: Referee, units: Sequence[int], cell: int) -> None:
    state = referee.state
    engagement = Engagement(state, units, cell)
    table, opening = tables.results_table(state), tables.opening_round(engagement)
    state.fought.update(units)
    state.attacked_hexes.add(cell)
    add_offensive(state, units, cell)
    rounds: list[Event] = []
    last, name = _roll_to_the_end(referee, table, opening, rounds)
    countered = last is not opening
    referee.announce(_battle_event(engagement, opening, rounds, last, name))

    attackers, defenders = engagement.attackers, engagement.defenders
    tolls = tables.tolls(last, table.results[name])
    attackers_toll, defenders_toll = tolls[::-1] if countered else tolls
    after: list[Task] = []
    if assaulting := tuple([unit for unit in attackers if state.profile[unit].assault]):
        after.append(Landings(engagement.side, assaulting, cell))
    after.append(Advances(engagement.side, () if attackers_toll.fate.retreat else attackers, cell))
    if may_break_through(state, attackers):
        after.append(
            Breakthrough(engagement.side, tuple([state.at[unit] for unit in attackers]), defenders, cell)
        )
    exacted = [
        *_exact(referee, defenders, defenders_toll, name, cell),
        *_exact(referee, attackers, attackers_toll, name, cell),
    ]
    referee.push(*exacted, *after)


def _roll_to_the_end(
    referee: Referee, table: ResultsTable, opening: tables.Round, rounds: list[Event]
) -> tuple[tables.Round, str]:
    round = opening
    while True:
        roll = None if round.column == tables.BELOW else referee.roll(table.faces, table.dice)
        name = (table.below or "") if roll is None else table.entry(roll + round.die, round.column)
        column = tables.heading(table, round.column)
        rounds.append(
            {
                "column": column,
                "roll": roll,
                "modifier": round.die,
                "result": name,
                "counterattack": round is not opening,
            }
        )
        if not table.results[name].counterattack:
            return round, name
        round = tables.counterattack(table, opening, table.results[name]) if round is opening else opening


def _battle_event(
    engagement: Engagement, opening: tables.Round, rounds: list[Event], last: tables.Round, name: str
) -> Event:
    state = engagement.state
    table, countered = tables.results_table(state), last is not opening

    def figures() -> Event:
        ending = tables.ending_of(table, last, name, countered)
        return {
            "attack": plain(opening.attack),
            "defense": plain(opening.defense),
            "column": tables.heading(table, opening.column),
            "result": name,
            "meaning": table.results[name].note,
            "losses": (plain(ending.attacker_loss), plain(ending.defender_loss)),
            "expected": tuple(map(plain, tables.expected_losses(state, opening))),
        }

    return {
        "event": "battle",
        "hex": state.label(engagement.cell),
        "attackers": [state.units[unit].id for unit in engagement.attackers],
        "defenders": [state.units[unit].id for unit in engagement.defenders],
        **state.scenario.remembered(("figures", opening, name, countered), figures),
        "reasons": cited(engagement.reasons()),
        "rounds": rounds,
    }


def _exact(referee: Referee, units: tuple[int, ...], toll: tables.Toll, result: str, cell: int) -> list[Task]:
    """Eliminate a side, or give the choices that its toll leaves it."""
    side, cause = referee.state.profile[units[0]].side, f"combat result {result}"
    if toll.fate.eliminated:
        for unit in units:
            referee.eliminate(unit, cause)
        return []
    tasks: list[Task] = [Losses(side, units, toll.values, toll.owed, cause)] if toll.owed else []
    if toll.fate.steps:
        tasks.append(Losses(side, units, (1,) * len(units), toll.fate.steps, cause, steps=True))
    if toll.fate.retreat:
        tasks.append(Retreats(side, units, cell, toll.fate.retreat))
    return tasks
