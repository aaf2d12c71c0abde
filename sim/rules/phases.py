"""A side's turn, as records that say what each phase allows."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class PhaseRule:
    name: str
    supplies: bool = False
    builds: bool = False
    places: bool = False
    marches: bool = False
    rides: bool = False
    fights: bool = False
    declares: bool = False  # war, and duels
    wears_down: bool = False  # by attrition
    exploits: bool = False  # only exploiting units march and fight


_ALLOWED = {
    "supply": ("supplies",),
    "production": ("builds",),
    "reinforcement": ("places",),
    "movement": ("marches", "rides", "declares"),
    "combat": ("fights", "wears_down"),
    "exploitation": ("marches", "fights", "exploits"),
    "redeployment": ("rides",),
}


def phase_rule(name: str) -> PhaseRule:
    return PhaseRule(name, **dict.fromkeys(_ALLOWED[name], True))


def phase_allowing(phases: Sequence[PhaseRule], what: str) -> str:
    """The name of a phase that allows something: one of `phases` if any does."""
    return next(phase.name for phase in (*phases, *map(phase_rule, _ALLOWED)) if getattr(phase, what))
