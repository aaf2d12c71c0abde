"""Building a battle unit by unit, or giving it whole."""

from collections.abc import Iterator, Sequence

from sim.engine.codes import Code, Refused, refuse_if
from sim.engine.combat.attackers import (
    check_attackers,
    fire_in_battle,
    near_the_enemy,
    targets,
    why_not_close,
    why_not_join,
)
from sim.engine.combat.battle import Battle, is_open_to_attack, why_not_fight
from sim.engine.combat.table import battle_choices, opening_round
from sim.engine.orders import Parts, Verb, order
from sim.engine.procedures.assaults import land, open_shores
from sim.engine.procedures.decisions import Handler
from sim.engine.procedures.declarations import (
    declare,
    declared_battle,
    declared_battles,
    has_rolled,
    is_declaring,
)
from sim.engine.procedures.fronts import offensive_refusal
from sim.engine.procedures.obligations import duties
from sim.engine.procedures.overruns import why_not_overrun
from sim.engine.procedures.referee import Deed, Referee
from sim.engine.procedures.results import resolve
from sim.engine.state.columns import ATTACKED, DECLARED
from sim.engine.state.position import Position
from sim.engine.state.tasks import Due, Task

_NOBODY = Battle((), ())


def _why_not_hexes(state: Position, battle: Battle) -> Code | None:
    """What is wrong with a battle that no further attacker could mend."""
    for cell in battle.cells:
        if not is_open_to_attack(state, cell):
            return "hex-attacked"
    if battle.defenders and any(map(state.has_defended.__getitem__, battle.defenders)):
        return "hex-attacked"
    if state.phase.declares:
        return why_not_overrun(state, battle)
    if state.declared_in and has_rolled(state) and is_declaring(state):
        return "not-declared"
    return "offensive-limit" if offensive_refusal(state, battle.attackers, battle.cells[0]) else None


def _is_compulsory(state: Position) -> bool:
    return state.scenario.rules.data.combat.compulsory and state.phase.wears_down


def _with_stackmates(state: Position, battle: Battle) -> Battle:
    """With the units that must attack together with those in it."""
    if not (state.scenario.rules.data.combat.whole_stacks and state.phase.fights):
        return battle
    close = [unit for unit in battle.attackers if not fire_in_battle(state, unit, battle.cells)]
    mates = [
        mate
        for unit in close
        for mate in state.holders(state.at[unit])
        if mate not in battle.attackers
        and not (why_not_fight(state, mate) or why_not_close(state, mate, battle.cells[0]))
    ]
    return battle._replace(attackers=tuple(dict.fromkeys([*battle.attackers, *mates])))


def _why_not_whole(state: Position, battle: Battle) -> Code | None:
    if _with_stackmates(state, battle) != battle:
        return "split-stack"
    fails = _is_compulsory(state) and duties(state).is_failed_by(battle.attackers, battle.cells)
    return "leaves-a-duty" if fails else None


def _why_not_roll(state: Position, battle: Battle) -> Code | None:
    """The first roll ends the declaring, so nothing may be left undeclared."""
    is_owing = _is_compulsory(state) and is_declaring(state) and not has_rolled(state)
    return (
        "undeclared-duty" if is_owing and duties(state).can_meet_any(battle.attackers, battle.cells) else None
    )


def _why_not_grow(state: Position, battle: Battle) -> Code | None:
    """For a battle that is still open."""
    if code := _why_not_hexes(state, battle):
        return code
    fails = _is_compulsory(state) and not duties(state).can_complete(battle.attackers, battle.cells)
    return "leaves-a-duty" if fails else None


def _targets(state: Position, unit: int) -> Sequence[int]:
    """For a unit that may still fight. Under obligations they have been worked out already."""
    return duties(state).targets.get(unit, ()) if _is_compulsory(state) else targets(state, unit)


def why_not_end(state: Position) -> Code | None:
    if not state.phase.fights:
        return None
    if state.declared_in and declared_battles(state):
        return "battles-declared"
    is_closed = bool(state.declared_in) and has_rolled(state) and is_declaring(state)
    return "duty-unmet" if _is_compulsory(state) and not is_closed and duties(state).can_meet_any() else None


