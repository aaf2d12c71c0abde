"""Games that are won by leaving the map, by getting a unit somewhere, or outright."""

import pytest

from tests.agents.playing import after, invented, played, wins
from tests.positions import column, foot, lake, position, unit

both = pytest.mark.parametrize("agent", ["greedy", "search,budget=200"])
EXITS = invented(regions=["west"], exit=[{"row": "Exit", "when": {"region": "west"}}])


def sudden(side, when):
    return {"row": f"{side} wins", "side": side, "sudden": True, "when": when}


def towns(least):
    return {"count": {"hexes": {"hex": "town", "controlled": True}, "at_least": least}}


def exits(side, points=2):
    return {"row": "Out", "side": side, "points": points, "for_each": {"units": {}, "that_are": "exited"}}


CONVOY_IN = {"count": {"units": {"unit": "hq", "hex": "town"}}}


def the_pass():
    units = [foot("r1", "4-4", "0708"), foot("r2", "4-4", "0608")]
    units += [foot("b1", "4-4", "1308"), foot("b2", "4-4", "1309")]
    victory = {"bonus": {"red": 1}, "terms": [exits("blue")]}
    parts = {"hexes": lake(7, 15, "0708"), "regions": {"west": column(1, 15)}}
    return position(EXITS, (14, 15), units, victory=victory, turns=6, **parts)


@both
def test_it_holds_the_only_pass_against_an_exit(agent):
    wins(the_pass(), agent, "greedy")


def the_fortress():
    units = [foot("r1", "4-3", "1703"), unit("rc", "hq", "1-3", "0103"), foot("b1", "4-4", "2003")]
    units += [foot("r2", "4-3", "1703"), foot("b2", "4-4", "2002")]
    victory = {"wins": [sudden("blue", towns(1)), sudden("red", CONVOY_IN)]}
    return position(invented(), (20, 5), units, hexes={"town": ["1703"]}, victory=victory, turns=8)


@both
def test_it_keeps_the_garrison_in_the_fortress(agent):
    game = after(1, the_fortress(), agent)
    assert [game.units[name].at for name in ("r1", "r2")] == ["1703", "1703"]


def the_chase():
    units = [foot("r1", "6-4", "1205"), foot("r2", "6-4", "1205"), foot("r3", "6-4", "1204")]
    units += [foot(f"b{n}", "3-4", at) for n, at in enumerate(["1305", "1503", "1507", "1605", "1602"])]
    victory = {"bonus": {"blue": 5}, "terms": [exits("red")]}
    return position(EXITS, (16, 9), units, regions={"west": column(1, 9)}, victory=victory, turns=5)


@both
def test_it_runs_for_the_exit_when_kills_score_nothing(agent):
    wins(the_chase(), agent, "greedy")


def the_convoy():
    units = [foot("r1", "6-3", "0104"), foot("r2", "6-3", "0104"), unit("rc", "hq", "1-6", "0204")]
    victory = {"wins": [sudden("red", CONVOY_IN)]}
    units.append(foot("b1", "6-4", "0904"))
    return position(invented(), (15, 7), units, hexes={"town": ["1404"]}, victory=victory, turns=10)


@both
def test_it_does_not_send_the_convoy_ahead_to_certain_death(agent):
    assert "rc" in played(the_convoy(), agent, "greedy").units


def the_needless_attack():
    rules = invented()
    rules["table"]["results"]["AL"] = {"attacker": {"retreat": 1}}
    rules["table"]["results"]["EX"] = {"attacker": {"steps": 1}, "defender": {"steps": 1}}
    rules["table"]["rows"] = {str(n): ["AL", "AL", "EX", "EX" if n > 3 else "DE", "DE"] for n in range(1, 7)}
    units = [foot("r1", "4-4", "0403"), foot("r2", "4-4", "0402"), foot("r3", "4-4", "0502")]
    units += [unit("rc", "hq", "0-4", "0504", defense=1), foot("b1", "4-4", "0503")]
    parts = {"victory": {"wins": [sudden("red", CONVOY_IN)]}, "opens": {"side": "red", "phase": "combat"}}
    return lambda seed: position(rules, (20, 5), units, hexes={"town": ["1903"]}, turns=8, seed=seed, **parts)


