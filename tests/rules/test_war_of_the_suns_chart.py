"""A case for every record of the war-of-the-suns ruleset."""

from fractions import Fraction as F
from functools import partial

import pytest

from tests.positions import chain, column, named, position, unit
from tests.rules import probes
from tests.rules.coverage import REFUSED, Cases
from tests.rules.probes import BOTH, FROM_THE_TOP, HERE, ONE, OTHER, cost_to, destinations, layers, level_of

RULES = "war-of-the-suns"
cases = Cases(RULES)
add = cases.add
china, step, strike, supply_through, warned = (
    partial(probe, RULES)
    for probe in (position, probes.step, probes.strike, probes.supply_through, probes.warned)
)
WALL_BLOCKS = {"conditions": {"wall_blocks": True}}
NORTH_WEST = {"regions": {"north-west": ["0101", "0102"]}}

# One step

add("clear-cost", 1, step)
add("clear-cost", 1, step, "clear town")
add("clear-cost", 1, step, "oilfield stronghold port", "great-wall pass national-border provincial-border")
add("clear-cost", 1, step, "", "ccp-border start-line sea-zone-line")
for name, cost in {"mountain-1": 2, "mountain-2": 2, "mountain-top": 3}.items():
    add(f"{name}-cost", cost, step, name)
for name in ("big-city", "small-city", "town"):
    add(f"{name}-cost", 1, step, name)
    add(f"{name}-cost", 3, step, f"{name} mountain-1")
for name, extra in {"small-river": 1, "big-river": 2, "island-crossing": 3}.items():
    add(f"{name}-cost", 1 + extra, step, "", name)
    add(f"{name}-cost", 2 + extra, step, "mountain-2", name)
    add(f"{name}-cost", F(1, 3), step, "", f"{name} road")
for name in ("road", "railroad"):
    add(f"{name}-cost", F(1, 3), step, "mountain-top town", f"{name} big-river")
for name, extra in {"flood-light": 1, "flood-medium": 2, "flood-serious": 3}.items():
    add(f"{name}-cost", 1 + extra, step, name)
    add(f"{name}-cost", 2 + extra, step, name, "small-river")
    add(f"{name}-cost", F(1, 3), step, name, "railroad")
    add(f"{name}-cost", F(1, 3) + extra, step, name, "road", conditions={"floods_cover_roads": True})


def beside_the_wall(terrain="", sides="", wall=("great-wall", "great-wall")):
    """0101 to 0102, past 0201."""
    hexsides = layers((wall[0], ["0101-0201"]), (wall[1], ["0102-0201"]), (sides, ["0101-0102"]))
    units = [unit("r", "infantry", "4-9", "0101")]
    hexes = named(terrain, ["0102"]) | {"lake": ["0201"]}
    return cost_to(china((2, 2), units, hexes=hexes, hexsides=hexsides), "0102")


add("along-wall-cost", F(1, 2), beside_the_wall)
add("along-wall-cost", F(1, 2), beside_the_wall, wall=("pass", "great-wall"))
add("along-wall-cost", 1, beside_the_wall, wall=("great-wall", ""))
add("along-wall-cost", 1, beside_the_wall, "", "pass")
add("along-wall-cost", F(3, 2), beside_the_wall, "mountain-1", "small-river")
add("along-wall-cost", F(5, 2), beside_the_wall, "flood-medium")
add("along-wall-cost", F(1, 3), beside_the_wall, "", "road")

# Prohibitions

for name in ("lake", "sea"):
    add(f"{name}-hex", REFUSED, step, name, "road")
    add(f"{name}-hex", REFUSED, strike, name)
    add(f"{name}-hex", "none", supply_through, name, "road")
for name in ("swamp", "desert"):
    add(f"{name}-move", REFUSED, step, name)
    add(f"{name}-move", F(1, 3), step, name, "railroad")
    add(f"{name}-move", "none", supply_through, name)
    add(f"{name}-move", "full", supply_through, name, "road")
    add(f"{name}-attack", REFUSED, strike, name, "road")
