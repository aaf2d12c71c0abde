"""What greedy does in small positions, where the right move is plain."""

import pytest

import sim
from sim.agents.planner.kernels.odds import forecast_for
from sim.agents.planner.tables import outcome_table, rules_record
from sim.engine.combat.losses import expected_losses
from sim.engine.combat.strengths import Engagement
from sim.engine.combat.table import opening_round, results_table
from sim.game.questions import position_of
from tests.agents.playing import events, of_kind, play_turn
from tests.positions import box, chain, column, foot, position, unit

SUNS, WAR = "war-of-the-suns", "world-at-war"


def rides(actions):
    return [(action.unit, action.by, action.hex) for action in of_kind("special-move", actions)]


def worth(**points):
    return {"objectives": {label[1:]: value for label, value in points.items()}, "losses": 1}


def test_marches_on_a_far_objective_and_takes_it():
    game = position(SUNS, (3, 12), [unit("r1", "infantry", "4-4", "0201")], victory=worth(h0212=5))
    assert sim.run(game, "greedy").winner == "red"
    assert game.units["r1"].at == "0212"


def test_masses_for_good_odds_and_closes_the_retreat():
    reds = [unit(f"r{n}", "infantry", "5-4", at) for n, at in enumerate(["0302", "0202", "0402"])]
    game = position(SUNS, (5, 7), [*reds, unit("b1", "infantry", "3-4", "0304")], victory=worth(h0304=5))
    (attack,) = of_kind("attack", play_turn(game))
    assert len(attack.units) >= 2
    assert "b1" not in game.units or game.units["b1"].at == "0304"
    assert not [e for d in game.history for e in d.events if e.get("by") == "retreat" and e["unit"] == "b1"]


def test_does_not_attack_at_poor_odds():
    units = [unit("r1", "infantry", "4-4", "0101"), unit("b1", "infantry", "4-4", "0102")]
    game = position(SUNS, (1, 4), units, hexes={"big-city": ["0102"]}, victory=worth(h0102=1))
    assert not of_kind("attack", play_turn(game))


def test_guards_an_objective_that_a_raid_could_reach():
    units = [
        unit("r-weak", "infantry", "2-4", "0102"),
        unit("r-strong", "infantry", "9-4", "0102"),
        unit("b1", "cavalry", "1-6", "0118"),
    ]
    game = position(
        SUNS, (1, 18), units, hexes={"big-city": ["0103"]}, hexsides={"road": chain(3, 18)},
        control={"red": ["0103"]}, victory=worth(h0103=9),
    )  # fmt: skip
    play_turn(game)
    assert "0103" not in game.reach("b1")


def test_enters_a_stronghold_only_where_it_doubles():
    def turn(in_command):
        units = [
            unit("r1", "infantry", "4-4", "0102", traits=["kmt-central"]),
            unit("b1", "infantry", "6-4", "0106"),
        ]
        game = position(
            SUNS, (1, 6), units, hexes={"stronghold": ["0102"]}, victory=worth(h0102=9),
            conditions={"chiang_in_command": in_command},
        )  # fmt: skip
        return rides(play_turn(game))

    assert turn(True) == [("r1", "stronghold", "0102")]
    assert turn(False) == []


def test_takes_the_train_to_a_far_objective():
    game = position(
        SUNS, (1, 40), [unit("r1", "infantry", "4-4", "0101")], hexsides={"railroad": chain(1, 40)},
        side={"red": {"rail_capacity": 1}}, victory=worth(h0140=5),
    )  # fmt: skip
    assert rides(play_turn(game)) == [("r1", "rail", "0140")]


def test_stays_in_supply_when_nothing_is_in_reach():
    units = [unit("r1", "infantry", "4-4", "0104"), unit("b1", "infantry", "9-4", "0130")]
    game = position(SUNS, (1, 30), units, supply={"red": {"unlimited": ["0101"]}})
    play_turn(game)
    assert game.supply("r1").level == "full"


