"""What the pages say before an order, and after it."""

from fractions import Fraction
from itertools import product

import pytest

import sim
from sim.web.english import verdict_text
from tests.web import skirmishes
from tests.web.driving import choose
from tests.web.skirmishes import unit

pytestmark = pytest.mark.xdist_group("browser")
SMALL_SCREENS = [(720, 800), (390, 720), (844, 390)]


def in_phase(scenario, phase, *moves, seed=0):
    """The moves are made in the movement phase."""
    game = sim.load(scenario, seed=seed)
    while game.phase != "movement":
        game.apply(sim.EndPhase())
    for move in moves:
        game.apply(move)
    while game.phase != phase:
        game.apply(sim.EndPhase())
    return game


def beach(strength, rules="world-at-war", **more):
    """East can land from its port on a beach that the allies hold."""
    suns = rules == "war-of-the-suns"
    water = "sea" if suns else "ocean"
    return {
        "rules": rules,
        "sides": ["east", "allies"],
        "turns": 1,
        "map": {
            "grid": "flat",
            "columns": 1,
            "rows": 5,
            "hexes": {"port": ["0101"], water: ["0102", "0103"]} | ({} if suns else {"beach": ["0104"]}),
            "hexsides": {} if suns else {"ocean": ["0101-0102-0103-0104"]},
            "places": {"Sands": "0104"},
        },
        "side": {"east": {"sea_capacity": 1} if suns else {"destroyers": 9}},
        "control": {"east": ["0101"], "allies": ["0104", "0105"]},
        "supply": {"east": {"unlimited": ["0101"]}, "allies": {"unlimited": ["0105"]}},
        "units": [
            unit("first", "east", "infantry", "0101", strength=6, move=3),
            unit("second", "east", "infantry", "0101", strength=6, move=3),
            unit("guard", "allies", "infantry", "0104", strength=strength, move=3),
        ],
    } | more


def exchange():
    """An attack at 1:1, where a 4 is an exchange that the small unit cannot pay for."""
    scenario = skirmishes.river() | {"victory": {"losses": "1/4"}}
    scenario["units"] = [
        unit("big", "east", "infantry", "0404", strength=5, move=4),
        unit("small", "east", "cavalry", "0404", strength=2, move=6),
        unit("guard", "west", "infantry", "0405", strength=4, move=4),
    ]
    return in_phase(scenario, "combat")


def test_a_counterattack_is_told_round_by_round(sit):
    game = in_phase(beach(2), "combat", sim.SpecialMove("first", "0104", "invasion"))
    player, table = sit(game)
    player.click("0104")
    rows = player.page.locator(".outcomes th").all_text_contents()
    assert "D They lose guard" in rows
    assert "A on the counterattack They lose guard" in rows
    assert any(row.startswith("CA They counterattack") for row in rows)

    def countered(rolls):
        battle = game.copy().apply(sim.Attack(["first"], "0104"), rolls)[0]
        return [each["result"] for each in battle["rounds"]] == ["CA", "A"]

    table.game.apply(sim.Attack(["first"], "0104"), next(filter(countered, product(range(1, 7), repeat=2))))
    player.page.reload()
    player.settle()
    rounds = player.page.locator(".fight .who").all_text_contents()
    assert rounds[0].startswith("East attacks at ")
    assert rounds[1:] == ["Allies counterattack at 1:3"]
    assert player.text(".fight .outcome") == "Defenders (Allies) eliminated"
    assert "East loses nothing" in player.text(".fight")
    assert player.text("#layer-clashes .pill").endswith("CA, then A")


def test_a_failed_landing_is_foreseen_and_counted(sit, watch):
    game = in_phase(beach(3, "war-of-the-suns"), "combat", sim.SpecialMove("first", "0104", "amphibious"))
    player, table = sit(game)
    player.click("0104")
    assert "NE You lose first (no landing)" in player.text(".outcomes")
    player.press("e")
    assert player.text("dialog .warning") == "first will be lost: it did not make its attack."
    player.push("#go-back")
    assert table.game.phase == "combat"

    assert table.game.apply(sim.Attack(["first"], "0104"), [3])[0]["result"] == "NE"
    player.page.reload()
    player.settle()
    assert "East loses at least 6 strength" in player.text(".fight")
    player.press("e")
    assert player.text("dialog .warning") == "first will be lost: its assault did not take the hex."
    player.push("#go-ahead")
    assert "first" not in table.game.units
    player = watch(table.game)
    player.press("End")
    assert "): first" in player.text(".fight")
    assert player.page.locator("#luck tr:has-text('suffered') td").first.text_content().startswith("6 (")