@both
def test_it_does_not_spend_the_convoy_as_an_exchange_loss(agent):
    assert [seed for seed in range(6) if "rc" not in after(1, the_needless_attack()(seed), agent).units] == []


def the_last_town(**victory):
    units = [foot("r1", "4-4", "0803"), foot("b1", "4-4", "0403")]
    hexes = {"town": ["0803", "0101", "0105", "1203", "1403", "1603"]} | lake(8, 5, "0803")
    parts = {"control": {"blue": ["0101", "0105"]}, "victory": {"each": {"town": 1}} | victory}
    return position(invented(), (20, 5), units, hexes=hexes, turns=8, **parts)


@both
def test_it_guards_the_town_that_loses_the_game_at_once(agent):
    game = played(the_last_town(wins=[sudden("blue", towns(3))]), agent, "greedy")
    assert game.turn > 1, game.verdict


def the_full_town():
    units = [foot("r1", "6-3", "1004"), foot("r2", "6-3", "1004"), unit("rc", "hq", "1-4", "0804")]
    units += [foot("b1", "6-4", "1404"), foot("b2", "6-4", "1404")]
    victory = {"wins": [sudden("red", CONVOY_IN)], "objectives": {"1004": 5}}
    return position(invented(), (15, 7), units, hexes={"town": ["1004"]}, victory=victory, turns=4)


@both
def test_it_takes_a_win_in_one(agent):
    game = played(the_full_town(), agent)
    assert (game.winner, game.turn) == ("red", 1)


def the_king():
    units = [foot("r1", "6-4", "0904"), foot("r2", "6-4", "0904"), unit("bk", "hq", "1-1", "1804")]
    units += [foot(f"b{n}", "1-1", at) for n, at in enumerate(["0104", "0409", "0701"])]
    dead = {"count": {"units": {"unit": "hq"}, "enemy": True, "at_most": 0}}
    return position(invented(), (20, 9), units, victory={"wins": [sudden("red", dead)]}, turns=4)


@both
def test_it_hunts_the_king(agent):
    wins(the_king(), agent)


def kill_and_exit():
    units = [foot("r1", "6-4", "0303"), foot("r2", "6-4", "0303"), foot("b1", "1-4", "0903")]
    both = [{"count": {"units": {}, "enemy": True, "that_are": "eliminated"}}]
    both.append({"count": {"units": {}, "that_are": "exited"}})
    victory = {"otherwise": "draw", "wins": [{"row": "Both", "side": "red", "when": {"all": both}}]}
    return position(EXITS, (10, 5), units, regions={"west": column(1, 5)}, victory=victory, turns=8)


@both
def test_it_meets_both_halves_of_a_win(agent):
    wins(kill_and_exit(), agent)


def the_picketed_edge():
    units = [foot("r1", "2-4", "0808"), foot("r2", "2-4", "0809")]
    units += [foot(f"b{n}", "9-0", at) for n, at in enumerate(["0101", "0105", "0108", "0110", "0115"])]
    victory = {"bonus": {"blue": 3}, "terms": [exits("red")]}
    return position(EXITS, (12, 15), units, regions={"west": column(1, 15)}, victory=victory, turns=6)


@both
def test_it_exits_through_a_gap(agent):
    wins(the_picketed_edge(), agent)


def test_the_pass_is_held_to_the_end_against_the_enemy_s_fastest_unit():
    units = [foot("r1", "4-4", "0908"), foot("b1", "4-1", "1408"), foot("b2", "4-1", "1409")]
    victory = {"bonus": {"red": 1}, "terms": [exits("blue")]}
    game = position(
        EXITS, (14, 15), [*units, unit("b3", "armor", "4-8", "1208")], hexes=lake(9, 15, "0908"),
        regions={"west": column(1, 15)}, victory=victory, turns=2,
    )  # fmt: skip
    wins(game, "greedy", "greedy")