def test_pays_an_exchange_with_the_cheapest_units():
    reds = [unit(f"r{n}", "infantry", f"{n}-4", "0101") for n in (2, 3, 9)]
    for seed in range(50):
        game = position(SUNS, (1, 3), [*reds, unit("b1", "infantry", "4-4", "0102")], seed=seed)
        game.apply(sim.EndPhase())
        if game.apply(sim.Attack(["r2", "r3", "r9"], "0102"))[0]["result"] == "EX":
            play_turn(game)
            assert list(game.units) == ["r9"]
            return
    pytest.fail("no seed gave an exchange")


def test_holds_armor_back_and_exploits_with_it():
    units = [
        unit("r1", "armor", "5-6", "0102"), unit("r2", "infantry", "5-3", "0102"),
        unit("r3", "armor", "5-6", "0101"), unit("b1", "infantry", "1-3", "0103"),
    ]  # fmt: skip
    games = [position(WAR, (1, 9), units, victory=worth(h0108=5), seed=seed) for seed in range(6)]
    exploited = [game for game in games if of_kind("exploit", play_turn(game))]
    assert len(exploited) >= 3
    assert all(game.units["r3"].at == "0108" for game in exploited)


def test_uses_attrition_where_no_attack_would_pay():
    units = [unit("r1", "infantry", "6-3", "0101"), unit("r2", "infantry", "6-3", "0101")]
    units += [unit("b1", "infantry", "4-3", "0102"), unit("b2", "infantry", "4-3", "0102")]
    actions = play_turn(position(WAR, (1, 3), units, hexes={"mountain": ["0102"]}))
    assert len(of_kind("attrition", actions)) == 1
    assert not of_kind("attack", actions)


def test_invades_a_weakly_held_beach():
    units = [unit("r1", "marine", "6-2", "0101"), unit("r2", "marine", "6-2", "0101")]
    game = position(
        WAR, (1, 6), [*units, unit("b1", "infantry", "1-3", "0106")],
        hexes={"port": ["0101"], "ocean": column(2, 5), "beach": ["0106"]},
        side={"red": {"destroyers": 12}}, victory=worth(h0106=9),
    )  # fmt: skip
    actions = play_turn(game)
    assert rides(actions) == [("r1", "invasion", "0106"), ("r2", "invasion", "0106")]
    assert len(of_kind("attack", actions)) == 1


def test_drops_on_an_empty_objective():
    game = position(
        WAR, (1, 6), [unit("r1", "airborne", "1-3", "0101")], hexes={"city": ["0101"], "lake": ["0103"]},
        side={"red": {"air_range": 5}}, victory=worth(h0106=5),
    )  # fmt: skip
    assert rides(play_turn(game)) == [("r1", "airdrop", "0106")]


@pytest.mark.parametrize(("objective", "wars"), [("0103", 1), ("0101", 0)])
def test_declares_war_only_for_gain(objective, wars):
    game = position(
        WAR, (1, 4), [unit("r1", "infantry", "3-3", "0102")], regions={"duchy": column(3, 4)},
        neutral=["duchy"], victory={"objectives": {objective: 5}},
    )  # fmt: skip
    assert len(of_kind("declare-war", play_turn(game))) == wars


@pytest.mark.parametrize("rules", [SUNS, WAR])
@pytest.mark.parametrize(("attack", "defense"), [(4, 2), (5, 2), (6, 3), (9, 2), (12, 1), (14, 3)])
def test_the_forecast_for_two_units_is_the_exact_mean(rules, attack, defense):
    units = [unit("r1", "infantry", f"{attack}-3", "0101"), unit("b1", "infantry", f"{defense}-3", "0102")]
    state = position_of(position(rules, (1, 3), units))
    opening = opening_round(Engagement(state, [0], state.at[1]))
    tables = rules_record(state.scenario), outcome_table(state)
    ahead = forecast_for(*tables, attack, attack, attack, float(opening.defense), defense, defense, 0, 0)
    assert ahead[:2] == pytest.approx(tuple(map(float, expected_losses(results_table(state), opening, None))))