for mounted in ("cavalry", "mechanized"):
    add("swamp-move", REFUSED, step, "swamp", type=mounted)
    add("desert-move", 1, step, "desert", type=mounted)
    add("desert-attack", 4, strike, "desert", type=mounted)
    for name in ("mountain-1", "mountain-2", "mountain-top"):
        add(f"{name}-mounted", REFUSED, step, name, type=mounted)
        add(f"{name}-mounted", REFUSED, strike, name, type=mounted)
        add(f"{name}-mounted", F(1, 3), step, name, "road", mounted)
        add(f"{name}-mounted", 4, strike, name, "road", mounted)
add("mountain-1-mounted", 2, step, "mountain-1", "", "cavalry", "mountain-2", **NORTH_WEST)
add("mountain-1-mounted", REFUSED, step, "mountain-1", "", "cavalry", **NORTH_WEST)
add("mountain-1-mounted", REFUSED, step, "mountain-1", "", "cavalry", "mountain-1")
add("mountain-2-mounted", REFUSED, step, "mountain-2", "", "cavalry", "mountain-1", **NORTH_WEST)
add("flood-attack", REFUSED, strike, "flood-light", "road")
add("flood-attack", REFUSED, strike, start="flood-serious")
add("airlifted-attack", REFUSED, strike, status=["airlifted"])
add("landing-site", REFUSED, strike, status=["landing"])
add("landing-site", 4, strike, start="sea", status=["landing"])


def past_an_enemy(sides="", **parts):
    """0101 to 0103, with an enemy across a hexside from 0102."""
    units = [unit("r", "infantry", "4-9", "0101"), unit("b", "infantry", "1-1", "0202")]
    hexes, hexsides = {"lake": ["0201"]}, named(sides, ["0102-0202"])
    return cost_to(china((2, 3), units, hexes=hexes, hexsides=hexsides, **parts), "0103")


for probe, open_answer, shut in ((step, 1, REFUSED), (strike, 4, REFUSED), (supply_through, "full", "none")):
    add("wall-blocks", open_answer, probe, "", "great-wall")
    add("wall-blocks", shut, probe, "", "great-wall", **WALL_BLOCKS)
    add("wall-blocks", open_answer, probe, "", "great-wall pass", **WALL_BLOCKS)
add("wall-blocks", F(1, 3), step, "", "great-wall railroad", **WALL_BLOCKS)
add("wall-blocks", 2, past_an_enemy, "great-wall", **WALL_BLOCKS)
add("wall-blocks", REFUSED, past_an_enemy, "great-wall road", **WALL_BLOCKS)
add("zones", REFUSED, past_an_enemy, "big-river")

add("road-in-swamp", 1, warned, (1, 2), hexes={"swamp": ["0102"]}, hexsides={"road": chain(1, 2)})
add(
    "road-on-mountain-top",
    1,
    warned,
    (1, 2),
    hexes={"mountain-top": ["0101"]},
    hexsides={"road": chain(1, 2)},
)
add("inland-port", 1, warned, (1, 3), hexes={"port": ["0101"], "sea": ["0103"]})
add("inland-port", 0, warned, (1, 3), hexes={"port": ["0102"], "sea": ["0103"]})

# Defense


def doubled(hexes=None, hexsides=None, landing=(), defender=None, **conditions):
    """The multiplier of a 2 in 0202, attacked from 0201 and 0102."""
    units = [
        unit(f"r{at}", "infantry", "4-4", at, status=["landing"] * (at in landing)) for at in ("0201", "0102")
    ]
    units.append(unit("b", "infantry", "2-4", "0202", **(defender or {})))
    hexes = (hexes or {}) | {"sea": list(landing)}
    odds = china((3, 3), units, hexes=hexes, hexsides=hexsides, conditions=conditions).odds(
        ["r0201", "r0102"], "0202"
    )
    return odds.defense / 2, odds.reasons


