"""The general battle, replacements, exits and dice tables, in both pages and in the terminal's story."""

import tomllib

import pytest

import sim
from sim.check.arrivals import check_arrivals
from sim.cli.answers.story import print_story
from sim.core.report import Report
from sim.game.questions import position_of
from sim.web.briefing import briefing
from sim.web.closed import closed_orders
from sim.web.debts import debt
from sim.web.forecasts import about_attack
from sim.web.narration import Narrator
from sim.web.perils import perils
from tests.kit.worlds import SALT_ROAD
from tests.positions import column, play_until, position, unit
from tests.web.driving import choose

pytestmark = pytest.mark.xdist_group("browser")


def last_action(table):
    return table.game.history[-1].action


def meanings(player):
    return player.page.locator(".outcomes th").all_text_contents()


def roll(player, table, action, face):
    table.game.apply(action, [face])
    player.page.reload()
    player.settle()
    player.press("0")


def desert(units, rules=(), **more):
    whole = tomllib.loads((SALT_ROAD / "rules.toml").read_text("utf-8")) | dict(rules)
    sources = {"red": {"unlimited": ["0101"]}, "blue": {"unlimited": ["0605"]}}
    regions, raiding = {"far-edge": column(1, 5, 6)}, {"red": {"raiding": True}}
    return position(whole, (6, 5), units, regions=regions, side=raiding, supply=sources, **more)


def test_compulsory_attacks_on_two_hexes_with_guns_at_a_lower_column(page, sit, watch, capsys):
    units = [
        unit("r1", "infantry", "8-6", "0303"),
        unit("r-gun", "artillery", "4-6", "0305"),
        unit("b1", "infantry", "2-6", "0302"),
        unit("b2", "infantry", "2-6", "0402"),
    ]
    game = position("blue-and-gray", (5, 5), units, colours={"red": "#7a5230"})
    play_until(game, "combat")
    page.set_viewport_size({"width": 844, "height": 390})
    player, table = sit(game)
    assert page.is_disabled("#end")
    assert "r1 must attack, and 0302 and 0402 must be attacked" in player.text(".closed-order")
    assert player.count("#layer-rings .owed") == 2
    assert player.count("[data-unit=r1] [fill='#7a5230']") == 1

    player.click("0305")
    player.click("0302")
    assert "AR No effect on units that only fire" in meanings(player)
    assert player.count("#layer-plan .fire") == 1
    player.press("Escape")
    player.click("0303")
    player.click("0302")
    player.push("[data-hex='0402']")
    player.push("#all-in")
    assert player.text("#orders .odds") == "3:1"
    page.select_option("#column", "1:2")
    player.settle()
    assert meanings(player) == ["DR They retreat 1 hex", "AR You retreat 1 hex", "AE You lose r1"]
    assert player.in_sight("#orders .odds, .outcomes tr, #roll")
    player.push("#roll")
    assert last_action(table) == sim.Attack(["r1", "r-gun"], ("0302", "0402"), "1:2")

    game = position("blue-and-gray", (5, 5), units, colours={"red": "#7a5230"})
    play_until(game, "combat")
    game.apply(sim.Attack(["r-gun"], "0302", "1:2"), [6])
    game.apply(sim.Attack(["r1"], "0402"), [1])
    player = watch(game)
    player.press("End")
    outcomes = page.locator(".fight .outcome").all_text_contents()
    assert outcomes == [
        "No effect, as units that only fire suffer no result",
        "The defenders (Blue) are eliminated",
    ]
    assert player.count("[data-unit=r1] [fill='#7a5230']") == player.count("#layer-clashes .fire") == 1
    print_story(game, True)
    assert "red attacks 0302 by fire alone at 1:2: AE, no effect, as" in capsys.readouterr().out


