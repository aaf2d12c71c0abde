"""Where a unit may go when a battle moves it."""

from sim.position.overlays import enemy_zones, neutral_region
from sim.position.state import State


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
