"""Questions that are answered by playing, so that they hold however the decisions are split up."""

import sim
from tests.positions import play_until

from . import comparing


def at_phase(game, phase):
    play_until(game, phase)
    return game


def destinations(game, unit):
    """Where a unit may be sent now."""
    return {a.hex for a in game.legal_actions(unit) if isinstance(a, sim.Move | sim.SpecialMove)}


def replacements(game):
    """Each (unit, hex) that red may replace on turn 1."""
    return {(a.unit, a.hex) for a in game.legal_actions() if isinstance(a, sim.Replace)}


def may_attack(game, units, hexes):
    try:
        game.copy().apply(sim.Attack(tuple(units), hexes))
    except sim.IllegalAction:
        return False
    return True


def may_end_phase(game):
    return sim.EndPhase() in game.legal_actions()


def endings(game, units, hexes, result):
    """Every position that the players' choices can lead to after this result, as "id@hex:strength ..."."""
    for face in range(1, 7):
        trial = game.copy()
        events = trial.apply(sim.Attack(tuple(units), hexes), rolls=[face])
        if next(event for event in events if event["event"] == "battle")["result"] == result:
            found = comparing.endings(trial, lambda game, choice: game.sides)
            return {" ".join(f"{id}@{at}:{strength}" for id, at, strength, _ in each) for each in found}
    raise AssertionError(f"{result} is never rolled")
