"""The special moves open to some units."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim.engine.basing import base_aspects
from sim.engine.movement.bookings import ARRIVING
from sim.engine.movement.riders import Kind, Rider
from sim.engine.movement.services import Service, service_aspects, service_of
from sim.engine.movement.special import room_on, why_not_ride
from sim.engine.orders import ONE_UNIT, Verb, order
from sim.engine.overlays.bits import EVERYWHERE, Bits, bits_of
from sim.engine.stacking import room_needed
from sim.engine.state.aspects import ANYTHING, ROOM
from sim.engine.state.position import Position
from sim.rules.facts import Exact
from sim.rules.procedures import SpecialMove
from sim.scenario.units import Profile

Needs = int | tuple[int, Service, Exact]
"""The stacking points for which a move's end must have room; under quotas, the service and its load too."""
Offer = tuple[int, int, Bits, Needs]
"""A unit, its order less the cell, and where it may go if those hexes meet its needs."""


def usable_moves(state: Position, side: int, phase: str) -> list[SpecialMove]:
    """A phase's special moves, less those for which the side has no capacity or range at all."""
    values = state.scenario.profiles.side_values[side]
    return [
        move
        for move in state.scenario.rules.data.special_move
        if move.phase == phase
        and all(values[name] for name in (move.capacity, move.ride and move.ride.range) if name)
    ]


def offer_aspects(state: Position, move: SpecialMove, profiles: Iterable[Profile]) -> int:
    """What `special_offers` depends on, besides the units' marches and the bookings."""
    aspects = ANYTHING if move.target != "open" and state.scenario.rules.bans["attack"].probes else 0
    for profile in profiles:
        aspects |= service_aspects(state, move, profile) | (
            base_aspects(state, profile) if profile.pool else 0
        )
    return aspects


def special_offers(state: Position, move: SpecialMove, number: int, riders: Sequence[Rider]) -> list[Offer]:
    offers: list[Offer] = []
    services: dict[Kind, Service] = {}
    room, has_moved = room_on(state, state.phasing, move), state.has_moved
    verb, stays = order(Verb.SPECIAL_MOVE, 0, option=number), not move.ride
    for rider in riders:
        unit = rider.unit
        if has_moved[unit] or (room is not None and rider.load > room):
            continue
        if (service := services.get(rider.kind)) is None:
            service = services[rider.kind] = service_of(state, move, rider.kind)
        if why_not_ride(state, rider, service, room):
            continue
        free, unlimited = service.destinations(state, rider)
        if stays and free >> state.at[unit] & 1:  # staying needs no room
            unlimited = 1 << state.at[unit]
            free ^= unlimited
        for cells, size in ((free, room_needed(state, unit)), (unlimited, 0)):
            if cells:
                needs = (size, service, service.weighs and state.strength(unit)) if service.quotas else size
                offers.append((unit, verb + unit * ONE_UNIT, cells, needs))
    return offers


def cells_meeting(state: Position, unit: int, needs: Needs) -> Bits:
    if isinstance(needs, tuple):
        return cells_meeting(state, unit, needs[0]) & ~needs[1].over_quota(state, unit, ARRIVING)
    return state.cached(ROOM, needs, _with_room, state, needs) if needs else EVERYWHERE


def _with_room(state: Position, size: int) -> Bits:
    return bits_of(np.frombuffer(state.load, np.int32) + size <= state.terrain.stacking_limits)
