"""World-at-war cases: multipliers, the table, exploitation and attrition."""

from fractions import Fraction as F

import sim
from tests.positions import named, play_until, unit
from tests.rules.coverage import REFUSED
from tests.rules.probes import BOTH, HERE, ONE, OTHER, foot, of_kind, rolling
from tests.rules.world_at_war_movement import FROZEN, PACIFIC, allowed, world

EXPLOITING, CHINDIT, DROPPED = ("armor", "exploiting"), ("chindit",), ("airborne", "airdropped")
HAVENS = ("capital", "capital-port", "objective", "industrial-center")


def add_cases(add):
    _terrain(add)
    _hexsides(add)
    _penalties(add)
    _exploitation(add)
    _attrition(add)


def multiplier(terrain="", hexsides=None, first=("infantry",), second=("infantry",), defender=None, **parts):
    """That of a 3 in 0202, attacked by 6s from 0201 and 0102. An attacker is its type, then any status."""
    units, hexes = [unit("b", "infantry", "3-3", "0202") | (defender or {})], named(terrain, HERE)
    for id, (type, *status), at in (("r1", first, "0201"), ("r2", second, "0102")):
        units.append(unit(id, type, "6-3", "0202" if "airdropped" in status else at, status=status))
        if "landing" in status:
            hexes.setdefault("ocean", []).append(at)
    odds = world((3, 3), units, hexes=hexes, hexsides=hexsides, **parts).odds(["r1", "r2"], "0202")
    return odds.defense / 3, odds.reasons


def _terrain(add):
    add("basic-multiplier", 2, multiplier)
    add("basic-multiplier", 2, multiplier, "city capital port beach coast one-hex-island oil-center")
    for name in ("forest", "mountain", "swamp", "jungle"):
        add(f"{name}-defense", 3, multiplier, name)
        add(f"{name}-defense", 3, multiplier, "forest mountain swamp jungle")
        add(f"{name}-defense", 4, multiplier, name, {"river": BOTH})
    add("frozen-swamp", 2, multiplier, "swamp", **FROZEN)
    add("jungle-defense", 2, multiplier, "jungle", first=CHINDIT)
    japanese = {"traits": ["japanese"]}
    add("jungle-mountain-defense", 4, multiplier, "jungle-mountain mountain", defender=japanese)
    add("jungle-mountain-defense", 4, multiplier, "jungle-mountain", first=CHINDIT)
    for id in ("jungle-mountain-defense", "jungle-mountain-chindit-defense"):
        add(id, 3, multiplier, "jungle-mountain", first=CHINDIT, defender=japanese)
    soldier, marine = ("infantry", "landing"), ("marine", "landing")
    for name in ("beach", "one-hex-island"):
        add(f"{name}-defense", 3, multiplier, name, first=soldier, second=("marine",))
        add(f"{name}-defense", 3, multiplier, "beach one-hex-island", first=soldier)
        add(f"{name}-defense", 2, multiplier, name, first=soldier, second=marine)
        add(f"{name}-defense", 2, multiplier, name, first=marine)


def _hexsides(add):
    for name, other in (("river", "crossing-arrow"), ("crossing-arrow", "river")):
        add(f"{name}-defense", 3, multiplier, "", {name: BOTH})
        add(f"{name}-defense", 4, multiplier, "", {name: BOTH, other: BOTH})
        add(f"{name}-defense", 2, multiplier, "", {name: ONE, other: OTHER})
        add(f"{name}-defense", (2, True), cited_for, "airborne drop", "", {name: BOTH}, DROPPED)
    for name, times in (("fortification", 3), ("fortress", 4)):
        add(f"{name}-defense", times, multiplier, "", {name: BOTH})
        add(f"{name}-defense", times, multiplier, "", {name: OTHER}, DROPPED)
        add(f"{name}-defense", 2, multiplier, "", {name: BOTH}, DROPPED, DROPPED)
        add(f"{name}-defense", 2, multiplier, "", {name: ONE})
        add(f"{name}-defense", 2, multiplier, "", {name: ["0201-0202", "0102-0202"]})
        add(f"{name}-defense", 3, multiplier, "", {"fortification": ONE, "fortress": OTHER})
        add(f"{name}-defense", 3, multiplier, "", {"fortification": BOTH, "fortress": BOTH})
        add(f"{name}-isolation", times - 2, multiplier, "", {name: BOTH}, defender={"isolated": 2})
        add(f"{name}-isolation", 1, multiplier, "", {name: ["0202-0203"]}, defender={"isolated": 9})
        add(f"{name}-isolation", 2, multiplier, "", {name: ["0203-0202"]}, defender={"isolated": 1})
        add(
            f"{name}-isolation",
            2,
            multiplier,
            "",
            {"fortification": ONE, "fortress": OTHER},
            defender={"isolated": 1},
        )


def cited_for(words, *battle):
    times, reasons = multiplier(*battle)
    return (times, any(words in reason.effect for reason in reasons)), reasons


def first_roll():
    odds = world((1, 2), [foot("r", "0101", "11-3"), foot("b", "0102", "3-3")]).odds(["r"], "0102")
    return (odds.column, dict(odds.outcomes)), odds.reasons


