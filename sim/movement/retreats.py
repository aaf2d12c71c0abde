"""Where a unit may go when a battle moves it."""

from sim.core.reasons import Reason
from sim.position.lookup import hex_name
from sim.position.obstacles import why_avoided
from sim.position.overlays import enemy_zones, neutral_region
from sim.position.state import State
from sim.rules.procedures import Obstacle


def may_step(state: State, unit: int, direction: int) -> bool:
    """Whether no ban closes a step to the unit, whatever it costs."""
    return bool(
        state.terrain.open_steps("move", state.profile[unit].words).item(state.at[unit]) >> direction & 1
    )


def retreat_cells(
    state: State, unit: int, battle: int | None = None, friendly_only: bool = False
) -> list[int]:
    """Open neighbours with room. From a `battle` they lead further away; an attacker's may also flank it.

    With `friendly_only` they must be the side's own, and zones of control do not matter.
    """
    terrain, profile, here = state.terrain, state.profile[unit], state.at[unit]
    side, zones = profile.side, state.scenario.rules.data.zones
    allowed = terrain.open_steps("move", profile.words).item(here) & terrain.open_steps(
        "retreat", profile.words
    ).item(here)
    cells = [
        cell
        for direction, cell in terrain.neighbours(here)
        if allowed >> direction & 1
        and not state.enemy_holds(cell, side)
        and state.has_room(unit, cell)
        and not neutral_region(state, cell, side)
    ]
    if battle is not None:
        distance = terrain.grid.distance(battle, here)
        least = 1 if distance == 1 and state.enemy_holds(battle, side) else distance + 1
        cells = [cell for cell in cells if terrain.grid.distance(battle, cell) >= least]
    if friendly_only:
        return [cell for cell in cells if state.control[cell] == side]
    if zones and zones.retreat.closed and cells:
        zoned, cancel = enemy_zones(state, side), zones.retreat.friends_cancel
        cells = [cell for cell in cells if not zoned[cell] or (cancel and state.holder[cell] == side)]
    return cells


def why_no_retreat(state: State, unit: int, battle: int | None, only: int | None = None) -> list[Reason]:
    """What closes each neighbour, or `only` one, to a retreat from a `battle` or to a friendly hex."""
    rules, profile, here = state.scenario.rules, state.profile[unit], state.at[unit]
    open_cells, zones = retreat_cells(state, unit, battle, battle is None), rules.data.zones
    reasons: list[Reason] = []
    for direction, cell in state.terrain.neighbours(here):
        if cell in open_cells or only not in (None, cell):
            continue
        step, name = state.terrain.step(profile.words, here, direction), hex_name(state, cell)
        found = rules.bans["move"].refusals(step) + rules.bans["retreat"].refusals(step)
        avoid: list[Obstacle] = ["enemy-units", "uncontrolled"] if battle is None else ["enemy-units"]
        found = found or why_avoided(state, profile.side, rules.data.movement, avoid, cell)
        if not found and not state.has_room(unit, cell):
            rules.stacking.evaluate(step, reasons=found)
        if not found and zones and zones.retreat.closed and enemy_zones(state, profile.side)[cell]:
            found = [zones.reason(f"{name} is in an enemy zone")]
        reasons += found or [rules.data.movement.reason(f"{name} is no further from the battle")]
    return list(dict.fromkeys(reasons))
