"""A hash of a position by names and labels, so that it does not depend on how arrays are laid out."""

import hashlib
import json

import numpy as np

from sim.game.choices import deciding_side
from sim.position.state import ALL_SPENT, ASHORE, State
from sim.rules.facts import ENGINE_WORDS

_LENGTH = 32


def digest(state: State) -> str:
    scenario, ids = state.scenario, [unit.id for unit in state.units]

    def labels(cells: object) -> list[str]:
        return sorted(map(state.label, np.flatnonzero(cells).tolist()))  # type: ignore[arg-type]

    def describe(unit: int) -> list[object]:
        profile, spent = state.profile[unit], state.spent[unit]
        return [
            ids[unit],
            scenario.sides[profile.side],
            profile.type,
            state.label(state.at[unit]),
            str(state.strength(unit)),
            sorted(profile.statuses | (profile.words & ENGINE_WORDS)),
            state.damage[unit],
            state.isolated[unit],
            "all" if spent >= ALL_SPENT else scenario.points(spent),
            scenario.points(state.flown[unit]),
            None if state.carrier[unit] == ASHORE else ids[state.carrier[unit]],
            unit in state.moved,
            unit in state.fought,
            state.label(state.aims[unit]) if unit in state.aims else None,
        ]

    def tally(key: object) -> object:
        return (
            [state.label(part) if isinstance(part, int) else part for part in key]
            if isinstance(key, tuple)
            else [key]
        )

    position = {
        "when": [
            state.turn,
            scenario.sides[state.phasing],
            state.phase,
            scenario.sides[deciding_side(state)],
        ],
        "result": [bool(state.verdict), None if state.winner is None else scenario.sides[state.winner]],
        "units": sorted((describe(unit) for force in state.forces for unit in force), key=str),
        "waiting": sorted(ids[unit] for unit in state.waiting),
        "control": {name: labels(state.controllers() == side) for side, name in enumerate(scenario.sides)},
        "explored": [labels(knowledge.explored) for knowledge in state.knowledge],
        "losses": dict(zip(scenario.sides, map(str, state.losses), strict=True)),
        "neutral": sorted(state.neutral),
        "attacked": sorted(map(state.label, state.attacked_hexes)),
        "tallies": sorted(([tally(key), str(used)] for key, used in state.tallies.items()), key=str),
        "breakthroughs": [
            [state.label(cell), [ids[unit] for unit in units]] for cell, units in state.breakthroughs
        ],
        "building": {state.label(cell): [type, str(done)] for cell, (type, done) in state.building.items()},
        "pending": sorted((action.to_json() for action in state.tasks[0].options(state)), key=str)
        if state.tasks
        else [],
    }
    return hashlib.sha256(json.dumps(position, sort_keys=True, default=str).encode()).hexdigest()[:_LENGTH]