for name in ("big-city", "small-city"):
    add(f"{name}-defense", 2, doubled, {name: HERE})
    add(f"{name}-defense", 2, doubled, {name: HERE, "mountain-2": HERE}, {"big-river": BOTH})
    add(f"{name}-defense", 1, doubled, {"town": HERE, "oilfield": HERE}, {"great-wall": BOTH})
for lower, name in (("clear", "mountain-1"), ("mountain-1", "mountain-2"), ("mountain-2", "mountain-top")):
    add(f"{name}-defense", 2, doubled, {name: ["0202", "0201"], lower: ["0102"]})
    add(f"{name}-defense", 1, doubled, layers((name, ["0202", "0201"]), ("mountain-top", ["0102"])))
for name, other in (("small-river", "big-river"), ("big-river", "small-river")):
    add(f"{name}-defense", 2, doubled, {}, {name: BOTH, "road": BOTH})
    add(f"{name}-defense", 2, doubled, {}, {name: ONE, other: OTHER})
    add(f"{name}-defense", 1, doubled, {}, {name: ONE, "pass": OTHER})
add("island-crossing-defense", 2, doubled, {}, {"island-crossing": ONE})
add("pass-defense", 2, doubled, {}, {"pass": BOTH})
add("pass-defense", 1, doubled, {}, {"pass": ONE, "great-wall": OTHER})
add("amphibious-defense", 2, doubled, landing=["0201", "0102"])
add("amphibious-defense", 1, doubled, landing=["0201"])
for traits, status, chiang, times in (
    (["kmt-central"], ["in-stronghold"], True, 2),
    (["kmt-central"], ["in-stronghold"], False, 1),
    (["kmt-central"], [], True, 1),
    ([], ["in-stronghold"], True, 1),
):
    garrison = {"traits": traits, "status": status}
    add(
        "stronghold-defense",
        times,
        doubled,
        {"stronghold": HERE},
        defender=garrison,
        chiang_in_command=chiang,
    )


@cases.case("table", ("2:1", {"AR": F(1, 6), "NE": F(1, 6), "EX": F(1, 6), "DR": F(1, 2)}))
def odds_round_down():
    odds = china((1, 2), [unit("r", "infantry", "11-4", "0101"), unit("b", "infantry", "4-4", "0102")]).odds(
        "r", "0102"
    )
    return (odds.column, dict(odds.outcomes)), odds.reasons


# House rules


def into_a_stack(friends, hex):
    stack = [unit(f"r{number}", "infantry", "1-1", "0102") for number in range(friends)]
    return cost_to(china((1, 3), [unit("r", "infantry", "4-2", "0101"), *stack]), hex)


add("stacking", 1, into_a_stack, 2, "0102")
add("stacking", REFUSED, into_a_stack, 3, "0102")
add("stacking", 2, into_a_stack, 3, "0103")


@cases.case("movement", ["house"])
def an_enemy_hex_is_closed():
    game = china((1, 2), [unit("r", "infantry", "4-4", "0101"), unit("b", "infantry", "1-1", "0102")])
    refusal = game.why_not("r", "0102")
    return [reason.source for reason in refusal.reasons], refusal


def down_the_line(row, **parts):
    """The railroad runs from the source to row 10."""
    units = [unit("r", "infantry", "5-3", f"01{row:02d}"), unit("b", "infantry", "1-1", f"01{row + 1:02d}")]
    return china((1, 20), units, hexsides={"railroad": chain(1, 10)}, **({"supply": FROM_THE_TOP} | parts))


add("supply", "none", lambda: level_of(down_the_line(2, control={"blue": ["0101"]})))
add("supply", "limited", lambda: level_of(down_the_line(2, supply={"red": {"limited": ["0101"]}})))
add("supply-by-road", "full", lambda: level_of(down_the_line(10, control={"blue": ["0105"]})))
add("supply-overland", "full", lambda: level_of(down_the_line(14)))
add("supply-overland", "none", lambda: level_of(down_the_line(15)))


