"""A unit's supply line, or what cuts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sim.core.reasons import Reason
from sim.core.words import listed
from sim.engine.overlays.control import hexes_where
from sim.engine.overlays.lines import line_words
from sim.engine.overlays.zones import enemy_zones
from sim.engine.state.lookup import hex_name
from sim.engine.state.position import Position
from sim.engine.supply.network import supply_rules
from sim.engine.supply.tracing import Ignoring, Trace, row_sources, sources, trace
from sim.engine.wording.obstacles import why_avoided, why_strait_is_shut, zone_exceptions
from sim.rules.facts import Level
from sim.rules.procedures import Leg

_MOST_CITED = 8


@dataclass(frozen=True)
class SupplyStatus:
    """`route` runs from the unit to its source. Without supply, `cut_at` has hexes that break the line."""

    level: Level
    route: tuple[str, ...]
    reasons: tuple[Reason, ...]
    cut_at: tuple[str, ...] = ()


def supply_status(state: Position, unit: int) -> SupplyStatus:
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


def _line_reasons(state: Position, side: int, traced: Trace, cell: int, limited: bool) -> tuple[Reason, ...]:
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
        most += f" (within {leg.points} MP)" * (leg.points is not None)
        reasons.append(
            leg.reason(f"{length} hex{'es' * (length != 1)}{most} to {hex_name(state, cells[-1])}")
        )
        for here, there in pairwise(cells):
            reasons += _exceptions(state, side, leg, here, there)
    return tuple(dict.fromkeys(reasons))


def _exceptions(state: Position, side: int, leg: Leg, here: int, there: int) -> Iterator[Reason]:
    """Whatever might have stopped one step of a line, and why it does not."""
    terrain, words, zones = state.terrain, line_words(state, side, leg), state.scenario.rules.data.zones
    step = terrain.step(words, here, terrain.grid.direction_of[there - here])
    yield from state.scenario.rules.bans["supply"].waivers(step)
    for row in supply_rules(state).dead_ends:
        if waiver := row.waiver(step._replace(hex=step.origin), f"the dead end in {hex_name(state, here)}"):
            yield waiver
    if zones and zones.supply.effect != "none" and "zones" in leg.avoid:
        yield from zone_exceptions(state, side, here)
        if enemy_zones(state, side)[here]:
            why = "a source is exempt" if _in_zone(state, side, leg, here) else "a friendly unit cancels it"
            yield zones.reason(f"supply passes {hex_name(state, here)}, as {why}")


def _cut_off(state: Position, side: int, cell: int) -> SupplyStatus:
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
    limits += [
        leg.reason(f"at most {leg.points} MP, which is too few")
        for leg in rules.legs
        if leg.points is not None
    ]
    limits += [
        leg.reason(f"needs a supplied {listed(leg.start_at)} unit to start from")
        for leg in rules.legs
        if leg.start_at
    ]
    return SupplyStatus("none", (), (rules.reason("no line from a source reaches this far"), *limits))


def _breaks(state: Position, side: int, traced: Trace, cell: int) -> Iterator[tuple[int, Reason]]:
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


def _no_exit(state: Position, side: int, leg: Leg, cell: int) -> Iterator[Reason]:
    zones, name = state.scenario.rules.data.zones, hex_name(state, cell)
    for row in supply_rules(state).dead_ends:
        if hexes_where(state, side, row, line_words(state, side, leg))[cell]:
            yield row.reason(f"supply enters {name} but does not leave it")
    if zones and zones.supply.effect != "none" and _in_zone(state, side, leg, cell):
        yield _zone_refusal(state, cell)
    if "straits" in leg.avoid:
        yield from why_strait_is_shut(state, side, cell)


def _no_entry(state: Position, side: int, leg: Leg, cell: int) -> list[Reason]:
    zones, reasons = state.scenario.rules.data.zones, why_avoided(state, side, leg, leg.avoid, cell)
    if not reasons and zones and zones.supply.effect == "closed" and _in_zone(state, side, leg, cell):
        return [_zone_refusal(state, cell)]
    return reasons


def _zone_refusal(state: Position, cell: int) -> Reason:
    zones = state.scenario.rules.data.zones
    assert zones
    return zones.reason(f"supply cannot pass {hex_name(state, cell)}, which is in an enemy zone")


def _in_zone(state: Position, side: int, leg: Leg, cell: int) -> bool:
    zones = state.scenario.rules.data.zones
    return (
        zones is not None
        and "zones" in leg.avoid
        and bool(enemy_zones(state, side, zones.supply.friends_cancel)[cell])
    )
