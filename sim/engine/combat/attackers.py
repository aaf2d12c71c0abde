"""Who may attack whom across which hexside. Assault moves need this as much as combat does."""

from collections.abc import Iterable, Iterator, Sequence

from sim.core.reasons import Reason
from sim.engine.codes import Code, Refused, refuse_if
from sim.engine.combat.engagement import is_engaged_with
from sim.engine.combat.line_of_sight import cells_within, is_in_sight
from sim.engine.facts import battleground, facts_of
from sim.engine.overlays.control import foreign_holdings, neutral_region
from sim.engine.state.aspects import ANYTHING, RULES, enemies_of
from sim.engine.state.columns import NONE
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.rules.facts import GARRISON, NOWHERE, Situation, Words
from sim.rules.fighting import Fire
from sim.rules.foresight import ABOUT_THE_COUNTER, may_hold
from sim.rules.matching import Match
from sim.rules.rows import Purpose
from sim.scenario.scenario import NOBODY
from sim.scenario.units import Profile

_GARRISON_WORDS, _NO_WORDS = frozenset({GARRISON}), Words()


def is_enemy_holding(state: Position, cell: int, side: int) -> bool:
    holdings = state.scenario.rules.data.holdings
    return holdings is not None and bool(state.terrain.holdings[cell]) and state.control[cell] != side


def words_of(state: Position, units: Iterable[int]) -> Words:
    return frozenset().union(*[state.profile[unit].words for unit in units])


def defending_words(state: Position, cell: int, against: int) -> Words:
    """A holding defends as a garrison, whatever is in it."""
    if is_enemy_holding(state, cell, against):
        return _GARRISON_WORDS
    stack = state.stacks.get(cell, ())
    if len(stack) == 1 and state.holder[cell] not in (NOBODY, against):  # as most are
        return state.profile[stack[0]].words
    return words_of(state, state.defenders(cell, against))


def attack_refusals(
    state: Position,
    profile: Profile,
    origin: int,
    target: int,
    purpose: Purpose = "attack",
    unit: int = NONE,
    firing: bool = False,
) -> list[Reason]:
    """The rules that forbid acting against a neighbouring hex, or the unit's own. Do not modify them."""
    scenario = state.scenario
    if (
        state.neutral
        and (region := neutral_region(state, target, profile.side))
        and scenario.rules.data.neutrals
    ):
        effect = f"{hex_name(state, target)} is in neutral {region}; no attack until war is declared"
        return [scenario.rules.data.neutrals.reason(effect)]
    bans = scenario.rules.bans[purpose]
    if not bans.rows:
        return []
    enemy = defending_words(state, target, profile.side) if bans.tests_the_enemy else _NO_WORDS

    def judge() -> "list[Reason]":
        return bans.refusals(facts_of(state, target, profile, origin, unit=unit, enemy=enemy, firing=firing))

    if firing or bans.probes:
        return judge()
    ground = battleground(state, origin, target)
    return state.cached(RULES, (purpose, profile, ground, state.control[target], enemy), judge)


def is_target(state: Position, cell: int, side: int) -> bool:
    return state.enemy_holds(cell, side) or is_enemy_holding(state, cell, side)


def near_the_enemy(state: Position, units: Sequence[int]) -> Sequence[int]:
    """Of some units of one side, those in or beside a hex with an enemy unit, or another's holding."""
    if not units:
        return units
    side, at, around = state.profile[units[0]].side, state.at, state.scenario.around
    held = state.cached(enemies_of(side), ("enemy cells", side), _enemy_cells, state, side)
    if state.scenario.rules.data.holdings:
        held = held.union(foreign_holdings(state, side))
    return [unit for unit in units if not held.isdisjoint(around(at[unit]))]


def _enemy_cells(state: Position, side: int) -> set[int]:
    at = state.at
    return {at[unit] for owner, force in enumerate(state.forces) if owner != side for unit in force}


def targets(state: Position, unit: int) -> list[int]:
    """The hexes that a unit may attack from where it stands, whoever's turn it is."""
    side, here, data = state.profile[unit].side, state.at[unit], state.scenario.rules.data
    near, holder, friendly = state.scenario.around(here), state.holder, (NOBODY, side)
    if data.fire and (farthest := max(_ranges(state, unit), default=1)) > 1:
        near += tuple(sorted(cells_within(state, here, farthest).intersection(state.stacks).difference(near)))
    holdings = state.terrain.holdings.data if data.holdings else None
    return [
        cell
        for cell in near
        if (holder[cell] not in friendly or (holdings and holdings[cell]))
        and not why_not_attack(state, unit, cell)
    ]


def _ranges(state: Position, unit: int) -> list[int]:
    """Those of the rows by which it might fire."""
    rows, profile = state.scenario.rules.data.fire, state.profile[unit]
    return (
        state.cached(
            RULES, ("ranges", profile), lambda: [row.hexes for row in rows if may_pass(row.when, profile)]
        )
        if rows
        else []
    )


