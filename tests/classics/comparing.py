"""Hold a game to a referee, through the public API. `rules` is one of the referee modules."""

from collections import Counter
from fractions import Fraction

import pytest

import sim

from .referees.table import distance, enemy_of, labels

AFTERMATH = (sim.Lose, sim.Retreat, sim.Advance, sim.Decline)


def summary(game):
    return tuple(sorted((id, u.at, u.strength, "ineffective" in u.status) for id, u in game.units.items()))


def after(game, *actions, rolls=()):
    trial = game.copy()
    for action in actions:
        trial.apply(action, rolls=rolls)
    return trial


def refuses(game, *actions):
    """Each is refused, with words for it, and nothing changes."""
    before = game.digest
    for action in actions:
        with pytest.raises(sim.IllegalAction, match=r"\w+ \w+"):
            game.apply(action)
    assert game.digest == before


def _choices(game):
    """What is listed while a result is being carried out, and nothing at any other time."""
    actions = game.legal_actions()
    assert actions or game.over
    return list(actions) if all(isinstance(action, AFTERMATH) for action in actions) else []


def controlled(game, side):
    owned = game.control == game.sides.index(side)
    return {game.board.label(row, column) for row, column in zip(*owned.nonzero(), strict=True)}


def play(game, action, rolls=()):
    """A unit takes control of each hex that it enters."""
    events = game.apply(action, rolls=rolls)
    moves = [event for event in events if event["event"] == "move"]
    if moves and moves[-1]["unit"] in game.units:
        assert set(moves[-1]["hexes"][1:]) <= controlled(game, game.units[moves[-1]["unit"]].side)
    return events


def check_other_answers(game, choices):
    """Of the answers that look like a listed one, none is accepted."""
    for choice in choices[:1]:
        like = [sim.Decline(), sim.EndPhase()]
        if not isinstance(choice, sim.Decline):
            near = game.board.neighbours(game.units[choice.unit].at)
            like += [
                sim.Lose(choice.unit),
                *(kind(choice.unit, hex) for hex in near for kind in AFTERMATH[1:3]),
            ]
        refuses(game, *(action for action in like if action not in choices))


def endings(game, deciders):
    """Every position to which the choices after a result can lead. `deciders` says who may make each."""
    found, seen, open = set(), set(), [game]
    while open:
        game = open.pop()
        if not (choices := _choices(game)):
            found.add(summary(game))
        else:
            check_other_answers(game, choices)
        for choice in choices:
            assert game.side in deciders(game, choice), choice
            trial = after(game, choice)
            if trial.digest not in seen:
                seen.add(trial.digest)
                open.append(trial)
    return found


def settle(game, tables, rng):
    """Make random choices, and give the referee's tables that agree with where they end."""
    while choices := _choices(game):
        play(game, rng.choice(choices))
    return {table for table in tables if table.summary() == summary(game)}


def play_movement(game, table, rules, rng):
    """Check every unit's moves, and make some. Gives the table after them."""
    side, phase = game.phasing_side, game.phase
    zones, hexes = game.zones(side), labels(table.terrain.size)
    assert all(
        zones[game.board.index(hex)] == rules.in_zone(table, hex, side)
        for hex in hexes
        if not table.holds_enemy(hex, side)
    )
    for _ in range(rng.randint(1, 4)):
        expected = {
            (unit.id, hex): cost
            for unit in table.on_map(side)
            if "moved" not in unit.did
            for hex, cost in rules.reach(table, unit, phase).items()
        }
        *moves, last = sorted(game.legal_actions(), key=lambda action: action == sim.EndPhase())
        assert last == sim.EndPhase()
        assert {(move.unit, move.hex) for move in moves} == set(expected)
        if phase == "movement" and "mud" not in table.conditions:
            assert {(id, hex): game.reach(id)[hex] for id, hex in expected} == expected
        for unit in rng.sample(table.on_map(), min(2, len(table.on_map()))):
            if (unit.id, hex := rng.choice(hexes)) not in expected and hex != unit.at:
                refuses(game, sim.Move(unit.id, hex))
        if not moves:
            break
        move = rng.choice(moves)
        play(game, move)
        table = table.changed({move.unit}, "moved", at=move.hex)
        assert summary(game) == table.summary()
    return table