@cases.case("unsupplied-move", F(3, 2))
def half_the_move():
    allowance = down_the_line(15).allowance("r")
    return allowance.points, allowance.reasons


@cases.case("unsupplied-attack", F(5, 2))
def half_the_attack():
    odds = down_the_line(15).odds(["r"], "0116")
    return odds.attack, odds.reasons


# Transport

CAPACITIES = {f"{kind}_capacity": 1 for kind in ("rail", "river", "sea", "air")} | {"air_range": 3}


def rides(by, size, move, type="infantry", others=(), **parts):
    units = [unit("r", type, f"4-{move}", "0101"), *others]
    return destinations(china(size, units, side={"red": CAPACITIES}, **parts), by)


RAILROAD = {"hexsides": {"railroad": chain(3, 8)}}
add("rail", column(4, 8), rides, "rail", (1, 9), 4, **RAILROAD)
add("rail", [], rides, "rail", (1, 9), 3, **RAILROAD)
add("rail", [], rides, "rail", (1, 9), 9)
add("rail", column(4, 5), rides, "rail", (2, 9), 4, others=[unit("b", "infantry", "1-1", "0206")], **RAILROAD)
RIVER = {"hexsides": {"big-river": ["0102-0202-0103-0203-0104"]}}
add("river", ["0103", "0104", "0202", "0203"], rides, "river", (2, 6), 3, **RIVER)
add("river", [], rides, "river", (2, 6), 2, **RIVER)
add("river", [], rides, "river", (2, 6), 9, hexsides={"small-river": RIVER["hexsides"]["big-river"]})

SEAS = {"port": ["0102", "0105", "0107"], "sea": column(1, 8, 2), "mountain-1": ["0104"], "town": ["0105"]}
COAST = {"hexes": SEAS | {"swamp": ["0103"], "desert": ["0106"]}, "control": {"red": ["0105"]}}
add("sea", ["0105"], rides, "sea", (2, 8), 3, **COAST)
add("sea", [], rides, "sea", (2, 8), 2, **COAST)
add("coast", ["0107", "0108"], rides, "coast", (2, 8), 4, **COAST)
add("coast", ["0106", "0107", "0108"], rides, "coast", (2, 8), 4, "cavalry", **COAST)
add("coast", [], rides, "coast", (2, 8), 3, **COAST)
ASHORE = [unit(f"b{at}", "infantry", "1-1", at) for at in ("0104", "0106")]
BAY = {"sea": column(1, 6, 2), "swamp": ["0106"]}
add("amphibious", ["0104"], rides, "amphibious", (2, 6), 4, others=ASHORE, hexes=BAY | {"port": ["0101"]})
add("amphibious", [], rides, "amphibious", (2, 6), 9, others=ASHORE, hexes=BAY | {"port": ["0102"]})
TOWNS = {"hexes": {"town": column(2, 6)}, "control": {"red": ["0102", "0103", "0104", "0105"]}}
add(
    "airlift",
    ["0102", "0104"],
    rides,
    "airlift",
    (1, 6),
    4,
    others=[unit("b", "infantry", "1-1", "0103")],
    **TOWNS,
)
add(
    "parachute", ["0103", "0104"], rides, "parachute", (1, 6), 4, "airborne", ASHORE, hexes={"lake": ["0102"]}
)
add("parachute", [], rides, "parachute", (1, 6), 4)
add(
    "stronghold",
    ["0101", "0103"],
    rides,
    "stronghold",
    (1, 4),
    3,
    hexes={"stronghold": ["0101", "0103", "0104"]},
)


@pytest.mark.parametrize("id", cases.ids)
def test_record_takes_effect_and_is_cited(id):
    cases.check(id)