def test_declared_battles_a_matched_exchange_and_a_steered_retreat(sit):
    def army(id, strength, at, **more):
        return unit(id, "infantry", f"{strength}-4", at, reduced=strength // 2, **more)

    units = [army("r1", 4, "0203"), army("r2", 6, "0202"), army("r3", 8, "0205"), army("r4", 8, "0701")]
    units += [army("b1", 8, "0303"), army("b2", 4, "0305"), army("b3", 4, "0801")]
    game = position("battle-for-moscow", (8, 5), units, conditions={"declare_battles": True})
    play_until(game, "combat")
    player, table = sit(game)
    for hex in ("0303", "0305"):
        player.click(hex)
        player.press("Enter")
    assert player.page.locator("#declared button").all_text_contents() == [
        "r1 and r2 against 0303",
        "r3 against 0305",
    ]
    player.push("#declared button")
    assert "EX They lose 1 step and retreat 2 hexes; you lose steps worth at least 4" in meanings(player)
    assert "AL You lose 1 step" in meanings(player)
    player.push("#roll")
    assert (
        player.text("dialog .warning")
        == "The first roll ends the declaring, so r4 will not attack in this phase."
    )
    player.push("#go-back")

    roll(player, table, sim.Attack(["r1", "r2"], "0303"), 2)
    choose(player, sim.Lose("r1"))
    assert player.text("#debt") == "Owed: 4 strength points. Paid: 2. To pay: 2."
    assert player.page.locator("#orders small").all_text_contents() == [
        "Pays 2. It is eliminated",
        "Pays 3. It loses 1 step, leaving strength 3",
    ]
    choose(player, sim.Lose("r2"))
    assert player.text("#circumstances") == "b1 must go back 2 hexes. You steer the enemy's retreat."
    player.click((step := table.game.legal_actions()[0]).hex)
    assert last_action(table) == step
    assert "Red loses 5 strength" in player.text(".fight")
    assert "a step of r1 and a step of r2" in player.text(".fight")


def test_replacements_are_spent_or_their_loss_is_asked_about(sit):
    units = [
        unit("r1", "infantry", "8-4", "0202", reduced=4, damage=1),
        {"id": "r2", "side": "red", "type": "armor", "strength": 9, "reduced": 5, "eliminated": True},
        unit("b1", "infantry", "4-4", "0505", reduced=2),
    ]
    home = {"red": {"unlimited": column(1, 5)}}
    mud = [{"first": 1, "last": 2, "note": "Rain", "conditions": {"mud": True}}]
    game = position(
        "battle-for-moscow", (5, 5), units, supply=home, side={"red": {"replacements": 2}}, changes=mud
    )
    player, table = sit(game)
    assert player.text("#moment .condition") == "Mud"
    assert "Rain" in player.text(".on-turn")
    assert "5-6" in player.text("#orders [aria-label=r2]")
    player.click("0103")
    assert "r2 is rebuilt in 0103" in player.text("#journal")
    assert "You have 1 replacement point" in player.text("#orders")
    player.press("e")
    assert player.text("dialog .warning") == "1 replacement point will be lost, as none is saved."
    player.push("#go-back")
    assert player.text(".closed-order button") == "Restore a step to r2"
    assert "already had a replacement" in player.text(".closed-order")
    choose(player, sim.Replace("r1", "0202"))
    assert table.game.units["r1"].strength == 8
    player.press("e")
    player.select("r1")
    assert "r1 takes no part in the special movement phase" in player.text("#orders .why")


def test_weather_an_overrun_and_an_exit(sit, watch, capsys):
    units = [unit("r-tanks", "tanks", None, "0302"), unit("r-hq", "hq", None, "0202")]
    units += [unit("b1", "guns", None, "0402"), unit("b-hq", "hq", None, "0105")]
    terms = [{"row": "Raiders", "for_each": {"units": {}, "that_are": "exited"}, "points": 3}]
    player, table = sit(desert(units, victory={"terms": terms}))
    assert player.text("#orders [data-action]") == "Roll for Weather"
    roll(player, table, sim.Resolve(), 1)
    assert player.text(".on-roll .throw") == "→ weather is clear"
    player.click("0402")
    assert player.text("#attack") == "Overrun of 0402"
    assert "DD They become disrupted and retreat 1 hex" in meanings(player)
    assert "On the Mobile table" in player.text("#orders")

    roll(player, table, sim.Attack(["r-tanks"], "0402"), 6)
    assert "r-tanks overruns 0402" in player.text("#journal")
    player.select("r-tanks")
    player.push("[data-way=exit]")
    player.click("0602")
    assert player.text("dialog .warning") == "r-tanks will leave the map for good, for 3 VP."
    player.push("#go-ahead")
    assert last_action(table) == sim.Exit("r-tanks", "0602")

    player = watch(table.game)
    player.press("End")
    assert set(player.counters()) == {"r-hq", "b-hq"}
    assert player.text(".fight .headline").startswith("Red attacks 0402 in an overrun")
    print_story(table.game, True)
    assert "red leaves the map with r-tanks" in capsys.readouterr().out


def test_defenders_and_a_table_are_picked(sit):
    units = [
        unit("r1", "cars", None, "0302"),
        unit("b1", "cars", None, "0402"),
        unit("b2", "hq", None, "0402"),
    ]
    tables = tomllib.loads((SALT_ROAD / "rules.toml").read_text("utf-8"))["tables"]
    tables["mobile"]["chosen"] = True
    rules = {"combat": {"once": "unit", "part_of_stack": True}, "tables": tables, "turn_start": []}
    play_until(game := desert(units, rules), "combat")
    player, table = sit(game)
    player.click("0402")
    player.push(".opposed [aria-label=b1]")
    player.page.select_option("#table", "mobile")
    player.settle()
    chances = game.odds(["r1"], "0402", table="mobile", defenders=["b2"]).outcomes
    assert player.page.locator(".outcomes td.quiet").all_text_contents() == list(map(str, chances.values()))
    player.push("#roll")
    assert last_action(table) == sim.Attack(["r1"], "0402", table="mobile", defenders=["b2"])


def test_standing_fast_and_displacing_are_told(sit):
    units = [
        unit("r1", "infantry", "9-4", "0101", reduced=4),
        unit("b1", "infantry", "4-4", "0102", reduced=2),
    ]
    game = position("battle-for-moscow", (1, 5), units, hexes={"major-city": ["0102"]})
    play_until(game, "combat")
    player, table = sit(game)
    player.click("0102")
    assert "DR They retreat 2 hexes, or lose a step to stand fast" in meanings(player)
    roll(player, table, sim.Attack(["r1"], "0102"), 1)
    assert player.page.locator("#orders [data-action] > span").all_text_contents() == [
        "Stand fast with b1It loses 1 step, leaving strength 2",
        "Retreat",
    ]

    places = {"r1": "0101", "b1": "0102", "b2": "0103", "b3": "0103"}
    game = position("blue-and-gray", (1, 5), [unit(id, "infantry", "2-6", at) for id, at in places.items()])
    play_until(game, "combat")
    game.apply(sim.Attack(["r1"], "0102"), [1])
    player, _ = sit(game)
    assert "b1 has retreated into a full hex" in player.text("#circumstances")
    player.push("#orders button:has-text('Displace b3 to 0104')")
    assert "b3 is displaced to 0104" in player.text("#journal")


@pytest.mark.parametrize(("width", "height"), [(844, 390), (390, 720)])
def test_six_attackers_and_a_warning_leave_every_result_in_sight(page, sit, width, height):
    ring = ["0302", "0402", "0403", "0304", "0203", "0202"]
    units = [unit(f"r{n}", "infantry", "3-3", at) for n, at in enumerate(ring)]
    game = position("world-at-war", (5, 5), [*units, unit("b1", "infantry", "4-3", "0303")])
    play_until(game, "combat")
    page.set_viewport_size({"width": width, "height": height})
    player, _ = sit(game)
    player.tap("0303")
    assert player.count(".opposed [aria-pressed=true]") == 6
    assert player.in_sight(".warning, #orders .odds, .chances > .outcomes tr, #roll")
    assert page.is_hidden("#tooltip")


def test_a_garrison_fights_for_whoever_holds_its_place():
    units = [{"id": "r1", "side": "red", "at": "0101"}]
    narrator = Narrator(["red", "blue"], units, {}, True, {"0102": "blue"})
    duel = {"event": "duel", "attackers": ["r1"], "defenders": [], "attack": 1, "defense": 1}
    duel |= {"chance": "1/2", "result": "defender wins", "damage": [1, 0]}
    narrator.follow({"event": "control", "side": "blue", "hexes": ["0201"]})
    cards = [narrator.retell(duel | {"hex": hex}, "red") for hex in ("0102", "0201", "0202")]
    assert [card["forces"][1]["side"] for card in cards] == ["Blue", "Blue", "Neutral"]


def test_steps_that_a_phase_costs_are_foreseen_and_owed_with_no_battle():
    phases = [{"name": "march", "does": "move", "at_end": {"steps": 2}}]
    rules = {"types": {"foot": {"hits": 3}}, "phases": phases}
    game = position(rules, (3, 3), [unit("r1", "foot", None, "0101"), unit("r2", "foot", None, "0102")])
    assert perils(game, sim.EndPhase()) == ["You will lose 2 steps: the end of the march phase."]
    game.apply(sim.EndPhase())
    game.apply(sim.Lose("r1"))
    assert debt(game)["words"] == "Owed: 2 steps. Paid: 1. To pay: 1."


def test_what_a_dice_table_may_cost_is_foreseen():
    dice = {
        "frost": {"row": "Frost", "rows": {"1": {"roll": "fever"}, "2-3": {"steps": 1}, "4-6": []}},
        "fever": {"row": "Fever", "rows": {"1-3": {"leave": True}, "4-6": {"who": "enemy", "steps": 1}}},
    }
    each = {"units": {"not": {"unit": "sled"}}, "roll": "frost", "each": True}
    rules = {
        "types": {"foot": {"hits": 2}, "horse": {}, "sled": {}},
        "phases": [{"name": "march", "does": "move", "at_end": each}],
        "dice": dice,
    }
    kinds = {"r1": "foot", "r2": "horse", "r3": "sled", "b1": "foot"}
    game = position(
        rules, (5, 1), [unit(id, kind, None, f"0{n}01") for n, (id, kind) in enumerate(kinds.items(), 1)]
    )
    assert sorted(perils(game, sim.EndPhase())) == [
        "r1 and r2 may have to leave the map: 8% on the roll for Frost.",
        "r1 may lose 1 step: 33% on the roll for Frost.",
        "r2 may be lost: 33% on the roll for Frost.",
    ]


def test_a_reinforcement_that_can_never_enter_is_called_so():
    def late(id, at):
        return unit(id, "infantry", "2-4", at, reduced=1, arrives=1)

    units = [late("r1", "0101"), late("r2", "0303"), unit("b1", "infantry", "2-4", "0505", reduced=1)]
    game = position("battle-for-moscow", (5, 5), units, supply={"red": {"unlimited": ["0101"]}}, turns=1)
    (closed,) = closed_orders(game)
    assert closed["refused"] == "It will never arrive, as it may not enter at 0303"
    assert "(" not in closed["reasons"][0].partition("only if")[2]
    assert [each["words"] for each in briefing(game)["arrivals"]] == [
        "r1, at 0101",
        "r2 (which cannot arrive), at 0303",
    ]
    assert perils(game, sim.EndPhase()) == ["r1 will have no other chance to enter."]
    with pytest.warns(sim.InputWarning, match="r2 can never enter where it is due") as said:
        check_arrivals(position_of(game), Report())
    assert len(said) == 1


def test_the_story_tells_of_statuses(capsys):
    phases = [{"name": "march", "does": "move", "at_end": {"status": "worn-out"}}]
    rules = {"types": {"foot": {}}, "statuses": {"worn-out": {}}, "phases": phases}
    game = position(rules, (3, 3), [unit("r1", "foot", None, "0101"), unit("r2", "foot", None, "0102")])
    game.apply(sim.EndPhase())
    print_story(game, False)
    assert "r1, r2 (red) are now worn out" in capsys.readouterr().out


def test_the_briefing_gives_levels_terms_and_wins():
    terms = briefing(sim.load(SALT_ROAD / "raid.toml"))["terms"]
    assert "Strength that has broken out: 1 VP to Red for each strength point." in terms
    assert any("is a narrow victory" in term for term in terms)
    wins = [{"row": "it has lasted", "side": "red"}]
    game = position("blue-and-gray", (2, 2), [], victory={"wins": wins, "otherwise": "draw"})
    assert briefing(game)["terms"] == [
        "Red wins after 5 turns if it has lasted.",
        "Anything else is a draw, whatever the points.",
    ]


def test_the_story_tells_a_loss_before_the_rebuilding(capsys):
    units = [
        unit("r1", "infantry", "12-4", "0202", reduced=6),
        unit("b1", "infantry", "2-4", "0302", reduced=1),
    ]
    home = {"blue": {"unlimited": ["0505"]}}
    game = position("battle-for-moscow", (5, 5), units, supply=home, side={"blue": {"replacements": 1}})
    play_until(game, "combat")
    game.apply(sim.Attack(["r1"], "0302"), [6])
    game.apply(sim.Decline())
    play_until(game, "replacement", "blue")
    game.apply(sim.Replace("b1", "0505"))
    print_story(game, False)
    assert capsys.readouterr().out.splitlines()[2:] == [
        "  - red attacks 0302 at 6:1: DE, the defender (Blue) is eliminated",
        "  - blue loses b1",
        "  - blue rebuilds b1",
    ]


def test_a_result_that_touches_only_some_units_names_them():
    effects = [{"units": {"unit": "gun"}, "eliminated": True}, {"units": {"unit": "horse"}, "retreat": 1}]
    table = {"columns": ["1:3"], "rows": {"1": ["R"]}, "results": {"R": {"defender": effects}}}
    rules = {"types": {"foot": {}, "horse": {}, "gun": {}}, "table": table}
    units = [
        unit("r1", "foot", None, "0101"),
        *(unit(f"b-{type}", type, None, "0102") for type in rules["types"]),
    ]
    play_until(game := position(rules, (1, 3), units), "combat")
    (outcome,) = about_attack(game, sim.Attack(["r1"], "0102"))["outcomes"]
    assert outcome["meaning"] == "They lose b-gun; the rest retreat 1 hex (b-horse only)"
