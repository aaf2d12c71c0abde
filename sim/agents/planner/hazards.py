"""Effects that fall on a unit for where it stands, as a turn goes by: losing steps, and recovering."""

from collections.abc import Iterator

from sim.agents.planner.commands import command_in
from sim.agents.planner.effects import Prospect, deadly_effects, prospect_of, timed_effects
from sim.agents.planner.kernels.layout import NONE, Draft, Records, Ways
from sim.agents.planner.sequence import Moment, is_played, timetable_of
from sim.agents.planner.stakes import Stakes
from sim.engine import RULES, Position, hexes_where, unit_facts
from sim.rules.effects import Effect
from sim.rules.facts import UNSUPPLIED
from sim.rules.matching import reads_ground, signed
from sim.rules.procedures import Reprieve
from sim.rules.rules import words_tested
from sim.scenario.scenario import Scenario

_RECOVERY = 0.5  # of a unit's worth, for being rid of a status that hampers it
_BEARABLE = 0.5  # of its worth: the most that it will pay in a turn to cross bad ground
_STRANDED = 0.35  # of its worth
_DEADLY = 0.5  # of a step, on average, for a turn out of supply


def _hazards(scenario: Scenario) -> list[tuple[Effect, Prospect]]:
    """Only those statuses are worth curing that a battle inflicts, or that a ban names."""
    rules = scenario.rules
    results = [act for table in rules.tables for result in table.results.values() for act in result.acts("")]
    ills = words_tested((), [test for ban in rules.data.ban for test in ban.when])
    ills = ills.union(*(act.effect.status for act in results))
    found = []
    for effect in timed_effects(scenario):
        prospect = prospect_of(rules, effect)
        cures = {status: chance for status, chance in prospect.cures.items() if status in ills}
        if (prospect.lost or prospect.steps or cures) and not _traces_supply(effect):
            found.append((effect, prospect._replace(cures=cures)))
    return found


def starves(scenario: Scenario) -> bool:
    """Whether being out of supply can cost a unit its life."""
    supply = scenario.rules.data.supply
    return bool((supply and supply.isolation) or _wastage(scenario))


def _traces_supply(effect: Effect) -> bool:
    """Whether it falls only on units that cannot trace supply just then, as the kernels do for a plan."""
    return bool(effect.units) and all(
        any(test.in_supply == (not helps) for test, helps in signed([each])) for each in effect.units
    )


def _wastage(scenario: Scenario) -> float:
    """The mean steps that effects cost a unit for being out of supply."""
    effects = [
        each
        for each in deadly_effects(scenario)
        if UNSUPPLIED in words_tested((), each.units) or _traces_supply(each)
    ]
    return sum(
        [each.lost + each.steps for each in (prospect_of(scenario.rules, effect) for effect in effects)]
    )


def mark_dooms(stakes: Stakes, records: Records) -> None:
    """A unit that could not move at all out of supply is stranded until others open a line to it."""
    if stakes.state.scenario.rules.judges_supply and 0 in (paces := records["pace_left"].tolist()):
        records["doom"] = [_STRANDED * stakes.future * (not pace) for pace in paces]
    for unit in _doomed(stakes.state, stakes.friends):
        records["doom"][stakes.friends.index(unit)] = 1


def _doomed(state: Position, units: list[int]) -> list[int]:
    """Those that are likely to be lost unless they get back into supply."""
    rules, starved = state.scenario.rules, [unit for unit in units if UNSUPPLIED in state.profile[unit].words]
    if not (starved and rules.data.supply):
        return []
    if state.cached(RULES, "wastage", _wastage, state.scenario) >= _DEADLY:
        return starved
    isolation = rules.data.supply.isolation
    return [
        unit
        for unit in starved
        if isolation and not any(_spares(state, row, unit) for row in isolation.spared)
    ]


def _spares(state: Position, row: Reprieve, unit: int) -> bool:
    """For another turn, wherever the unit stands."""
    is_anywhere = all(test.model_fields_set <= {"unit", "why"} for test in row.tests)
    return is_anywhere and row.spares(unit_facts(state, unit), state.isolated[unit] + 1)


def _looming(state: Position, side: int) -> Iterator[tuple[Position, Effect, Prospect]]:
    """Those that would fall on a side before this phase comes round again, each with the position then."""
    hazards = state.cached(RULES, "hazards", _hazards, state.scenario)
    prospects = {id(effect): prospect for effect, prospect in hazards if not _asks_for_friends(effect)}
    now = Moment(state.turn, state.phasing, state.phase_number)
    for turn in range(state.turn, min(state.turn + 1, state.scenario.turns) + 1) if prospects else ():
        for timed in timetable_of(state, turn):
            moment, effect = timed[:2]
            is_due = id(effect) in prospects and now < moment <= now._replace(turn=now.turn + 1)
            if is_due and (not timed.in_phase or is_played(state, moment)):
                then = moment.seen_from(state)
                if timed.falls_on(then, side):
                    yield then, effect, prospects[id(effect)]


def _asks_for_friends(effect: Effect) -> bool:
    """Then it is for `leaders` to weigh, as the friends move too. Bad ground can be kept off without them."""
    return not reads_ground(effect.units) and any(
        command_in(probe) for test, helps in signed(effect.units) if not helps for probe in test.own_probes
    )


def weigh_hazards(stakes: Stakes, draft: Draft, ways: Ways) -> None:
    """Add to each option what its unit would gain or lose by standing there."""
    state, side, options = stakes.state, stakes.side, draft.options
    for then, effect, (lost, steps, _, cures) in _looming(state, side):
        for unit, record in zip(stakes.friends, draft.units, strict=False):
            own, words = slice(record["first"], record["last"]), state.profile[unit].words - {UNSUPPLIED}
            cure = sum(cures[ill] for ill in cures if ill in words) * bool(stakes.turns_left)
            harm = min(lost * record["worth"] + steps * record["step"], record["worth"])
            if gain := _RECOVERY * cure * record["worth"] - harm:
                cells = options["cell"][own]
                is_met = hexes_where(then, side, effect.units, words, unit)[cells]
                is_bearable = 0 < -gain < _BEARABLE * record["worth"]
                if not (is_bearable and _is_in_the_way(stakes, ways, record, cells[~is_met], -gain)):
                    options["fixed"][own] += gain * is_met


def _is_in_the_way(stakes: Stakes, ways: Ways, unit: Records, safe: Records, toll: float) -> bool:
    """Whether no safe cell is nearer to a goal that the unit is to take, so that waiting only puts it off.

    The goal must be worth the `toll` of each turn on the way.
    """
    if unit["goal"] == NONE or stakes.control[goal := ways.goals["cell"][unit["goal"]]] == stakes.side:
        return False
    ticks = ways.fields[unit["costs"], :, unit["goal"]]
    worth = max(stakes.prize[goal], stakes.aims.points(stakes.turns_left)[goal] / stakes.points_per_strength)
    is_worth_it = toll * ticks[unit["cell"]] * unit["speed"] < worth
    return bool(is_worth_it and (ticks[safe] >= ticks[unit["cell"]]).all())
