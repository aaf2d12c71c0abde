"""Both pages in Chromium."""

from fractions import Fraction

import pytest

import sim
from tests.web import skirmishes
from tests.web.driving import Broken, choose
from tests.web.skirmishes import HOSTILE

pytestmark = pytest.mark.xdist_group("browser")


def positions(game):
    return {id: unit.at for id, unit in game.units.items()}


def played(table):
    return [decision.action for decision in table.game.history]


def pick_from_the_list(player, search):
    player.press("/")
    player.page.fill("dialog input", search)
    player.settle()
    player.push("dialog .choices button")


def test_stepping_through_a_replay(watch):
    game = sim.load(skirmishes.river())
    opening = positions(game)
    for action in (sim.EndPhase(), sim.Move("e1", "0503"), sim.EndPhase()):
        game.apply(action)
    odds, moved = game.odds(["e1", "e4"], "0603"), positions(game)
    battle = game.apply(sim.Attack(["e1", "e4"], "0603"))[0]
    assert sim.run(game, "random").forfeit is None
    player = watch(game)
    assert player.counters() == opening

    player.press("ArrowRight", "ArrowRight")
    assert player.counters() == moved
    assert player.count("#layer-trails .arrow") == 1
    player.press("b")
    card = player.page.locator(".fight").last
    assert card.locator(".odds").text_content() == odds.column
    assert card.locator(".die").get_attribute("aria-label") == f"roll {battle['rounds'][0]['roll']}"
    (suffered, inflicted), (feared, hoped) = battle["losses"], map(Fraction, battle["expected"])
    luck = player.page.locator("#luck .net td").first.text_content().replace("−", "-")
    assert float(luck) == pytest.approx(inflicted - hoped - suffered + feared, abs=0.051)
    assert "Flood" not in player.point("0705")

    player.push("#turns button:has-text('2')")
    assert "Flood light" in player.point("0705")
    assert "The dykes break" in player.text("#journal")
    player.press("End")
    assert player.counters() == positions(game)
    scores = player.page.locator("#charts > div").last.locator(".side-tag").all_text_contents()
    assert scores == [str(points) for points in game.score.values()]
    player.page.locator("#scrubber").fill("0")
    assert player.counters() == opening

    player.page.select_option("#speed", "10")
    player.push("#play")
    player.page.wait_for_selector(".fight")


def test_panning_and_zooming_keep_hexes_under_the_pointer(watch):
    player = watch(sim.load(skirmishes.river()))
    mouse, (x, y) = player.page.mouse, player.where("0603")
    width = x - player.where("0503")[0]
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 60, y + 40, steps=3)
    mouse.up()
    assert player.where("0603") == pytest.approx([x - 60, y + 40], abs=1.5)
    mouse.wheel(0, -200)
    player.page.wait_for_selector("#tooltip", state="hidden")
    assert player.where("0603") == pytest.approx([x - 60, y + 40], abs=2)
    assert player.where("0603")[0] - player.where("0503")[0] > 1.3 * width
    player.page.wait_for_selector("#world[style*='scale(1)']", state="attached")
    sheet = player.page.locator(".layer > svg").first
    assert float(sheet.get_attribute("width")) == pytest.approx(sheet.bounding_box()["width"], abs=1)
    assert "Ford" in player.point("0603")
    player.press("0", "?")
    assert player.where("0603") == pytest.approx([x, y], abs=1.5)
    assert "Next battle" in player.text("dialog")

    player.press("Escape")
    touchscreen = player.page.context.new_cdp_session(player.page)
    for kind, gap in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100), ("touchEnd", None)):
        fingers = [{"x": x + side * gap, "y": y, "id": side + 1} for side in (-1, 1) if gap]
        touchscreen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert player.where("0603")[0] - player.where("0503")[0] == pytest.approx(2 * width, rel=0.02)


def test_a_turn_with_odds_combat(sit):
    player, table = sit(skirmishes.river(), west="random")
    player.click("0103")
    player.press("e")

    player.click("0303")
    player.click("0303")
    assert player.text("#orders h2") == "e2"
    assert player.count("#layer-plan .cost") == len(table.game.reach("e2")) - 1
    assert "Small River" in player.point("0203")
    assert str(table.game.why_not("e2", "0305").reasons[0]) in player.point("0305")
    player.click("0402")
    assert player.counters()["e2"] == "0402"
    player.press("u")
    assert player.counters()["e2"] == "0303"
    player.click("0303")
    player.press("t")
    player.click("0503")
    player.click("0101")
    player.push("[data-way=rail]")
    player.click("0401")
    player.press("s", "z")
    assert player.count("#layer-supply .supplied") == player.count("#layer-zones .zones") == 1
    player.page.dblclick("#end", delay=60)
    player.settle()

    player.click("0603")
    player.click("0504")
    odds = table.game.odds(["e1", "e2"], "0603")
    assert player.text("#orders .odds") == odds.column
    exact = player.page.locator(".outcomes td.quiet").all_text_contents()
    assert exact == [str(chance) for chance in odds.outcomes.values()]
    player.push("#roll")
    assert player.page.is_disabled("#undo")
    choose(player, sim.Advance("e2", "0603"))
    choose(player, sim.Decline())
    player.push("#end")

    assert [decision.action for decision in table.game.history if decision.side == "east"] == [
        sim.Place("late", "0103"),
        sim.EndPhase(),
        sim.Move("e1", "0503"),
        sim.Move("e2", "0503"),
        sim.SpecialMove("e3", "0401", "rail"),
        sim.EndPhase(),
        sim.Attack(["e1", "e2"], "0603"),
        sim.Advance("e2", "0603"),
        sim.Decline(),
        sim.EndPhase(),
    ]
    assert (table.game.turn, table.game.side) == (2, "east")
    assert player.counters() == positions(table.game)
    assert player.count("#layer-trails .arrow") > 0
    assert "Flood light" in player.point("0705")