def _penalties(add):
    for id, cause in (("exploiting-armor", {"first": EXPLOITING}), ("winter", {"conditions": {"winter": 9}})):
        add(id, 1, multiplier, **cause)
        add(id, 2, multiplier, "forest", defender={"type": "replacement"}, **cause)
        for type in ("armor", "marine", "airborne", "commando", "chindit"):
            add(id, 2, multiplier, defender={"type": type}, **cause)
        for haven in HAVENS:
            add(id, 2, multiplier, haven, **cause)
    add("exploiting-armor", 2, multiplier, first=("armor",))
    add("winter", 2, multiplier, conditions={"winter": 8})
    add("winter", 2, multiplier, conditions={"winter": 10}, side={"blue": {"winter_preparation": 2}})
    add("winter", 1, multiplier, conditions={"winter": 11}, side={"blue": {"winter_preparation": 2}})
    add("winter", 1, multiplier, first=EXPLOITING, conditions={"winter": 9})
    add("winter", 2, multiplier, "jungle-mountain", first=EXPLOITING, conditions={"winter": 9})
    add("table", ("1:1", {"Ex": F(1, 3), "CA": F(1, 3), "A": F(1, 6), "D": F(1, 6)}), first_roll)


def exploits(terrain, traits=(), **parts):
    armor = unit("r", "armor", "4-6", "0101", traits=list(traits), status=["exploiting"])
    return allowed(armor, hexes=named(terrain, ["0101"]), **parts)


def who_exploits():
    units = [unit("r", "armor", "12-6", "0102"), unit("r2", "armor", "4-6", "0101"), foot("b", "0103", "1-3")]
    game = world((1, 3), units)
    play_until(game, "combat")
    game = rolling(game, 6)
    game.apply(sim.Attack(["r"], "0103"))
    game.apply(sim.Advance("r", "0103"))
    play_until(game, "exploitation")
    try:
        game.apply(sim.Exploit("r", "0103"))
    except sim.IllegalAction as refusal:
        return [action.unit for action in game.legal_actions() if isinstance(action, sim.Exploit)], refusal


def _exploitation(add):
    add("exploitation", ["r2"], who_exploits)
    for name in ("forest", "mountain", "swamp"):
        add(f"{name}-exploit-move", 5, exploits, name)
        add(f"{name}-exploit-move", 5, exploits, "forest mountain swamp")
        add(f"{name}-exploit", 0, exploits, name, ["japanese"], **PACIFIC)
    add("frozen-swamp", 6, exploits, "swamp", **FROZEN)
    add("jungle-exploit", 0, exploits, "jungle")
    add("jungle-exploit", 6, exploits, "jungle", ["japanese"], **PACIFIC)
    add("jungle-mountain-exploit", 0, exploits, "jungle-mountain", ["japanese"], **PACIFIC)


def rolled(factors, roll, **parts):
    """The modifier, counters and hexes of an attrition."""
    game = world((1, 2), [foot("r", "0101", f"{factors}-3"), foot("b", "0102")], **parts)
    play_until(game, "combat")
    (event,) = of_kind(rolling(game, roll).apply(sim.Attrition("map")), "attrition")
    return (event["modifier"], event["counters"], event["hexes"]), event["reasons"]


def occupies(terrain="", sides="", type="infantry", traits=(), **parts):
    """Whether a result of 1/1 lets red take 0102, where a unit is left."""
    units = [unit("r", type, "11-3", "0101", traits=list(traits)), foot("b1", "0102"), foot("b2", "0102")]
    game = world((1, 2), units, hexes=named(terrain, ["0102"]), hexsides=named(sides, ["0101-0102"]), **parts)
    play_until(game, "combat")
    game = rolling(game, 5)
    (event,) = of_kind(game.apply(sim.Attrition("map")), "attrition")
    game.apply(sim.Lose("b1"))
    return sim.Advance("r", "0102") in game.legal_actions(), event["reasons"]


def _attrition(add):
    for factors, modifier in ((70, 0), (71, 1), (80, 1), (81, 2)):
        add("attrition", (modifier, *[(7, 3), (7, 4), (8, 4)][modifier]), rolled, factors, 3)
    add("attrition", (0, 0, 0), rolled, 10, 4)
    add("attrition", REFUSED, lambda: rolled(10, 4, hexsides={"lake": ["0101-0102"]}))
    add("training", (-2, 0, 0), rolled, 11, 1, side={"red": {"training": 1}, "blue": {"training": 3}})
    add("training", (9, 3, 1), rolled, 1, 6, side={"red": {"training": 9}})
    prepared = {"side": {"red": {"winter_preparation": 3}}}
    add("winter-preparation", (3, 1, 1), rolled, 11, 2, conditions={"winter": 1}, **prepared)
    add("winter-preparation", (0, 1, 0), rolled, 11, 2, **prepared)
    add("pacific-attrition", (0, 7, 1), rolled, 61, 3, **PACIFIC)
    add("attrition", True, occupies, "city beach port")
    for name in (*HAVENS, "forest", "jungle", "jungle-mountain", "mountain", "swamp"):
        add(f"{name}-occupation", False, occupies, name)
    add("frozen-swamp", True, occupies, "swamp", **FROZEN)
    add("jungle-occupation", True, occupies, "jungle", traits=["japanese"])
    add("jungle-occupation", True, occupies, "jungle", type="chindit")
    add("jungle-mountain-occupation", False, occupies, "jungle-mountain", type="chindit", traits=["japanese"])
    for name in ("river", "crossing-arrow"):
        add(f"{name}-occupation", False, occupies, "", name)
