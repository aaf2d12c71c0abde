"""What is merely odd is played as written, and an argument of the wrong type is refused by name."""

import pytest

import sim
from tests.positions import play_until, position, scenario, unit

WRONG = [5, 1.5, b"r", [5], [["r"]], {"a": 1}, object()]
CALLS = {
    "reach": lambda game, wrong: game.reach(wrong),
    "reach_all": lambda game, wrong: game.reach_all(wrong),
    "route": lambda game, wrong: game.route("r", wrong),
    "supply_map": lambda game, wrong: game.supply_map(wrong),
    "odds": lambda game, wrong: game.odds(wrong, "0103"),
    "legal_actions": lambda game, wrong: game.legal_actions(wrong),
    "observe": lambda game, wrong: game.observe(wrong),
    "label": lambda game, wrong: game.board.label(wrong, 0),
    "apply": lambda game, wrong: game.apply(wrong),
    "via": lambda game, wrong: game.apply(sim.Move("r", "0101", via=wrong)),
    "attack": lambda game, wrong: game.apply(sim.Attack(wrong, "0103")),
}


def facing(**more):
    return [unit("r", "infantry", "4-4", "0102", **more), unit("b", "infantry", "2-4", "0103")]


@pytest.mark.parametrize("call", CALLS)
def test_a_wrong_argument_is_refused(call):
    game = position("war-of-the-suns", (1, 3), facing())
    before = game.digest
    for wrong in WRONG:
        with pytest.raises((sim.InputError, sim.IllegalAction)):
            CALLS[call](game, wrong)
        assert wrong not in game.units
    assert game.digest == before


@pytest.mark.parametrize("sides", [["red"], ["red", "blue"], ["red", "blue", "green"]])
def test_with_no_victory_terms_any_number_of_sides_draw(sides):
    game = position("war-of-the-suns", (1, 3), facing()[:1], sides=sides, turns=2)
    result = sim.run(game, "passive")
    assert (game.over, result.winner, result.turns) == (True, None, 2)


def test_a_side_that_plays_alone_wins_by_scoring():
    victory = {"objectives": {"0102": 1234567.25}}
    game = position("war-of-the-suns", (1, 3), facing()[:1], sides=["red"], turns=1, victory=victory)
    assert sim.run(game, "passive").winner == "red"
    assert "red 1234567.25 " in game.verdict


def test_damage_that_the_rules_never_deal_stands_with_a_warning():
    units = [*facing(damage=2), unit("r2", "infantry", "4-4", "0102")]
    with pytest.warns(sim.InputWarning, match="damage: has no effect"):
        game = sim.load(scenario("world-at-war", (1, 3), units))
    assert (game.units["r"].damage, game.units["r"].strength) == (2, 4)
    game.apply(sim.EndPhase())
    trials = (game.copy(seed=seed) for seed in range(50))
    exchange = next(g for g in trials if g.apply(sim.Attack(["r", "r2"], "0103"))[0]["result"] == "Ex")
    exchange.apply(sim.Lose("r"))
    assert list(exchange.units) == ["r2"]


def test_damage_that_would_destroy_a_unit_is_refused():
    with pytest.raises(sim.InputError, match="damage: must be less than the 3 that would destroy"):
        sim.load(scenario("empire-deluxe", (1, 3), [unit("r", "destroyer", None, "0101", damage=3)]))


def test_an_attack_finishes_a_battle_that_a_commit_opened():
    units = [unit("r1", "infantry", "4-4", "0101"), unit("r2", "infantry", "4-4", "0103")]
    at_once = position("war-of-the-suns", (1, 3), [*units, unit("b", "infantry", "2-4", "0102")])
    at_once.apply(sim.EndPhase())
    in_two = at_once.copy()
    at_once.apply(sim.Attack(["r1", "r2"], "0102"))
    in_two.apply(sim.Commit("r1", "0102"))
    in_two.apply(sim.Attack(["r2"], "0102"))
    assert in_two.digest == at_once.digest


@pytest.mark.parametrize("stacked", [0, 2, 3])
def test_a_large_sides_reach_all_is_each_units_reach(stacked):
    units = [unit(f"r{row}", "infantry", "1-2", f"01{row:02d}") for row in range(1, 61)]
    units += [unit(f"r-stack{number}", "infantry", "1-2", "0230") for number in range(stacked)]
    game = position("war-of-the-suns", (2, 60), units)
    reaches = game.reach_all("red")
    assert {id: dict(reach) for id, reach in reaches.items()} == {
        id: dict(game.reach(id)) for id in game.units
    }
    assert ("0230" in reaches["r30"]) == (stacked < 3)


@pytest.mark.parametrize("at", [{"r": "0101"}, {"b": "0104"}])
def test_supposing_units_elsewhere_takes_back_an_open_battle(at):
    game = position("war-of-the-suns", (1, 4), facing())
    game.apply(sim.EndPhase())
    game.apply(sim.Commit("r", "0103"))
    assert list(game.suppose(at).legal_actions()) == [sim.EndPhase()]
    assert sim.Resolve() in game.legal_actions()


def test_a_retreat_that_is_supposed_away_leaves_a_game_that_can_be_played():
    units = [unit("r", "infantry", "8-4", "0202"), unit("b", "infantry", "4-4", "0203")]
    game = position("war-of-the-suns", (3, 7), units, hexes={"lake": ["0106", "0206", "0207"]})
    game.apply(sim.EndPhase())
    game.apply(sim.Attack(["r"], "0203"), rolls=[5])
    assert {each.kind for each in game.legal_actions()} == {"retreat"}
    view = game.suppose({"b": "0107"})
    assert view.units["b"].at == "0107"
    assert not any(each.kind == "retreat" for each in view.legal_actions())
    assert sim.run(view.sample(), "random").forfeit is None


def test_a_stack_that_must_attack_together_owes_one_battle_though_only_part_of_it_is_engaged():
    table = {"columns": ["1:9"], "below": "1:9", "faces": 2, "rows": {"1": ["X"], "2": ["X"]}}
    rules = {
        "format": 1, "types": {"infantry": {}, "guns": {}}, "move": [{"row": "Step", "add": 1}],
        "zones": {"exerted_by": "infantry"}, "table": table | {"results": {"X": {}}},
        "combat": {"compulsory": True, "whole_stacks": True, "once": "unit"},
    }  # fmt: skip
    units = [unit("r1", "infantry", "2-1", "0102"), unit("r2", "guns", "2-1", "0102")]
    units += [unit("b1", "infantry", "2-1", "0101"), unit("b2", "infantry", "2-1", "0103")]
    game = position(rules, (1, 3), units)
    play_until(game, "combat")
    assert {action.hex for action in game.legal_actions()} == {"0101", "0103"}
    game.apply(sim.Attack(["r1", "r2"], "0101"))
    assert list(game.legal_actions()) == [sim.EndPhase()]