def attack(battle, **options):
    return sim.Attack(sorted(battle[0]), tuple(sorted(battle[1])), **options)


def in_order(battles):
    return sorted(battles, key=lambda battle: tuple(map(sorted, battle)))


def buildable(game, closing):
    """Every (attackers, hexes) that listed actions can bring to a roll. None of them leads to a dead end."""
    found, seen, open = set(), set(), [(game, frozenset(), frozenset())]
    while open:
        game, ids, hexes = open.pop()
        actions = list(game.legal_actions())
        assert any(isinstance(action, sim.Commit | sim.Resolve) for action in actions) or not ids
        if closing in actions:
            found.add((ids, hexes))
        for commit in actions:
            if isinstance(commit, sim.Commit):
                trial = game.copy()
                joined = {event["unit"] for event in trial.apply(commit) if event["event"] == "committed"}
                if (battle := (ids | joined, hexes | {commit.hex})) not in seen:
                    seen.add(battle)
                    open.append((trial, *battle))
    return found


def check_battles(game, table, rules, rng, closing=sim.Resolve):
    """The same battles are legal, whether they are given whole or built from listed actions."""
    side = game.phasing_side
    legal = rules.battles(table, side)
    assert buildable(game, closing()) == legal
    friends, foes = table.on_map(side), table.on_map(enemy_of(side))
    near_misses = {
        (frozenset([a.id]), frozenset([b.at])) for a in friends for b in foes if distance(a.at, b.at) < 5
    }
    for ids, hexes in rng.sample(in_order(legal), min(3, len(legal))):
        after(game, attack((ids, hexes)))
        near_misses |= {(ids ^ {c.id}, hexes) for c in friends} | {(ids, hexes ^ {c.at}) for c in foes}
    whole = sim.Attack if closing is sim.Resolve else sim.Declare
    refuses(game, *(whole(*map(sorted, battle)) for battle in in_order(near_misses - legal) if all(battle)))
    return legal


def check_battle(game, table, rules, battle, deciders):
    """The odds, and all that can follow each result."""
    side, heading = game.phasing_side, rules.column(table, *battle)
    results = rules.results(heading)
    odds = game.odds(attack(battle).units, attack(battle).hex)
    assert heading in (odds.column, None)
    assert dict(odds.outcomes) == {result: Fraction(n, 6) for result, n in Counter(results).items()}
    ours, least, most = 0, 0, 0
    for result, chance in odds.outcomes.items():
        tables = rules.aftermath(table, *battle, result)
        trial = after(game, attack(battle), rolls=[results.index(result) + 1])
        assert endings(trial, deciders) == {t.summary() for t in tables}, result
        cheapest, theirs = least_losses(table, tables, side)
        ours, least, most = (
            ours + chance * cheapest,
            least + chance * min(theirs),
            most + chance * max(theirs),
        )
    assert odds.expected_losses[0] == ours
    assert least <= odds.expected_losses[1] <= most


def least_losses(before, tables, side):
    """The attacker's least loss and, for each way of paying just that, the defender's."""
    best, enemy, theirs = max(t.strength(side) for t in tables), enemy_of(side), {}
    for table in tables:
        if table.strength(side) == best:
            way, loss = (
                frozenset(c.id for c in table.on_map(side)),
                before.strength(enemy) - table.strength(enemy),
            )
            theirs[way] = min(loss, theirs.get(way, loss))
    return before.strength(side) - best, theirs.values()


def fight(game, table, rules, battle, rng):
    """The referee's tables that agree with the game after this battle."""
    face = rng.randint(1, 6)
    result = rules.results(rules.column(table, *battle))[face - 1]
    events = play(game, attack(battle), rolls=[face])
    assert [event["result"] for event in events if event["event"] == "battle"] == [result]
    tables = settle(game, rules.aftermath(table, *battle, result), rng)
    assert tables
    return tables
