"""Ten times the size should cost about ten times the time. Each group's table gives the ratio."""

import pytest

import sim

ROUNDS = 3
EXCHANGES = {
    "table": {
        "columns": ["1:1"],
        "faces": 2,
        "rows": {"1": ["EX"], "2": ["EX"]},
        "results": {"EX": {"exchange": "printed"}},
    }
}


def label(column, row, size):
    digits = max(2, len(str(size)))
    return f"{column:0{digits}}{row:0{digits}}"


def scenario(rules, size, at, hexes=None, **more):
    unit = {"id": "far", "side": "red", "type": "foot", "at": at}
    rules = {"types": {"foot": {"move": 6}}, **rules}
    board = {"columns": size, "rows": size, "hexes": hexes or {}}
    return {"rules": rules, "map": board, "sides": ["red"], "turns": 1, "units": [unit], **more}


@pytest.mark.parametrize("size", [100, 316, 1000])
@pytest.mark.parametrize("legs", [[{}], [{}, {"hexes": 3}]], ids=["one leg", "two legs"])
def test_supply_cut(benchmark, legs, size):
    source, at = label(3, 3, size), label(size - 3, size - 3, size)
    game = sim.load(scenario({"supply": {"legs": legs}}, size, at, supply={"red": {"unlimited": [source]}}))
    benchmark.group = f"the least cut of a supply line across an open map, legs: {len(legs)}"
    cut = benchmark.pedantic(game.supply_cut, ("far",), rounds=ROUNDS, warmup_rounds=1)
    assert cut.hexes == (source,)


@pytest.mark.parametrize("count", [100, 1000])
def test_loading_features(benchmark, count):
    size, names = 40, [f"terrain-{number}" for number in range(count)]
    rules = {
        "hexes": {name: {} for name in names},
        "move": [
            {"row": "Base", "add": 1},
            *({"row": name, "when": {"hex": name}, "add": 1} for name in names),
        ],
    }
    hexes = {name: [label(n // size + 1, n % size + 1, size)] for n, name in enumerate(names)}
    document = scenario(rules, size, "0101", hexes)
    benchmark.group = "loading features, each with a move row"
    reach = benchmark.pedantic(lambda: sim.load(document).reach("far"), rounds=ROUNDS, warmup_rounds=1)
    assert reach["0102"] == 2


@pytest.mark.parametrize("count", [100, 1000])
@pytest.mark.parametrize("strengths", [1, 7], ids=["like units", "seven strengths"])
def test_exchange_odds(benchmark, strengths, count):
    """The defender grows with the attackers, so ten times as much is owed by ten times as many."""
    attack = [1 + number % strengths for number in range(count)]
    attackers = [
        {"id": f"red-{number}", "side": "red", "type": "foot", "at": "0101", "strength": strength}
        for number, strength in enumerate(attack)
    ]
    owed = sum(attack) // 2
    defender = {"id": "blue", "side": "blue", "type": "foot", "at": "0102", "strength": owed}
    game = sim.load(scenario(EXCHANGES, 3, "0101", sides=["red", "blue"], units=[*attackers, defender]))
    benchmark.group = f"the odds of an exchange, attackers' strengths: {strengths}"
    ids = [unit["id"] for unit in attackers]
    losses = benchmark.pedantic(
        lambda: game.odds(ids, "0102").expected_losses, rounds=ROUNDS, warmup_rounds=1
    )
    assert losses == (owed, owed)