def test_explores_for_objectives_that_fog_hides():
    ruleset = {
        "format": 1, "name": "scouts", "phases": ["movement"], "hexes": {"goal": {}},
        "types": {"foot": {"strength": 1, "move": 3}},
        "conditions": {"mist": {"default": True}}, "fog": {"condition": "mist"},
    }  # fmt: skip
    game = position(
        ruleset, (3, 14), [unit("r1", "foot", None, "0201")], hexes={"goal": ["0213"]}, sides=["red"],
        victory={"each": {"goal": 1}}, turns=12,
    )  # fmt: skip
    assert sim.run(game, "greedy").game.score["red"] == 1


def test_marches_away_from_its_goal_to_catch_a_train():
    ride = {
        "id": "rail",
        "row": "Rail",
        "whole": True,
        "start": {"hex": "station"},
        "end": {"hex": "station"},
    }
    ruleset = {
        "format": 1, "name": "trains", "phases": ["movement"], "hexes": {"station": {}},
        "hexsides": {"railroad": {}}, "types": {"foot": {"strength": 1, "move": 2}},
        "move": [{"row": "Any hex", "add": 1}],
        "special_move": [ride | {"ride": {"steps": {"across": "railroad"}}}],
    }  # fmt: skip
    game = position(
        ruleset, (1, 30), [unit("r1", "foot", None, "0105")], hexes={"station": ["0101", "0129"]},
        hexsides={"railroad": chain(1, 29)}, sides=["red"], victory={"objectives": {"0130": 1}},
    )  # fmt: skip
    assert sim.run(game, "greedy").game.score["red"] == 1


def test_it_clears_a_full_entry_hex_for_the_reinforcement_that_is_due():
    game = sim.load("new-guinea-1942")
    agents = {"japan": sim.make_agent("passive"), "allies": sim.make_agent("greedy")}
    while game.turn < 6:
        game.apply(agents[game.side].act(game.observe(game.side)))
    assert {"18-bde", "25-bde", "126-rgt", "1-marine", "128-rgt"} <= {
        event["unit"]["id"] for each in game.history for event in each.events if event["event"] == "placed"
    }


def test_a_garrison_stays_after_the_last_move_of_the_game():
    game = sim.run(sim.load("barbarossa-1941", 1), {"axis": "passive"}).game
    moscow = game.board.label(*game.board.index("Moscow"))
    assert any(unit.at == moscow for unit in game.units.values())


@pytest.mark.parametrize("columns", [10, 16])
def test_it_leaves_its_supply_behind_to_reach_an_objective_when_no_enemy_is_near(columns):
    game = position(
        "war-of-the-suns", (columns, 2), [unit("r1", "infantry", "4-3", "0101")], turns=14,
        victory={"objectives": {f"{columns}01": 1}}, supply={"red": {"unlimited": ["0101"]}},
    )  # fmt: skip
    assert sim.run(game).winner == "red"


def test_it_refuses_to_act_in_a_game_that_is_over():
    game = sim.run(sim.load("river-crossing"), "passive").game
    with pytest.raises(sim.IllegalAction, match="the game is over"):
        sim.make_agent("greedy").act(game.observe(game.side))


def test_the_stronger_side_closes_up_along_a_front_for_attrition():
    rows = range(1, 13)
    units = [foot(f"r{row}{half}", "3-3", f"03{row:02}") for row in rows for half in "ab"]
    units += [foot(f"b{row}", "4-3", f"06{row:02}") for row in rows]
    game = position(
        "world-at-war", (8, 12), units, hexes={"mountain": box(6, 6, 1, 12)},
        control={"red": box(1, 5, 1, 12)}, turns=4, victory={"losses": 1},
    )  # fmt: skip
    play_turn(game)
    (roll,) = events(game, "attrition")
    assert roll["factors"] > 60, "the table's best column"
