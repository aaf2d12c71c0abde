"""Questions that both charts' cases put to a game. Each gives an answer and its explanation."""

import warnings
from itertools import count

import pytest

import sim
from sim.engine.dice import COMBAT, die
from tests.positions import named, position, scenario, unit

HERE, ONE, OTHER, BOTH = ["0202"], ["0202-0201"], ["0202-0102"], ["0202-0201", "0202-0102"]
FROM_THE_TOP = {"red": {"unlimited": ["0101"]}}


def foot(id, at, factors="4-4", **more):
    return unit(id, "infantry", factors, at, **more)


def refused(game, action, words):
    before = game.digest
    with pytest.raises(sim.IllegalAction, match=words):
        game.apply(action)
    assert game.digest == before


def rolling(game, *rolls):
    """A copy of the game whose next dice are these."""
    thrown = sum(len(decision.rolls) for decision in game.history)
    fitting = (
        seed for seed in count() if all(die(seed, COMBAT, thrown + n, 6) == r for n, r in enumerate(rolls))
    )
    return game.copy(seed=next(fitting))


def places(game):
    return {id: counter.at for id, counter in game.units.items()}


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


def controlled(game, side):
    rows, columns = (game.control == game.sides.index(side)).nonzero()
    return sorted(map(game.board.label, rows.tolist(), columns.tolist()))


def layers(*pairs):
    """Features by name, from pairs of space-separated names and their places."""
    found = {}
    for names, where in pairs:
        for name in names.split():
            found[name] = [*found.get(name, []), *where]
    return found


def cost_to(game, hex, id="r"):
    """The MP to a hex, or the refusal raised."""
    if refusal := game.why_not(id, hex):
        assert hex not in game.reach(id)
        raise refusal
    route = game.route(id, hex)
    assert route.cost == game.reach(id)[hex] == sum(step.cost for step in route.steps)
    return route.cost, [reason for step in route.steps for reason in step.reasons]


def step(rules, terrain="", sides="", type="infantry", start="", **parts):
    """The cost of 0101 to 0102."""
    hexes, hexsides = layers((terrain, ["0102"]), (start, ["0101"])), named(sides, ["0101-0102"])
    game = position(rules, (1, 2), [unit("r", type, "4-12", "0101")], hexes=hexes, hexsides=hexsides, **parts)
    return cost_to(game, "0102")


def strike(rules, terrain="", sides="", type="infantry", start="", status=(), **parts):
    """The strength with which a 4 in 0101 attacks 0102."""
    units = [unit("r", type, "4-4", "0101", status=list(status)), unit("b", "infantry", "1-1", "0102")]
    hexes, hexsides = layers((terrain, ["0102"]), (start, ["0101"])), named(sides, ["0101-0102"])
    odds = position(rules, (1, 2), units, hexes=hexes, hexsides=hexsides, **parts).odds(["r"], "0102")
    return odds.attack, odds.reasons


def level_of(game, id="r"):
    status = game.supply(id)
    row, column = game.board.index(game.units[id].at)
    assert game.supply_map(game.units[id].side)[row, column] == (status.level != "none")
    return status.level, status.reasons


def supply_through(rules, terrain="", sides="", **parts):
    """The supply in 0103 from 0101, with these features in 0102 and on the way into it."""
    hexes, hexsides = named(terrain, ["0102"]), named(sides, ["0101-0102"])
    units = [unit("r", "infantry", "3-3", "0103")]
    return level_of(
        position(rules, (1, 3), units, hexes=hexes, hexsides=hexsides, supply=FROM_THE_TOP, **parts)
    )


def warned(rules, size, **parts):
    """How many warnings a map draws."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sim.load(scenario(rules, size, [], **parts))
    return len(caught), [warning.message for warning in caught]


def destinations(game, by, id="r"):
    """Where a special move is offered. Each offer is tried, and every other hex must be refused."""
    offered = [action.hex for action in game.legal_actions(id) if getattr(action, "by", None) == by]
    refusals = []
    for row, column in zip(*game.board.present.nonzero(), strict=True):
        hex = game.board.label(row, column)
        try:
            game.copy().apply(sim.SpecialMove(id, hex, by))
            assert hex in offered
        except sim.IllegalAction as refusal:
            assert hex not in offered
            refusals.append(refusal)
    return sorted(offered), refusals