def battle_orders(state: Position, units: Sequence[int]) -> list[int]:
    """The ways in which these units could open a battle, or land unopposed."""
    data = state.scenario.rules.data
    if data.table is None:
        return []
    orders = [
        order(Verb.ATTACK, u, cell)
        for u in units
        if state.profile[u].assault
        for cell in open_shores(state, u)
    ]
    for battle in (
        declared_battles(state).values() if state.declared_in and not _why_not_roll(state, _NOBODY) else ()
    ):
        orders += [order(Verb.COMMIT, unit, battle.cells[0]) for unit in battle.attackers if unit in units]
    return orders + [
        order(Verb.COMMIT, unit, cell)
        for unit in (units if data.fire else near_the_enemy(state, units))
        if not why_not_fight(state, unit)
        for cell in _targets(state, unit)
        if not _why_not_grow(state, _with_stackmates(state, Battle((unit,), (cell,))))
    ]


def check_battle(
    state: Position, units: Sequence[int], cell: int, more: Sequence[int] = (), defenders: Sequence[int] = ()
) -> None:
    battle = Battle(tuple(units), (cell, *more), tuple(defenders))
    _check_parts(state, battle)
    refuse_if(_why_not_hexes(state, battle) or _why_not_whole(state, battle), units[0], cell, battle=battle)


def _check_parts(state: Position, battle: Battle) -> None:
    check_attackers(state, battle.attackers, battle.cells[0], battle.cells[1:], battle.defenders)
    for unit in battle.attackers:
        refuse_if(why_not_fight(state, unit), unit)


def plan_commitment(state: Position, commit: Parts) -> Deed:
    battle = declared_battle(state, commit.unit)
    if battle is None or commit.cell not in battle.cells:
        battle = _joined(state, _NOBODY, commit)
    else:
        refuse_if(_why_not_roll(state, _NOBODY))

    def begin(referee: Referee) -> None:
        _announce(referee, _NOBODY, battle)
        referee.state.push(battle.task(state.phasing))

    return begin


def _joined(state: Position, battle: Battle, commit: Parts) -> Battle:
    """With one more attacker, hex or picked defender."""
    unit, cells = commit.unit, tuple(dict.fromkeys([*battle.cells, commit.cell]))
    if state.profile[unit].side == state.phasing:
        battle = Battle(tuple(dict.fromkeys([*battle.attackers, unit])), cells, battle.defenders)
    else:
        battle = battle._replace(defenders=(*battle.defenders, unit))
    _check_parts(state, battle)
    if (whole := _with_stackmates(state, battle)) is not battle:
        _check_parts(state, battle := whole)
    refuse_if(_why_not_grow(state, battle), battle.attackers[0], commit.cell, battle=battle)
    return battle


def _announce(referee: Referee, before: Battle, after: Battle) -> None:
    state = referee.state
    joined = [
        unit
        for unit in (*after.attackers, *after.defenders)
        if unit not in (*before.attackers, *before.defenders)
    ]
    for unit in joined or after.attackers[:1]:
        referee.announce(
            {"event": "committed", "unit": state.units[unit].id, "hex": state.label(after.cells[-1])}
        )


def plan_attack(state: Position, attack: Parts) -> Deed:
    """Commit the units, besides any in the open battle, and resolve or declare."""
    battle = Battle.of(attack.units, (attack.cell, *attack.cells))
    if state.task:
        begun = Battle.of(state.task.units, state.task.values)
        attackers = (*(unit for unit in begun.attackers if unit not in battle.attackers), *battle.attackers)
        battle = Battle(
            attackers, tuple(dict.fromkeys(begun.cells + battle.cells)), battle.defenders or begun.defenders
        )
    elif (
        battle.attackers
        and not attack.cells
        and all(attack.cell in open_shores(state, u) for u in battle.attackers)
    ):
        return lambda referee: [land(referee, unit, attack.cell) for unit in dict.fromkeys(battle.attackers)]
    deed = _plan_close(state, battle, attack)

    def fight(referee: Referee) -> None:
        if referee.state.task:
            referee.state.pop()
        deed(referee)

    return fight


def _plan_close(state: Position, battle: Battle, closing: Parts) -> Deed:
    declared = declared_battle(state, battle.attackers[0]) if battle.attackers else None
    if (
        declared
        and [*map(sorted, declared[:2])] == [*map(sorted, battle[:2])]
        and closing.verb != Verb.DECLARE
    ):
        battle = declared
    else:
        check_battle(state, battle.attackers, battle.cells[0], battle.cells[1:], battle.defenders)
    engagement = battle.engagement(state)
    opening = opening_round(engagement, closing.option, state.phase.declares)
    if closing.verb == Verb.DECLARE:
        refuse_if(None if is_declaring(state) else "no-declaring")
        return lambda referee: declare(referee, battle)
    refuse_if(_why_not_roll(state, battle), battle.attackers[0], battle.cells[0], battle=battle)
    return lambda referee: resolve(referee, engagement, opening)


