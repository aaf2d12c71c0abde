"""Random play, and what must hold after every action."""

import json
from collections import Counter

import sim
from sim.engine.basing import fits
from sim.engine.cargo import places_free
from sim.engine.procedures.exploitation import breakthroughs
from sim.engine.state.columns import ASHORE, OFF_MAP
from sim.game.questions import position_of
from tests.positions import unit
from tests.rules.oracles import China, World

MOST_DECISIONS = 100_000


def skirmish(seed):
    """A small, crowded game of either wargame, in which every procedure has its chance."""
    field = (China, World)[seed % 2](seed)
    more = {"seed": seed, "turns": 3, "victory": {"losses": 1}}
    extra = ("port", "sea", "town") if seed % 2 == 0 else ("port", "coast", "beach", "objective", "city")
    for hex in field.labels:
        field.hexes[hex] |= {name for name in extra if field.dice.random() < 0.2}
    if isinstance(field, China):
        values = {f"{kind}_capacity": 2 for kind in ("rail", "river", "sea", "air")}
        more["changes"] = [{"first": 2, "last": 2, "hexes": {"flood-light": field.labels[::5]}}]
    else:
        values = {"destroyers": 9, "transports": 9, "sea_supply": True, "training": 4}
        more["changes"] = [{"first": 2, "conditions": {"frozen": True}}]
        more["neutral"] = [field.REGION] * (seed % 3 == 0)
        for letter, home in (("r", field.friends[0]), ("b", min(field.enemies))):
            field.hexes[home] |= {"two-cities", "port"}
            field.units += [
                unit(f"{letter}-{t}", t, "2-5", home) for t in ("air", "naval", "airborne", "commando")
            ]
    field.units.append(unit("b-late", "infantry", "3-3", field.REGION, arrives=2))
    return field.game(side=dict.fromkeys(("red", "blue"), values | {"air_range": 3}), **more)


class Invariants:
    """A set-up may be overstacked, but play must never add to it."""

    def __init__(self, game):
        self._allowed = self._loads(position_of(game))

    @staticmethod
    def _loads(state):
        loads = Counter()
        for profile, cell, carrier in zip(state.profile, state.at, state.carrier, strict=True):
            if cell != OFF_MAP and profile.holds and carrier == ASHORE:
                loads[cell] += profile.size
        return loads

    def check(self, game):
        state = position_of(game)
        piling_up = {cell for cell, _ in breakthroughs(state)} if game.phase == "exploitation" else ()
        for cell, load in self._loads(state).items():
            assert load == state.load[cell]
            assert load <= max(state.terrain.stacking_limits[cell], self._allowed[cell]) or cell in piling_up
        on_map = [(cell, unit) for unit, cell in enumerate(state.at) if cell != OFF_MAP]
        assert sorted(on_map) == sorted(
            (cell, unit) for cell, stack in state.stacks.items() for unit in stack
        )
        for cell, number in on_map:
            self._check_unit(state, number, cell)

    @staticmethod
    def _check_unit(state, unit, cell):
        profile, carrier = state.profile[unit], state.carrier[unit]
        assert state.hits_left(unit) > 0
        if carrier != ASHORE:
            assert (state.at[carrier], state.profile[carrier].side) == (cell, profile.side)
            assert places_free(state, carrier) >= 0
        elif profile.pool:
            assert fits(state, unit, cell)
            assert not state.enemy_holds(cell, profile.side)
        elif profile.assault:
            assert (state.phasing, state.phase.name in ("movement", "combat")) == (profile.side, True)
        else:
            assert state.holder[cell] == profile.side
            assert state.control[cell] == profile.side or not profile.takes_control


def check_listed(game, action):
    assert sim.Action.from_json(json.dumps(action.to_json())) == action
    json.dumps(game.copy().apply(action))


def play_at_random(game, dice, haste=0.0):
    """Yields after each action, having checked it. `haste` is the chance of ending a phase early."""
    invariants = Invariants(game)
    while not game.over:
        assert game.decisions < MOST_DECISIONS
        actions = game.legal_actions()
        assert len(actions), f"{game} has no action"
        if game.decisions % 10 == 0:
            check_listed(game, dice.choice(actions))
        hasty = dice.random() < haste and actions[-1] == sim.EndPhase() and game.phase != "combat"
        game.apply(actions[-1] if hasty else dice.choice(actions))
        invariants.check(game)
        yield
    assert len(game.legal_actions()) == 0
    assert game.turn <= game.turns
    assert game.winner in (*game.sides, None)
