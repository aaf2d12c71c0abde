"""Random games of Battle for Moscow, with the referee checking every decision."""

import random
from dataclasses import replace

import pytest

import sim
from tests.thorough import how_many

from .comparing import (
    attack,
    check_battle,
    check_battles,
    controlled,
    fight,
    in_order,
    play_movement,
    refuses,
    summary,
)
from .positions import load, moscow_table
from .referees import moscow
from .referees.table import labels


def deciders(game, choice):
    """The attacker steers and advances, and an owner takes losses."""
    if isinstance(choice, sim.Lose):
        return [game.units[choice.unit].side]
    return game.sides if isinstance(choice, sim.Decline) else [game.phasing_side]


def play_replacements(game, table, turn, side, points, rng):
    stands = (game.phasing_side, game.phase) == (side, "replacement")
    while True:
        expected = [sim.Place(*pair) for pair in sorted(moscow.placements(table, side, turn))]
        if points:
            expected += [
                sim.Replace(*p) for p in sorted(moscow.replacements(table, side, controlled(game, side)))
            ]
        if not stands:
            assert not expected
            return table
        assert set(game.legal_actions()) == {sim.EndPhase(), *expected}
        pairs = [(unit.id, unit.at or rng.choice(labels(table.terrain.size))) for unit in table.counters]
        tried = [kind(*pair) for pair in pairs for kind in (sim.Place, sim.Replace)]
        refuses(game, *(action for action in tried if action not in expected))
        if not expected or rng.random() < 0.1:
            game.apply(sim.EndPhase())
            return table
        game.apply(action := rng.choice(expected))
        if isinstance(action, sim.Place):
            table = table.changed({action.unit}, at=action.hex, arrives=None)
        else:
            table, points = moscow.replaced(table, action.unit, action.hex), points - 1
        assert summary(game) == table.summary()
        assert action.hex in controlled(game, side)


def check_communications(game, table):
    for unit in table.on_map():
        assert (game.supply(unit.id).level == "full") == moscow.in_communication(table, unit.at, unit.side)


def play_combat(game, table, rng):
    while (legal := check_battles(game, table, moscow, rng)) and rng.random() < 0.9:
        battle = rng.choice(in_order(legal))
        check_battle(game, table, moscow, battle, deciders)
        table = fight(game, table, moscow, battle, rng).pop()
    return table


def play_declared_combat(game, table, rng):
    declared, spoken_for = [], table
    while legal := check_battles(game, spoken_for, moscow, rng, sim.Declare):
        if declared and rng.random() < 0.2:
            break
        declared.append(battle := rng.choice(in_order(legal)))
        game.apply(sim.Declare(*map(sorted, battle)))
        spoken_for = spoken_for.changed({*battle[0], table.stack(min(battle[1]))[0].id}, "fought")
    rng.shuffle(declared)
    for battle in declared:
        changed = [
            other for other in moscow.battles(table, game.side) if other[1] == battle[1] and other != battle
        ]
        refuses(game, sim.EndPhase(), *map(attack, changed))
        check_battle(game, table, moscow, battle, deciders)
        table = fight(game, table, moscow, battle, rng).pop()
        refuses(game, *(attack(other) for other in moscow.battles(table, game.side) if other not in declared))
    assert list(game.legal_actions()) == [sim.EndPhase()]
    return table


def victory(sides):
    """The published conditions, as a scenario states them."""
    capital = {"count": {"hexes": {"hex": "capital", "controlled": True}}}
    cities = {"count": {"hexes": {"hex": ["city", "major-city"], "controlled": True}, "at_least": 2}}
    wins = [
        {"row": "Moscow", "side": sides["german"], "when": capital},
        {"row": "Moscow and a city", "side": sides["soviet"], "when": {"all": [capital, cities]}},
    ]
    return {"wins": wins, "otherwise": "draw"}


@pytest.mark.parametrize("seed", range(how_many(15, 400)))
def test_a_random_game(seed):
    rng = random.Random(seed)
    table = moscow_table(rng)
    sides = {unit.nation: unit.side for unit in table.counters}
    points = {side: rng.randint(0, 3) for side in ("red", "blue")}
    owners = {hex: rng.choice(["red", "blue", None]) for hex in labels(table.terrain.size)}
    muddy = ["mud" in table.conditions, rng.random() < 0.3]
    game = load(
        "battle-for-moscow",
        table,
        turns=2,
        side={side: {"replacements": n} for side, n in points.items()},
        control={side: [hex for hex in owners if owners[hex] == side] for side in points},
        changes=[{"first": 2, "conditions": {"mud": muddy[1]}}],
        victory=victory(sides),
    )
    fighting = play_declared_combat if "declare_battles" in table.conditions else play_combat
    for turn, mud in enumerate(muddy, 1):
        table = replace(table, conditions=frozenset(["mud"] if mud else []))
        for side in points:
            table = play_replacements(game, table.afresh(), turn, side, points[side], rng)
            check_communications(game, table)
            for phase in ("special-movement", "combat", "movement"):
                assert (game.turn, game.side, game.phase) == (turn, side, phase)
                table = table.afresh()
                table = (
                    fighting(game, table, rng)
                    if phase == "combat"
                    else play_movement(game, table, moscow, rng)
                )
                game.apply(sim.EndPhase())
    won = moscow.winner(table, controlled(game, sides["german"]), controlled(game, sides["soviet"]))
    assert (game.over, game.winner) == (True, sides.get(won))
