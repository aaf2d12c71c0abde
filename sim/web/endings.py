"""What each result of an attack would mean for the player who makes it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sim.core.words import counted
from sim.engine import (
    ATTACKER_WINS,
    DEFENDER_WINS,
    NONE,
    Engagement,
    Peril,
    Position,
    Toll,
    cargo_of,
    facts_of,
    is_culled,
    last_rolls,
    least_losses,
    opening_round,
    passing,
    perils_of,
    tolls,
)
from sim.rules.battle import Result
from sim.rules.effects import Act, Effect
from sim.rules.matching import matches
from sim.web.english import condition_text, sentence, with_and
from sim.web.figures import decimal

_MOST_NAMED = 2


class Ending(NamedTuple):
    """`name` is as in `Odds.final`. `lost` are the attackers that are lost whatever their owner chooses."""

    name: str
    chance: Fraction
    words: str
    lost: list[int]


class _Party(NamedTuple):
    """Those of one side that suffer a result. `role` is theirs in the last roll."""

    who: str
    role: str
    side: int
    units: Sequence[int]
    toll: Toll
    perils: Sequence[Peril]
    retreat_costs: dict[int, int]


def endings(engagement: Engagement, choice: int = NONE) -> list[Ending]:
    state, opening = engagement.state, opening_round(engagement, choice)
    table = state.scenario.rules.tables[opening.table]
    our_perils, their_perils = perils_of(engagement, table, opening)
    exposed, defenders, found = engagement.exposed(engagement.attackers), engagement.defenders, []
    our_perils = tuple(our_perils[engagement.attackers.index(unit)] for unit in exposed)
    for last, name, chance in last_rolls(table, opening):
        result, order = table.results[name], -1 if last.countering else 1
        roles, asked = ("attacker", "defender")[::order], least_losses(table, last, name)
        our_toll, their_toll = (
            toll._replace(owed=enemy_loss) if toll.fate.match else toll
            for toll, enemy_loss in zip(tolls(last, result)[::order], asked[::-1], strict=True)
        )
        costs = {
            unit: peril.retreat_cost((name, last.countering))
            for unit, peril in zip((*exposed, *defenders), our_perils + their_perils, strict=True)
        }
        ours = _Party("you", roles[0], engagement.side, exposed, our_toll, our_perils, costs)
        theirs = _Party(
            "they", roles[1], state.profile[defenders[0]].side, defenders, their_toll, their_perils, costs
        )
        enemy = _doomed(state, theirs, True)
        own = _doomed(state, ours, len(enemy) == len(defenders) or bool(their_toll.fate.retreat))
        clauses = [*_clauses(state, theirs, result, enemy), *_clauses(state, ours, result, own)]
        spared = not exposed and any(act.who == ours.role for act in result.acts(""))
        words = sentence("; ".join(clauses) or "no effect" + " on units that only fire" * spared)
        found.append(
            Ending(f"{name} on the counterattack" if last.countering else name, chance, words, [*own])
        )
    return found


def meanings_of(engagement: Engagement, choice: int) -> dict[str, str]:
    table = engagement.state.scenario.rules.tables[opening_round(engagement, choice).table]
    countered = {
        name: f"They counterattack at {result.column or 'face value'}"
        for name, result in table.results.items()
        if result.counterattack
    }
    return countered | {end.name: end.words for end in endings(engagement, choice)}


def _owes_all(state: Position, party: _Party) -> bool:
    """Whether the debt is still unpaid when just the cheapest unit, or last step, is left."""
    toll, strengths = party.toll, list(map(state.strength, party.units))
    if toll.fate.match == "steps":
        return toll.owed > sum(strengths) - min(state.units[unit].strengths[-1] for unit in party.units)
    values = strengths if toll.fate.match else toll.values
    return toll.owed > sum(values) - min(values)


def _doomed(state: Position, party: _Party, emptied: bool) -> dict[int, str]:
    """Each unit that is sure to be lost, and why if the result does not say."""
    fate, units, found = party.toll.fate, party.units, {}
    left = {unit: max(state.hits_left(unit) - fate.steps_each, 0) for unit in units}
    if fate.eliminated or fate.steps >= sum(left.values()) or (party.toll.owed and _owes_all(state, party)):
        return dict.fromkeys(units, "")
    for unit, peril in zip(units, party.perils, strict=True):
        unavoidable = max(fate.steps - sum(left.values()) + left[unit], 0)
        if not left[unit] or is_culled(peril, fate):
            found[unit] = ""
        elif peril.landing and not (emptied and peril.fits):
            found[unit] = " (no landing)"
        elif party.retreat_costs[unit] + unavoidable >= left[unit]:
            found[unit] = " (no retreat)"
    return found


def _clauses(state: Position, party: _Party, result: Result, doomed: dict[int, str]) -> Iterator[str]:
    """In the order of the result's own effects."""
    who, everyone = party.who, len(doomed) == len(party.units)
    if doomed:
        many = everyone and len(doomed) > _MOST_NAMED
        names = f"all {len(doomed)} units" if many else with_and(state.ids(doomed))
        yield f"{who} lose {names}{next(iter(doomed.values()))}"
    others = [unit for unit in party.units if unit not in doomed]
    acts = [act for act in result.acts("") if act.who == party.role]
    if deeds := [deed for act in acts if (deed := _deed(state, party, act, others))]:
        subject = (
            "the rest" if doomed and not everyone and not (party.toll.owed or party.toll.fate.steps) else who
        )
        yield f"{subject} {with_and(deeds)}"