class OpenBattle(Handler, due=Due.OPEN_BATTLE):
    """`Battle.task` says how the battle is kept."""

    asks = "commit another unit to the open battle, resolve it or decline it"

    def waits_for(self, option: int) -> bool:
        """Committing a unit never rolls the dice."""
        return option != Verb.DECLINE

    def options(self, state: Position, task: Task) -> list[int]:
        battle = Battle.of(task.units, task.values)
        is_declared = bool(state.declared_in) and state.has_fought[battle.attackers[0]] == DECLARED
        options = [] if is_declared else list(self._commitments(state, battle))
        if is_declared or not _why_not_whole(state, battle):
            choices = battle_choices(battle.engagement(state))
            options += [
                order(Verb.RESOLVE, option=choice)
                for choice in choices
                if not _why_not_roll(state, battle) or is_declared
            ]
            if choices and not is_declared and is_declaring(state):
                options.append(order(Verb.DECLARE))
        is_owed = _is_compulsory(state) and duties(state).can_meet_any()
        return options if options and (is_declared or is_owed) else [*options, Verb.DECLINE]

    def _commitments(self, state: Position, battle: Battle) -> Iterator[int]:
        data, cell, side = state.scenario.rules.data, battle.cells[0], state.phasing
        near = state.scenario.around(cell)
        units = (
            state.forces[side]
            if data.fire
            else sorted([unit for each in near for unit in state.stacks.get(each, ())])
        )
        for unit in units:
            if (
                unit not in battle.attackers
                and state.profile[unit].side == side
                and not why_not_fight(state, unit)
                and (not data.fire or any(each in battle.cells for each in _targets(state, unit)))
            ):
                grown = battle._replace(attackers=(*battle.attackers, unit))
                if not (
                    why_not_join(state, unit, battle.cells)
                    or _why_not_grow(state, _with_stackmates(state, grown))
                ):
                    yield order(Verb.COMMIT, unit, cell)
        close = (
            [unit for unit in battle.attackers if not fire_in_battle(state, unit, battle.cells)]
            if data.combat.several_hexes
            else []
        )
        for other in _targets(state, close[0]) if close and not battle.defenders else ():
            grown = battle._replace(cells=(*battle.cells, other))
            if (
                other not in battle.cells
                and not any(why_not_close(state, u, other) for u in close)
                and not _why_not_grow(state, grown)
            ):
                yield order(Verb.COMMIT, close[0], other)
        for each in (
            battle.cells
            if data.combat.part_of_stack and len(battle.cells) == 1 and state.phase.fights
            else ()
        ):
            fresh = [
                unit
                for unit in state.defenders(each, side)
                if not state.has_defended[unit] and unit not in battle.defenders
            ]
            yield from (order(Verb.COMMIT, unit, each) for unit in fresh if len(fresh) > 1)

    def take(self, referee: Referee, task: Task, choice: Parts) -> None:
        state, battle = referee.state, Battle.of(task.units, task.values)
        if choice.verb == Verb.COMMIT:
            grown = _joined(state, battle, choice)
            _announce(referee, battle, grown)
            state.push(grown.task(task.side))
        elif choice.verb == Verb.DECLARE:
            declare(referee, battle)
        elif choice.verb == Verb.RESOLVE:
            engagement = battle.engagement(state)
            resolve(referee, engagement, opening_round(engagement, choice.option, state.phase.declares))
        else:
            for unit in battle.attackers:
                state.has_fought[unit] = ATTACKED
            referee.announce(
                {"event": "called-off", "units": state.ids(battle.attackers), "hex": state.label(task.cell)}
            )

    def check(self, state: Position, task: Task, choice: Parts) -> None:
        battle = Battle.of(task.units, task.values)
        if choice.verb in (Verb.RESOLVE, Verb.DECLARE):
            _plan_close(state, battle, choice)
        elif choice.verb == Verb.DECLINE:
            raise Refused("battles-declared" if declared_battle(state, task.units[0]) else "no-calling-off")
        elif choice.verb == Verb.COMMIT and choice.unit in battle.attackers and choice.cell in battle.cells:
            raise Refused("committed-already", choice.unit)
        elif choice.verb == Verb.COMMIT and (
            choice.cell == task.cell or state.scenario.rules.data.combat.several_hexes
        ):
            _joined(state, battle, choice)
