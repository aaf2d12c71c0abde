"""Random games of Blue & Gray, with the referee checking every decision."""

import random
from dataclasses import replace

import pytest

import sim
from tests.thorough import how_many

from .comparing import (
    after,
    attack,
    check_battle,
    check_battles,
    endings,
    fight,
    in_order,
    play_movement,
    refuses,
    settle,
    summary,
)
from .positions import blue_and_gray_table, load
from .referees import blue_and_gray
from .referees.table import labels


def deciders(game, choice):
    """An owner decides for its own units."""
    return game.sides if isinstance(choice, sim.Decline) else [game.units[choice.unit].side]


def check_columns(game, table, battle, rng):
    headings = list(blue_and_gray.RESULTS)
    heading, face = rng.choice(headings), rng.randint(1, 6)
    if headings.index(heading) > headings.index(blue_and_gray.column(table, *battle)):
        refuses(game, attack(battle, column=heading))
    else:
        events = game.copy().apply(attack(battle, column=heading), rolls=[face])
        rolled = [event["result"] for event in events if event["event"] == "battle"]
        assert rolled == [blue_and_gray.RESULTS[heading][face - 1]]


def check_odds_ahead(game, table, rng):
    """Odds may be asked of either side before its combat phase."""
    table = blue_and_gray.engage(table.afresh())
    battles = in_order(blue_and_gray.battles(table, rng.choice(game.sides)))
    for battle in rng.sample(battles, min(2, len(battles))):
        assert game.odds(*map(sorted, battle)).column == blue_and_gray.column(table, *battle)


def play_combat(game, table, rng):
    """The table once the phase has ended, or None if two of the referee's look alike."""
    side, table = game.side, blue_and_gray.engage(table)
    while True:
        legal = check_battles(game, table, blue_and_gray, rng)
        may_end = blue_and_gray.may_end_combat(table, side)
        assert (sim.EndPhase() in game.legal_actions()) == may_end
        if not may_end:
            refuses(game, sim.EndPhase())
            assert sim.Decline() not in after(game, rng.choice(game.legal_actions())).legal_actions()
        elif not legal or rng.random() < 0.1:
            break
        battle = rng.choice(in_order(legal))
        check_columns(game, table, battle, rng)
        check_battle(game, table, blue_and_gray, battle, deciders)
        table, *alike = fight(game, table, blue_and_gray, battle, rng)
        if alike:
            return None
    tables = blue_and_gray.withdrawals(table, side)
    assert endings(after(game, sim.EndPhase()), deciders) == {t.summary() for t in tables}
    game.apply(sim.EndPhase())
    return settle(game, tables, rng).pop()


@pytest.mark.parametrize("seed", range(how_many(12, 400)))
def test_a_random_game(seed):
    rng = random.Random(seed)
    table = blue_and_gray_table(rng)
    nights = ["night" in table.conditions, rng.random() < 0.4, False]
    changes = [{"first": turn, "conditions": {"night": night}} for turn, night in enumerate(nights, 1)]
    game = load("blue-and-gray", table, turns=3, changes=changes)
    for turn, night in enumerate(nights, 1):
        table = replace(table, conditions=table.conditions - {"night"} | set(["night"] * night))
        for side in game.sides:
            assert (game.turn, game.side, game.phase) == (turn, side, "movement")
            assert summary(game) == table.summary()
            table = play_movement(game, table.afresh(), blue_and_gray, rng)
            check_odds_ahead(game, table, rng)
            game.apply(sim.EndPhase())
            if not night:
                assert (game.turn, game.side, game.phase) == (turn, side, "combat")
                if not (table := play_combat(game, table.afresh(), rng)):
                    return
        if night:
            table = table.changed({unit.id for unit in table.counters}, ineffective=False)
    assert game.over


@pytest.mark.parametrize("seed", range(how_many(5, 100)))
def test_lines_of_sight(seed):
    rng = random.Random(seed)
    table = blue_and_gray_table(rng)
    game, hexes = load("blue-and-gray", table), labels(table.terrain.size)
    for a, b in (rng.sample(hexes, 2) for _ in range(20)):
        assert game.line_of_sight(a, b).clear == blue_and_gray.sees(table.terrain, a, b), (a, b)


@pytest.mark.parametrize("seed", range(how_many(5, 100)))
def test_leaving_the_map(seed):
    rng = random.Random(seed)
    table = blue_and_gray_table(rng)
    game = load({"format": 1, "extends": "blue-and-gray", "exit": [{"row": "Leaving"}]}, table)
    for unit in table.on_map("red"):
        expected = blue_and_gray.exits(table, unit)
        assert {
            action.hex for action in game.legal_actions(unit.id) if isinstance(action, sim.Exit)
        } == expected
        refuses(game, *(sim.Exit(unit.id, hex) for hex in labels(table.terrain.size) if hex not in expected))
        for hex in expected:
            gone = after(game, sim.Exit(unit.id, hex))
            assert summary(gone) == table.changed({unit.id}, at=None).summary()
            assert gone.losses == game.losses
