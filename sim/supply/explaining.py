"""A unit's supply line, or what cuts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sim.core.reasons import Reason
from sim.position.lines import line_words
from sim.position.lookup import hex_name
from sim.position.overlays import hexes_where, neutral_region, shut_straits, zones_for
from sim.position.state import State
from sim.rules.procedures import Leg
from sim.scenario.scenario import NOBODY
from sim.supply.tracing import Ignoring, Level, Trace, row_sources, sources, supply_rules, trace

_MOST_CITED = 8


@dataclass(frozen=True)
class SupplyStatus:
    """`route` runs from the unit to its source. Without supply, `cut_at` has hexes that break the line."""

    level: Level
    route: tuple[str, ...]
    reasons: tuple[Reason, ...]
    cut_at: tuple[str, ...] = ()


def supply_status(state: State, unit: int) -> SupplyStatus:
    scenario, side, cell = state.scenario, state.profile[unit].side, state.at[unit]
    rules = scenario.rules.data.supply
    if rules is None:
        return SupplyStatus("full", (), (Reason("Supply", "this ruleset has no supply rules", "house"),))
    if scenario.sources[side] is None:
        effect = f"the scenario gives {scenario.sides[side]} no sources, so it is always in full supply"
        return SupplyStatus("full", (), (rules.reason(effect),))
    if not state.profile[unit].needs_supply:
        return SupplyStatus("full", (), (rules.reason(f"{state.units[unit].type} units need none"),))
    for limited_too in (False, True):
        traced = trace(state, side, sources(state, side, limited_too))
        if traced.supplied[cell]:
            route, reasons = traced.cells(cell), _line_reasons(state, side, traced, cell, limited_too)
            return SupplyStatus("limited" if limited_too else "full", tuple(map(state.label, route)), reasons)
    return _cut_off(state, side, cell)


def _line_reasons(state: State, side: int, traced: Trace, cell: int, limited: bool) -> tuple[Reason, ...]:
    rules, source = supply_rules(state), traced.cells(cell)[-1]
    level = "limited" if limited else "unlimited"
    rows = [
        row
        for row in rules.sources
        if row.level == level and (hexes := row_sources(state, side, row)) is not None and hexes[source]
    ]
    article = "a" if limited else "an"
    reasons = [(rows[0] if rows else rules).reason(f"{hex_name(state, source)} is {article} {level} source")]
    for leg, cells in traced.line(cell):
        length, most = len(cells) - 1, f" (at most {leg.hexes})" if leg.hexes is not None else ""
        reasons.append(
            leg.reason(f"{length} hex{'es' * (length != 1)}{most} to {hex_name(state, cells[-1])}")
        )
        for here, there in pairwise(cells):
            situation = state.terrain.step(
                line_words(state, side, leg), here, state.terrain.grid.direction_of[there - here]
            )
            reasons += state.scenario.rules.bans["supply"].waivers(situation)
    return tuple(dict.fromkeys(reasons))


def _cut_off(state: State, side: int, cell: int) -> SupplyStatus:
    rules = supply_rules(state)
    attempts: tuple[Ignoring, ...] = ("enemy", "terrain")
    for ignoring in attempts:
        for origins in (sources(state, side, True), sources(state, side, True, ignoring)):
            traced = trace(state, side, origins, ignoring)
            if traced.supplied[cell] and (breaks := list(_breaks(state, side, traced, cell))[-_MOST_CITED:]):
                source = hex_name(state, traced.cells(cell)[-1])
                reasons = [rules.reason(f"every line is cut; the shortest would come from {source}")]
                reasons += dict.fromkeys(reason for _, reason in breaks)
                return SupplyStatus(
                    "none", (), tuple(reasons), tuple(dict.fromkeys(state.label(c) for c, _ in breaks))
                )
    if not sources(state, side, True).any():
        return SupplyStatus("none", (), (rules.reason(f"{state.scenario.sides[side]} holds no source"),))
    limits = [
        leg.reason(f"at most {leg.hexes} hexes, which is too few")
        for leg in rules.legs
        if leg.hexes is not None
    ]
    return SupplyStatus("none", (), (rules.reason("no line from a source reaches this far"), *limits))


def _breaks(state: State, side: int, traced: Trace, cell: int) -> Iterator[tuple[int, Reason]]:
    """What the real position puts in the way of a line that was traced without it."""
    rules, source = supply_rules(state), traced.cells(cell)[-1]
    if not sources(state, side, True)[source]:
        yield (
            source,
            rules.reason(
                f"{state.scenario.sides[side]} does not control the source {hex_name(state, source)}"
            ),
        )
    for leg, cells in traced.line(cell):
        words = line_words(state, side, leg)
        for here, there in pairwise(cells):
            if not (here == source and rules.sources_exempt):
                yield from ((here, reason) for reason in _no_exit(state, side, leg, here))
            situation = state.terrain.step(words, here, state.terrain.grid.direction_of[there - here])
            yield from ((there, reason) for reason in state.scenario.rules.bans["supply"].refusals(situation))
            yield from ((there, reason) for reason in _no_entry(state, side, leg, there))


def _no_exit(state: State, side: int, leg: Leg, cell: int) -> Iterator[Reason]:
    zones, name = state.scenario.rules.data.zones, hex_name(state, cell)
    for row in supply_rules(state).dead_ends:
        if hexes_where(state, side, row, line_words(state, side, leg))[cell]:
            yield row.reason(f"supply enters {name} but does not leave it")
    if zones and zones.supply.effect != "none" and _in_zone(state, side, leg, cell):
        yield zones.reason(f"supply cannot pass {name}")
    if (
        "straits" in leg.avoid
        and cell in shut_straits(state, side)
        and (straits := state.scenario.rules.data.straits)
    ):
        yield straits.reason(f"no passage through {name} without control of both shores")


def _no_entry(state: State, side: int, leg: Leg, cell: int) -> Iterator[Reason]:
    data, name, control = state.scenario.rules.data, hex_name(state, cell), state.control[cell]
    if (region := neutral_region(state, cell, side)) and data.neutrals:
        yield data.neutrals.reason(f"{name} is in neutral {region}")
    elif "enemy-units" in leg.avoid and (enemies := state.defenders(cell, side)):
        yield leg.reason(f"{', '.join(state.units[unit].id for unit in enemies)} holds {name}")
    elif "enemy-control" in leg.avoid and control not in (NOBODY, side):
        yield leg.reason(f"{state.scenario.sides[control]} controls {name}")
    elif "uncontrolled" in leg.avoid and control != side:
        yield leg.reason(f"{state.scenario.sides[side]} does not control {name}")
    elif "contact" in leg.avoid and any(
        state.enemy_holds(near, side) for _, near in state.terrain.neighbours(cell)
    ):
        yield leg.reason(f"{name} is next to the enemy")
    elif data.zones and data.zones.supply.effect == "closed" and _in_zone(state, side, leg, cell):
        yield data.zones.reason(f"supply cannot pass {name}")


def _in_zone(state: State, side: int, leg: Leg, cell: int) -> bool:
    zones = state.scenario.rules.data.zones
    return (
        zones is not None
        and "zones" in leg.avoid
        and bool(zones_for(state, side, zones.supply.friends_cancel)[cell])
    )
