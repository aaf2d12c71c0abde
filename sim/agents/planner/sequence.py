"""What the turns ahead allow and bring, read from the phases' records."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.engine import NONE, Position, at_moment, facts_of, sides_affected
from sim.rules.effects import Effect, Who
from sim.rules.phases import PhaseRule


class Moment(NamedTuple):
    """The start or the end of a side's phase. They sort in the order of play."""

    turn: int
    side: int
    phase_number: int
    is_end: bool = False

    def seen_from(self, state: Position) -> Position:
        return at_moment(state, self.turn, self.side, self.phase_number)


class Timed(NamedTuple):
    """An effect that the sequence of play sets off. One that is `in_phase` is skipped with its phase."""

    moment: Moment
    effect: Effect
    who: Who
    in_phase: bool

    def falls_on(self, then: Position, side: int) -> bool:
        return side in sides_affected(then, self.effect, self.effect.who or self.who, self.moment.side)


def timetable_of(state: Position, turn: int) -> Iterator[Timed]:
    """A turn's effects on chosen units."""
    data, sides = state.scenario.rules.data, range(len(state.forces))
    lists: list[tuple[Moment, list[Effect], Who, bool]] = [
        (Moment(turn, side, number, is_end), phase.at_end if is_end else phase.at_start, "own", True)
        for side in sides
        for number, phase in enumerate(data.phases)
        for is_end in (False, True)
    ]
    lists += [(lists[0][0], data.turn_start, "all", False), (lists[-1][0], data.turn_end, "all", False)]
    for moment, effects, who, in_phase in lists:
        yield from (Timed(moment, effect, who, in_phase) for effect in effects if effect.units)


def is_played(state: Position, moment: Moment) -> bool:
    """Whether its phase would be, if nothing but the calendar changed."""
    phase = state.scenario.rules.phases[moment.phase_number]
    if not phase.is_conditional:
        return True
    return phase.row.applies(facts_of(moment.seen_from(state), NONE))


def phases_of(state: Position, turn: int, side: int, first: int = 0) -> Iterator[PhaseRule]:
    """Those of a side's turn that would be played, from the `first` on, but for exploitation."""
    for number, phase in enumerate(state.scenario.rules.phases[first:], first):
        if (
            (phase.marches or phase.fights)
            and not phase.exploits
            and is_played(state, Moment(turn, side, number))
        ):
            yield phase


def at_phase(state: Position, phase: PhaseRule) -> Position:
    """The same position, in another phase of the side's turn."""
    return at_moment(state, state.turn, state.phasing, state.scenario.rules.phases.index(phase))


def next_fight(state: Position) -> PhaseRule | None:
    """This phase or a later one of this turn, if battles will be fought in it."""
    data = state.scenario.rules.data
    if data.table is None:
        goes_on = data.duel and data.movement.in_parts and not (data.zones and data.zones.movement.stop)
        return state.phase if goes_on and state.phase.declares else None
    if state.phase.fights:
        return state.phase
    later = phases_of(state, state.turn, state.phasing, state.phase_number + 1)
    return next((phase for phase in later if phase.fights), None)


def fights_before_moving(state: Position) -> bool:
    """Whether some units must be beside the enemy as a turn begins, if they are to attack in it."""
    for phase in state.scenario.rules.phases:
        if phase.fights or (phase.declares and state.scenario.rules.data.duel):
            return True
        if phase.marches and not phase.row.units:
            break
    return False