def test_a_hopeless_landing_is_marked_and_a_spent_capacity_stays_in_sight(sit):
    player, table = sit(in_phase(beach(40, "war-of-the-suns"), "movement"))
    player.select("first")
    player.push("[data-way=amphibious]")
    assert "1 of 1 unit left" in player.text("[data-way=amphibious]")
    assert player.text("#layer-plan .result") == "hopeless"
    assert "Hopeless" in player.point("0104")
    player.click("0104")
    assert table.game.units["first"].at == "0101"
    player.push("#go-ahead")
    player.select("second")
    assert "0 of 1 unit left" in player.text("[data-closed=amphibious][aria-disabled=true]")
    with pytest.raises(sim.IllegalAction) as refusal:
        table.game.copy().apply(sim.SpecialMove("second", "0104", "amphibious"))
    assert str(refusal.value.reasons[0]) in player.page.inner_text("#orders")


def test_a_loss_panel_says_what_is_owed_and_the_card_what_was_paid(sit, watch):
    game = exchange()
    assert game.apply(sim.Attack(["big", "small"], "0405"), [4])[0]["result"] == "EX"
    player, table = sit(game)
    assert player.text("#debt") == "Owed: 4 strength points. Paid: 0. To pay: 4."
    notes = player.page.locator("#orders small").all_text_contents()
    assert notes == ["Pays 5. It is eliminated", "Pays 2. It is eliminated, and then big must be lost too"]
    assert "East loses at least 5 strength" in player.text(".fight")
    choose(player, sim.Lose("small"))
    assert player.text("dialog .warning").startswith("big will be lost")
    player.push("#go-ahead")
    assert "East loses 7 strength" in player.text(".fight")

    sim.run(game := table.game.copy(), "passive")
    player = watch(game)
    player.press("End")
    assert player.page.locator("#luck tr:has-text('suffered') td").first.text_content().startswith("7 (")
    assert game.score["west"] == Fraction(7, 4)
    assert player.page.locator("#charts .side-tag").last.text_content() == "1.75"
    assert player.text(".on-end").startswith("West wins with the most points after 2 turns: East 1 (")


def test_an_attack_says_that_it_gives_up_attrition(sit):
    scenario = skirmishes.front() | {"fronts": ["eastern-front"]}
    scenario["map"]["regions"]["eastern-front"] = skirmishes.block(range(1, 9), range(1, 8))
    player, table = sit(in_phase(scenario, "combat"))
    player.click("0507")
    assert "gives up attrition on the eastern front" in player.text("#orders .warning")
    player.press("Enter")
    while sim.Decline() in table.game.legal_actions():
        choose(player, sim.Decline())
    assert player.text(".closed-order button:disabled") == "Roll for attrition: Eastern front"
    assert "must total under 15 factors, not 30" in player.text(".closed-order")


def test_carriers_range_and_build_times(sit):
    scenario = skirmishes.strait() | {"conditions": {"level": "advanced"}}
    scenario["map"]["numbers"] = {"production": {"0202": 1}}
    scenario["units"] += [unit(f"cargo{n}", "east", "armor", "0205") for n in range(3)]
    scenario["units"].append(unit("plane", "east", "fighter", "0201"))
    player, table = sit(scenario, west="passive")
    promised = player.text("#orders [data-action*=infantry]")
    choose(player, sim.Build("0202", "infantry"))
    player.press("e")
    player.select("rider")
    assert "boat has 0 of 6 places free, and it needs 1" in player.point("0205")
    player.select("boat")
    assert "it is full" in player.text("#orders")
    assert "To land a unit" in player.text("#orders")

    trial, start = sim.load(scenario | {"turns": 30}), set(table.game.units)
    trial.apply(sim.Build("0202", "infantry"))
    while set(trial.units) == start:
        trial.apply(sim.EndPhase())
    assert promised.endswith(f"Infantry{trial.turn - 1} turnstoo late")


def test_a_flight_that_cannot_return_asks_first(sit):
    scenario = skirmishes.strait() | {"turns": 5}
    scenario["units"].append(unit("plane", "east", "fighter", "0201"))
    game = in_phase(scenario, "movement", sim.Move("plane", "0801"))

    def next_turn():
        turn = game.turn
        while (game.turn, game.phase) != (turn + 1, "movement"):
            game.apply(sim.EndPhase())

    next_turn()
    game.apply(sim.Move("plane", "0201"))
    next_turn()
    player, _ = sit(game, west="passive")
    player.select("plane")
    assert "too little" not in player.point("0301")
    assert "plane will have range 2, too little to reach any of your bases" in player.point("0601")
    player.click("0801")
    assert player.text("dialog .warning") == "plane will be lost: out of range."


