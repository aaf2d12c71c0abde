"""Tasks in which units queue: for bridges, and for trains and ships."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from sim.study.suite2 import landscape
from sim.study.suite2.field import Field, Hex, Hexes, each, nearest, union
from sim.study.suite2.flows import Service, Traffic
from sim.study.suite2.landscape import Lots, Unfit
from sim.study.suite2.task import MOVER, MOVES, Counter, Task

_TURNS = range(3, 15)


def bridge(field: Field, lots: Lots, tier: int) -> Task:
    """Get a column over rivers, whose bridges each pass one unit a turn, and into the dearest goals."""
    units, columns, rows = (8, 12, 16)[tier], field.columns, field.rows
    rivers = ((5,), (7,), (6, 13))[tier]
    for column in rivers:
        parts = landscape.barrier(field, lots, column)
        narrows = union(part for part in parts if part.bit_count() == 1)
        bridges = union(lots.hexes(field, narrows, (2, 3, 4)[tier], apart=(4, 4, 3)[tier]))
        field.terrain["bridge"] |= bridges
        field.terrain["water"] |= union(parts) & ~bridges
    landscape.scatter(field, lots, "woods", 12)
    landscape.scatter(field, lots, "crags", 4)
    goals = landscape.goals(field, lots, field.box(rivers[-1] + 2, columns), units + 2 + tier, apart=1)
    north = lots.choice((0, rows - 4 - tier))
    starts = lots.hexes(
        field, field.box(rivers[0] - 4, rivers[0], north, north + 4 + tier) & field.land, units
    )
    return _tight("common", field, starts, goals, ())


def transport(field: Field, lots: Lots, tier: int) -> Task:
    """Share out a railway and a ferry, each with a capacity, and march the rest."""
    units, columns, rows = (7, 11, 15)[tier], field.columns, field.rows
    shore, middle = rows - 4 - tier, columns // 2
    water = field.terrain["water"] = _strait(field, lots, shore)
    mainland = field.joined(field.hex(0, 0), ~water)
    island, coast = field.all & ~(mainland | water), field.beside(water)
    field.terrain["crags"] = field.box(middle - 1, middle + 1) & mainland
    field.terrain["crags"] &= ~field.box(0, columns, (way := lots.below(shore)), way + 1)
    west, east = mainland & field.box(0, middle - 1), mainland & field.box(middle + 2, columns)
    stations = [
        *lots.hexes(field, west & ~coast, 1 + (tier > 0), apart=4),
        *lots.hexes(field, east & ~coast, 1 + (tier > 0), apart=4),
    ]
    field.railroad = _track(field, sorted(stations), mainland)
    field.terrain["station"] = union(stations)
    ports = [lots.hex(area & coast) for area in (west, east)] + lots.hexes(field, island & coast, 2, middle)
    field.terrain["port"] = union(ports)
    landscape.scatter(field, lots, "woods", 12)
    goals = landscape.goals(field, lots, east, units * 2 // 3 + 1, apart=1)
    goals |= landscape.goals(field, lots, island, units // 2 + 1)
    starts = lots.hexes(field, west & field.bare, units)
    rail, sea = (1, 1 + lots.below(2), 2)[tier], (1, 1, 1 + lots.below(2))[tier]
    services = (Service("rail", union(stations), rail), Service("sea", union(ports), sea))
    capacities = {"side": {MOVER: {"rail_capacity": rail, "sea_capacity": sea}}}
    return _tight("transport", field, starts, goals, services, keys=capacities)


def _strait(field: Field, lots: Lots, row: int) -> Hexes:
    """Unbroken water from the west edge to the east."""
    return union(field.box(c, c + 1, row - (lots.below(3) == 0), row + 2) for c in range(field.columns))


def _track(field: Field, stations: Sequence[Hex], land: Hexes) -> list[Hex]:
    track = [stations[0]]
    for _, station in pairwise(stations):
        rings = list(field.ripples(station, land, 0))
        while track[-1] != station:
            track.append(nearest(field.beside(track[-1]), rings, track[-1]))
    return track


def _tight(
    rules: str,
    field: Field,
    starts: list[Hex],
    goals: dict[Hex, int],
    services: Sequence[Service],
    **more: Any,
) -> Task:
    """With the fewest turns in which three quarters of the units can score."""
    traffic = Traffic(field, starts, MOVES["infantry"], goals, services)
    for turns in _TURNS:
        best, answer = traffic.solve(turns)
        scoring = {step.to for steps in answer for step in steps} & set(each(field.terrain["goal"]))
        if 4 * len(scoring) >= 3 * len(starts):
            return Task(
                rules, field, [Counter("infantry", hex) for hex in starts], goals, answer, best, best, **more
            )
    raise Unfit