def _deed(state: Position, party: _Party, act: Act, units: Sequence[int]) -> str:
    """One act, as a verb in the plural; nothing if it would touch none of the units."""
    effect, toll = act.effect, party.toll
    touched = passing(state, effect.units, units)
    if not matches(effect.when, facts_of(state, NONE, side=party.side)):
        return ""
    if not touched and (effect.units or effect.each or act.key not in ("set", "roll", "score", "enter")):
        return ""
    only = f" ({with_and(state.ids(touched))} only)" * (len(touched) < len(units))
    each = " each" * (effect.each and len(touched) > 1)
    if act.key in ("exchange", "match"):
        return f"lose {effect.match or 'units'} worth at least {decimal(toll.owed)}" * bool(toll.owed)
    if act.key == "retreat":
        return _retreat(state, party, effect, touched) + only
    dice = state.scenario.rules.data.dice
    return {
        "steps": f"lose {counted(effect.steps, 'step')}{each}",
        "restore": f"regain {counted(effect.restore, 'step')}",
        "status": f"become {with_and(effect.status)}".replace("-", " "),
        "clear": f"are no longer {with_and(effect.clear)}".replace("-", " "),
        "leave": "leave the map",
        "enter": "may bring on reinforcements",
        "set": f"make {with_and([condition_text(name, value, ' ') for name, value in effect.set.items()])}",
        "score": f"{'gain' if effect.score > 0 else 'lose'} {abs(effect.score)} VP{each}",
        "roll": f"roll for {dice[effect.roll].row if effect.roll else ''}{each}",
    }.get(act.key, "") + only


def _retreat(state: Position, party: _Party, effect: Effect, units: Sequence[int]) -> str:
    costly = [unit for unit in units if party.retreat_costs[unit]]
    words = f"retreat {counted(effect.retreat, 'hex')}"
    if effect.stand_fast is not None and passing(state, effect.stand_fast, units):
        return (
            "lose a step, standing fast or retreating"
            if costly == units
            else f"{words}, or lose a step to stand fast"
        )
    return words + f", at a loss to {with_and(state.ids(costly))}" * bool(costly)


def duel_meanings(state: Position, unit: int, cell: int) -> dict[str, str]:
    engagement, holdings = Engagement(state, [unit], cell), state.scenario.rules.data.holdings
    if not (engagement.garrison and holdings):
        prize = f"They lose {with_and(state.ids(engagement.defenders))}"
    elif state.profile[unit].words.isdisjoint(holdings.taken_by):
        prize = "It loses its work in hand, but is not taken"
    else:
        prize = "You take it"
    lost = with_and(state.ids([unit, *cargo_of(state, unit)]))
    return {ATTACKER_WINS: prize, DEFENDER_WINS: f"You lose {lost}"}