def test_a_duel_is_tagged_with_its_winner_under_fog(sit):
    game = in_phase(skirmishes.strait(), "movement")
    while (game.side, game.phase) != ("west", "movement"):
        game.apply(sim.EndPhase())
    assert game.apply(sim.Attack(["picket"], "0502"), [1, 1])[0]["result"] == "attacker wins"
    player, _ = sit(game, west="passive")
    assert player.text("#layer-clashes .pill") == player.text(".fight .outcome") == "West wins"


def test_a_blocked_reinforcement_says_why_and_the_briefing_lists_it(sit):
    scenario = skirmishes.river()
    scenario["units"] += [
        unit("later", "east", "infantry", "0603", strength=2, move=4, arrives=1),
        unit("last", "west", "infantry", "0801", strength=2, move=4, arrives=2),
    ]
    player, _ = sit(scenario)
    assert player.text(".closed-order button:disabled") == "Bring on later"
    assert "the enemy controls 0603 (Ford)" in player.text(".closed-order")
    player.press("b")
    assert player.page.locator(".arrival").all_text_contents() == [
        "East Turn 1: late, at 0102 or 0103",
        "East Turn 1: later, at 0603 (Ford)",
        "West Turn 2: last, at 0801",
    ]


def test_a_side_with_nothing_left_passes_by_itself(sit):
    scenario = skirmishes.front()
    scenario["units"] = [each for each in scenario["units"] if each["side"] == "west"]
    _, table = sit(scenario)
    assert (table.game.turn, table.game.side) == (1, "west")


def test_two_dice_are_two_and_a_step_is_no_hit(watch):
    rules = {
        "types": {"foot": {"hits": 2}},
        "table": {
            "dice": 2,
            "columns": ["1:1"],
            "rows": {"2": ["S"]},
            "results": {"S": {"defender": {"steps": 1}}},
        },
    }
    units = [unit("a", "east", "foot", "0101", strength=4, move=1)]
    units.append(unit("b", "west", "foot", "0102", strength=4, reduced=3, move=1))
    scenario = {"rules": rules, "sides": ["east", "west"], "turns": 1, "units": units}
    game = in_phase(scenario | {"map": {"columns": 2, "rows": 2}}, "combat")
    game.apply(sim.Attack(["a"], "0102"), [2, 3])
    player = watch(game)
    player.press("End")
    dice = player.page.locator(".die").evaluate_all("all => all.map((one) => one.ariaLabel)")
    assert dice == ["roll 2", "roll 3"]
    assert "= 5 → S" in player.text(".throw")
    assert "b loses 1 step, and has strength 3" in player.text(".on-damage")
    assert "West loses 1 strength (expected 1): a step of b" in player.text(".fight")


def test_a_verdict_names_its_sides_as_the_page_does():
    verdict = "allies wins a tie after turn 2: a 1 (1 for bonus); allies -2"
    assert (
        verdict_text(verdict, ["a", "allies"])
        == "Allies win a tie after turn 2: A 1 (1 for bonus); Allies -2"
    )
    assert verdict_text("a draw after turn 2: a 0", ["a"]) == "A draw after turn 2: A 0"


@pytest.mark.parametrize(("width", "height"), SMALL_SCREENS)
def test_both_pages_work_by_touch_on_a_small_screen(width, height, page, sit, watch):
    page.set_viewport_size({"width": width, "height": height})
    player, table = sit(in_phase(skirmishes.river(), "movement"))
    player.tap("0303")
    player.tap("0305")
    assert "Lake" in page.inner_text("#tooltip")
    player.tap("0503")
    assert "Tap again" in page.inner_text("#tooltip")
    assert table.game.units["e1"].at == "0303"
    player.tap("0503")
    assert table.game.units["e1"].at == "0503"
    page.tap("#end")
    player.settle()
    player.tap("0603")
    assert player.in_sight("#orders .odds, .outcomes tr, #roll")
    assert page.locator("#viewport").bounding_box()["height"] > 200
    page.tap("#roll")
    player.settle()
    assert player.text("#result").endswith(player.text(".fight .outcome"))
    assert player.in_sight("#result, #tools button")
    while sim.EndPhase() not in table.game.legal_actions():
        choose(player, table.game.legal_actions()[0])
    assert player.in_sight("#end, .fight .headline")

    player = watch(table.game)
    page.tap("#next-fight")
    assert player.in_sight("#buttons button, #scrubber, #speed, #tools button, .fight .headline")
    assert page.locator("#viewport").bounding_box()["height"] > 200
    player.tap("0603")
    assert "Ford" in page.inner_text("#tooltip")