def test_a_turn_with_attrition_and_exploitation(sit):
    player, table = sit(skirmishes.front())
    choose(player, sim.DeclareWar("buffer"))
    player.press("e")
    player.click("0502")
    player.press("Enter")
    choose(player, sim.Advance("lead", "0502"))
    assert "30 factors" in player.text(".forecast")
    choose(player, sim.Attrition("map"))
    assert "West must choose its losses" in player.text("#orders")
    choose(player, sim.Lose("w2"))
    choose(player, sim.Advance("line", "0506"))
    player.click(table.game.legal_actions()[0].hex, "right")
    player.press("e")

    player.click("0302")
    player.click("0502", "right")
    player.page.keyboard.down("Shift")
    player.click("0601")
    player.page.keyboard.up("Shift")
    player.click("0702")
    player.press("e")
    player.click("0101")
    player.click("0104")
    pick_from_the_list(player, "end phase")

    assert isinstance(played(table)[-7], sim.Retreat)
    assert played(table)[-5:] == [
        sim.Exploit("second", "0502"),
        sim.Move("second", "0702", via=["0601"]),
        sim.EndPhase(),
        sim.SpecialMove("reserve", "0104", "strategic-redeployment"),
        sim.EndPhase(),
    ]
    assert table.game.phasing_side == "west"
    assert player.counters() == positions(table.game)


def test_a_landing_and_a_battle_in_one_phase(sit):
    player, table = sit(skirmishes.shore())
    player.press("e")
    player.click("0502")
    assert player.text("#orders .odds") == table.game.odds(["left", "right"], "0502").column
    player.click("0101")
    assert "Land wader at 0102" in player.point("0102")
    player.click("0102")
    assert player.counters()["wader"] == "0102"

    pick_from_the_list(player, "commit left")
    assert player.text("#orders .odds") == table.game.odds(["left"], "0502").column
    table.act(sim.Commit("left", "0502"))  # as a saved game may stand
    player.page.reload()
    player.settle()
    assert player.text(".forecast .odds") == table.game.odds(["left"], "0502").column


def test_an_agent_that_fails_behind_the_curtain_can_be_asked_again(sit):
    scenario = skirmishes.strait() | {"sides": ["third", "east", "west"]}
    scenario["units"].append(skirmishes.unit("stray", "third", "infantry", "0901"))
    player, _ = sit(scenario, third=(agent := Broken()))
    assert "has failed" in player.text("#curtain")
    agent.act = lambda view: sim.EndPhase()
    player.push("#retry")
    assert player.page.is_visible("#sit-down")


def test_a_turn_with_duels_under_fog_and_a_hand_over(sit):
    player, table = sit(skirmishes.strait())
    assert player.counters() == {}
    player.push("#sit-down")
    player.press("0")
    choose(player, sim.Build("0202", "armor"))
    player.press("e")
    assert "Unexplored" in player.point("1302")

    player.click("0204")
    player.click("0205")
    player.push("#menu button")
    assert table.game.units["rider"].aboard == "boat"
    player.click("0205")
    player.click("0405")
    assert player.counters()["rider"] == "0405"
    pick_from_the_list(player, "attack tank")
    chance = table.game.odds(["tank"], "0602").outcomes["attacker wins"]
    assert player.page.locator(".outcomes tr").first.get_attribute("title") == str(chance)
    player.press("Enter")
    assert player.count(".on-duel") == 1
    assert "sleeper" not in player.page.content()
    assert player.page.is_hidden("#download")

    player.press("e")
    assert player.page.is_visible("#curtain")
    assert not any(secret in player.page.content() for secret in ("rider", "Home", "sleeper"))
    player.push("#sit-down")
    assert player.counters() == positions(table.game.observe("west"))
    assert "rider" not in player.page.content()


def test_names_stay_text_in_both_pages(sit, watch):
    player, table = sit(skirmishes.hostile())
    player.click("0102")
    assert HOSTILE in player.point("0202")
    player.click("0202")
    player.press("e", "b")
    assert player.text(".briefing").count(HOSTILE) > 2
    assert player.count("img") == 0
    player.press("Escape")
    player.click("0302")
    assert player.count("#roll") == 1
    player.press("Enter", "l")
    assert player.text("#name") == HOSTILE
    assert HOSTILE in player.text(".fight")
    assert player.count("img") == 0

    game = table.game.copy()
    assert sim.run(game, "random").forfeit is None
    player = watch(game)
    player.press("End", "l")
    assert player.text("#name") == HOSTILE
    assert player.text("#journal").count(HOSTILE) > 3
    assert player.counters() == positions(game)
    assert player.count("img") == 0


def test_a_page_catches_up_with_another_tab(sit):
    player, table = sit(skirmishes.front())
    table.act(sim.Move("reserve", "0102"))
    player.page.evaluate("window.dispatchEvent(new Event('focus'))")
    player.page.wait_for_selector("[data-unit=reserve][data-at='0102']", state="attached")
    assert player.page.is_enabled("#undo")