def may_pass(tests: Sequence[Match], profile: Profile) -> bool:
    """False only if the tests name other units, or other sides."""
    return may_hold(tests, Situation(profile.words, NOWHERE), ABOUT_THE_COUNTER)


def assault_target(state: Position, unit: int) -> int:
    """The one hex that an assaulting unit may attack, or NONE."""
    within = state.aim[unit] == NONE and state.profile[unit].assault == "within"
    return state.at[unit] if within else state.aim[unit]


def why_not_attack(state: Position, unit: int, cell: int) -> Code | None:
    code = why_not_close(state, unit, cell)
    if code in ("not-adjacent", "not-engaged", "attack-banned") and _ranges(state, unit):
        if not is_target(state, cell, state.profile[unit].side):
            return "no-enemy"
        return None if fire_at(state, unit, cell) else "cannot-fire"
    return code


def why_not_close(state: Position, unit: int, cell: int) -> Code | None:
    """For an attack at close quarters."""
    profile, here, aim = state.profile[unit], state.at[unit], assault_target(state, unit)
    if aim not in (NONE, cell):
        return "aimed-elsewhere"
    if aim == NONE and cell - here not in state.terrain.grid.direction_of:
        return "not-adjacent"
    if not is_target(state, cell, profile.side):
        return "no-enemy"
    if attack_refusals(state, profile, here, cell, unit=unit):
        return "attack-banned"
    is_bound = state.scenario.rules.data.combat.engaged_only and aim == NONE
    return "not-engaged" if is_bound and not is_engaged_with(state, unit, cell) else None


def fire_faults(state: Position, unit: int, cell: int, row: Fire) -> Iterator[str]:
    """What keeps a unit from firing at a hex by one row."""
    profile, here = state.profile[unit], state.at[unit]
    if not row.least <= state.terrain.grid.distance(here, cell) <= row.hexes:
        yield "range"
    enemy = defending_words(state, cell, profile.side)
    if not (
        profile.holds
        and row.applies(facts_of(state, cell, profile, here, unit=unit, enemy=enemy, firing=True))
    ):
        yield "test"
    if attack_refusals(state, profile, here, cell, unit=unit, firing=True):
        yield "ban"
    if row.needs_sight and not is_in_sight(state, here, cell):
        yield "sight"


def fire_at(state: Position, unit: int, cell: int) -> Fire | None:
    def find() -> "Fire | None":
        return next(
            (row for row in state.scenario.rules.data.fire if not any(fire_faults(state, unit, cell, row))),
            None,
        )

    return state.cached(ANYTHING, ("fire", unit, cell), find)


def fire_in_battle(state: Position, unit: int, cells: Sequence[int]) -> Fire | None:
    """The row by which a unit takes part, if it cannot attack all the hexes at close quarters."""
    if not state.scenario.rules.data.fire or not any(why_not_close(state, unit, cell) for cell in cells):
        return None
    return next(
        filter(None, (fire_at(state, unit, cell) for cell in cells if why_not_close(state, unit, cell))), None
    )


def why_not_join(state: Position, unit: int, cells: Sequence[int]) -> Code | None:
    """An attacker touches every hex of its battle, or fires at one."""
    if len(cells) == 1:
        return why_not_attack(state, unit, cells[0])
    codes = [why_not_close(state, unit, cell) for cell in cells]
    if "no-enemy" in codes or not all(is_target(state, cell, state.profile[unit].side) for cell in cells):
        return "no-enemy"
    return None if fire_in_battle(state, unit, cells) else next(filter(None, codes), None)


def check_attackers(
    state: Position, units: Sequence[int], cell: int, more: Sequence[int] = (), defenders: Sequence[int] = ()
) -> None:
    """Refuse unless these units may attack the hex together, whoever's turn it is."""
    data = state.scenario.rules.data
    if not (data.table or data.duel):
        raise Refused("no-combat")
    if not units or len(set(units)) < len(units):
        raise Refused("named-twice" if units else "no-attacker")
    if len({state.profile[unit].side for unit in units}) > 1:
        raise Refused("mixed-sides")
    if data.duel and len(units) > 1:
        raise Refused("one-at-a-time")
    cells = (cell, *more)
    if more and (not data.combat.several_hexes or len(set(cells)) < len(cells)):
        raise Refused("one-hex" if not data.combat.several_hexes else "named-twice")
    for unit in units:
        if code := why_not_join(state, unit, cells):
            faulty = (
                each
                for each in cells
                if code in (why_not_close(state, unit, each), why_not_attack(state, unit, each))
            )
            raise Refused(code, unit, next(faulty, cell))
    if more and all(fire_in_battle(state, unit, cells) for unit in units):
        raise Refused("one-hex")
    if defenders and (more or not data.combat.part_of_stack):
        raise Refused("whole-stack")
    for unit in defenders:
        is_there = unit in state.defenders(cell, state.profile[units[0]].side) and defenders.count(unit) == 1
        refuse_if(None if is_there else "not-a-defender", unit, cell)
