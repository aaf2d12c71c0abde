"""World-at-war cases: steps, barriers, zones of control, ships and aircraft."""

from functools import partial

import sim
from tests.positions import column, named, play_until, position, unit
from tests.rules import probes
from tests.rules.coverage import REFUSED
from tests.rules.probes import FROM_THE_TOP, cost_to, foot, layers, level_of, of_kind

RULES = "world-at-war"
PACIFIC, FROZEN = {"conditions": {"theater": "pacific"}}, {"conditions": {"frozen": True}}
ROUGH = ("forest", "jungle", "jungle-mountain", "mountain", "swamp")
world, step, strike, supply_through, warned = (
    partial(probe, RULES)
    for probe in (position, probes.step, probes.strike, probes.supply_through, probes.warned)
)


def add_cases(add):
    _steps(add)
    _barriers(add)
    _zones(add)
    _ships(add)
    _water(add)


def allowed(counter, **parts):
    allowance = world((1, 3), [counter], **parts).allowance(counter["id"])
    return allowance.points, allowance.reasons


def into_a_stack(friends, terrain=""):
    units = [foot("r", "0101"), *(foot(f"r{number}", "0102") for number in range(friends))]
    return cost_to(world((1, 2), units, hexes=named(terrain, ["0102"])), "0102")


def up_a_mountain(hex):
    return cost_to(world((1, 3), [foot("r", "0101", "1-1")], hexes={"mountain": ["0102"]}), hex)


def taken_by(type):
    game = world((1, 3), [unit("r", type, "1-4", "0101"), foot("b", "0103")], hexes={"city": column(1, 2)})
    refusal = game.why_not("r", "0103")
    game.apply(sim.Move("r", "0102"))
    return (probes.controlled(game, "red"), [reason.source for reason in refusal.reasons]), refusal


def _steps(add):
    add("hex-cost", 1, step)
    add(
        "hex-cost",
        1,
        step,
        "beach coast city port oil-center",
        "river front-boundary national-boundary fortress",
    )
    for name in ROUGH:
        add(f"{name}-cost", 2, step, name)
        add(f"{name}-cost", 2, step, " ".join(ROUGH), **PACIFIC)
        add(f"{name}-cost", 1, step, f"{name} two-cities", type="nas")
    add("frozen-swamp", 1, step, "swamp", **FROZEN)
    add("frozen-swamp", 2, step, "swamp forest", **FROZEN)
    add("minimum-move", 1, up_a_mountain, "0102")
    add("minimum-move", REFUSED, up_a_mountain, "0103")
    add("unsupplied-move", 0, allowed, foot("r", "0103"), supply=FROM_THE_TOP, control={"blue": ["0102"]})
    add("unsupplied-move", 4, allowed, foot("r", "0103"), supply={"red": {"limited": ["0101"]}})
    add("stacking", 1, into_a_stack, 1)
    add("stacking", REFUSED, into_a_stack, 2)
    add("bridgehead-stacking", 1, into_a_stack, 4, "bridgehead")
    add("bridgehead-stacking", REFUSED, into_a_stack, 5, "bridgehead")
    add(
        "movement",
        (
            [
                "0101",
                "0102",
            ],
            ["house"],
        ),
        taken_by,
        "infantry",
    )
    add("movement", (["0101"], ["house"]), taken_by, "air")
    neutral = {"regions": {"far": ["0102"]}, "neutral": ["far"]}
    add("neutrals", REFUSED, step, **neutral)
    add("neutrals", REFUSED, strike, **neutral)
    add("neutrals", "none", supply_through, **neutral)


def zone_reaches(terrain="", sides="", **parts):
    """The MP to leave 0102, with enemy armor in 0101. A hexside named here belongs to 0102."""
    units = [unit("r", "armor", "4-6", "0102"), unit("b", parts.pop("enemy", "armor"), "3-5", "0101")]
    game = world((1, 3), units, hexes=named(terrain, ["0102"]), hexsides=named(sides, ["0102-0101"]), **parts)
    cost, reasons = cost_to(game, "0103")
    assert game.zones("red")[1, 0] == (cost == 3)
    return cost, reasons


def attrition_against(terrain="", sides="", type="infantry", **parts):
    """The factors in contact with 0102. A hexside named here belongs to 0102."""
    units = [unit("r", type, "4-4", "0101"), foot("b", "0102")]
    hexes = named(terrain, ["0102"]) | {"city": ["0101"]}
    game = world((1, 2), units, hexes=hexes, hexsides=named(sides, ["0102-0101"]), **parts)
    play_until(game, "combat")
    (event,) = of_kind(game.apply(sim.Attrition("map")), "attrition")
    return event["factors"], event["reasons"]


def redeployed_through(terrain="", sides="", **parts):
    hexes, hexsides = named(terrain, ["0102"]) | {"objective": ["0103"]}, named(sides, ["0101-0102"])
    game = world(
        (1, 3), [foot("r", "0101")], hexes=hexes, hexsides=hexsides, control={"red": column(1, 3)}, **parts
    )
    play_until(game, "redeployment")
    game.apply(sim.SpecialMove("r", "0103", "strategic-redeployment"))
    return game.units["r"].at, ""


def lands_unopposed(type, shore):
    units = [unit("r", type, None, "0101", status=["landing"])]
    game = world((1, 2), units, hexes={"ocean": ["0101"], shore: ["0102"]}, hexsides={"ocean": ["0101-0102"]})
    play_until(game, "combat")
    game.apply(sim.Attack(["r"], "0102"))
    play_until(game, "exploitation")
    return game.units["r"].at, ""


def _barriers(add):
    add("invasion-site", "0102", lands_unopposed, "infantry", "beach")
    add("invasion-site", "0102", lands_unopposed, "commando", "port")
    add("invasion-site", REFUSED, lands_unopposed, "marine", "port")
    open_and_shut = {
        step: (1, REFUSED),
        strike: (4, REFUSED),
        attrition_against: (4, REFUSED),
        supply_through: ("full", "none"),
        redeployed_through: ("0103", REFUSED),
        zone_reaches: (3, 1),
    }
    for probe, (opened, shut) in open_and_shut.items():
        add("ocean-hex", shut, probe, "ocean")
        add("ocean-hex", opened, probe, "coast")
        add("switzerland", shut, probe, "switzerland")
        for name in ("himalayas", "outback", "qattara"):
            add(name, shut, probe, "", name)
        ocean = "ocean-hexside-attack" if probe is strike else "ocean-hexside"
        lake = "lake-supply" if probe is supply_through else "lake"
        add(lake, shut, probe, "lake", "crossing-arrow")
        for id, name in ((ocean, "ocean"), (lake, "lake")):
            add(id, shut, probe, "", name)
            add(id, shut if probe is zone_reaches else opened, probe, "", f"{name} crossing-arrow")
        for water in (("lake", ""), ("", "lake")):
            add(lake, opened if probe is supply_through else shut, probe, *water, **FROZEN)
    for name in ("himalayas", "outback", "qattara"):
        add(name, 1, step, "city", name, "nas")
    add("ocean-hex", 1, step, "city", "ocean", "nas", "ocean")
    add("switzerland", REFUSED, step, "switzerland city", type="nas")
    add("ocean-hexside-attack", 4, strike, "beach", "ocean", start="ocean", status=["landing"])
    add("no-air-or-sea-battles", REFUSED, strike, type="air", start="city")
    add("no-air-or-sea-battles", REFUSED, strike, type="naval", start="port")
    add("replacement-attack", REFUSED, strike, type="replacement")
    add("replacement-attack", 4, attrition_against, type="replacement")
    for shore in ("beach", "one-hex-island"):
        add("invasion-site", 4, strike, shore, start="coast", status=["landing"])
        add("invasion-site", REFUSED, strike, shore, status=["landing"])
    add("invasion-site", REFUSED, strike, "port", type="commando", start="ocean", status=["landing"])
    for name in ("fortification", "fortress"):
        add(f"{name}-attrition", REFUSED, attrition_against, "", name)
    add("inland-port", 1, warned, (1, 3), hexes={"port": ["0101"], "ocean": ["0103"]})
    add("inland-port", 0, warned, (1, 3), hexes={"capital-port": ["0102"], "coast": ["0103"]})


def past_a_fort(name, **parts):
    """0103 to 0101 by way of an empty fort in 0102, which faces enemy armor."""
    units = [unit("r", "armor", "4-9", "0103"), unit("b", "armor", "3-5", "0201")]
    hexsides = {name: ["0102-0201"]}
    return cost_to(world((2, 3), units, hexes={"lake": ["0202", "0203"]}, hexsides=hexsides, **parts), "0101")


def _zones(add):
    add("zones", 3, zone_reaches)
    add("zones", 1, zone_reaches, enemy="infantry")
    add("crossing-arrow-zone", 1, zone_reaches, "", "crossing-arrow")
    for name in ("fortification", "fortress"):
        add(f"{name}-zone", 1, zone_reaches, "", name)
        add(f"{name}-zone", 2, past_a_fort, name)
        add(f"{name}-zone", 4, past_a_fort, name, control={"blue": ["0102"]})
    for name, features in {
        "river": ("", "river"),
        "forest": ("forest",),
        "mountain": ("mountain",),
        "swamp": ("swamp",),
    }.items():
        add(f"{name}-zone", 3, zone_reaches, *features)
        add(f"{name}-zone", 1, zone_reaches, *features, **PACIFIC)
    add("swamp-zone", 3, zone_reaches, "swamp", conditions={"theater": "pacific", "frozen": True})
    for name in ("jungle", "jungle-mountain"):
        add(f"{name}-zone", 1, zone_reaches, name)
        add(f"{name}-zone", 1, zone_reaches, name, **PACIFIC)


def voyage(between, **parts):
    """A fleet from a port in 0101 to one in 0103."""
    hexes = layers(("port", ["0101", "0103"]), (between, ["0102"]))
    return cost_to(world((2, 3), [unit("r", "naval", "9-2", "0101")], hexes=hexes, **parts), "0103")


def port_to_port():
    """Two ports side by side, with a barrier between them and no sea."""
    parts = {"hexes": {"port": column(1, 2)}, "control": {"red": column(1, 2)}}
    side = {"red": {"sea_supply": True, "transports": 9}}
    return partial(world, (1, 2), hexsides={"ocean": ["0101-0102"]}, side=side, supply=FROM_THE_TOP, **parts)


def shipped_overland():
    game = port_to_port()([foot("r", "0101")])
    play_until(game, "redeployment")
    return game.apply(sim.SpecialMove("r", "0102", "naval-redeployment")), ""


def coasts(sides="", flank=""):
    """Ports in 0101 and 0103, and between them an islet, parted from 0101 by water.

    The features go on the hexside 0102-0103 and in 0202, which is at one end of it.
    """
    hexes = layers(("coast", column(1, 3)), ("port beach", ["0101", "0103"]), (flank, ["0202"]))
    hexsides = layers(("ocean", ["0101-0102"]), (sides, ["0102-0103"]))
    parts = {"control": {"red": ["0101", "0103"]}, "side": {"red": {"sea_supply": True, "transports": 9}}}
    return partial(world, (2, 3), hexes=hexes, hexsides=hexsides, **parts)


def sails(*water):
    return cost_to(coasts(*water)([unit("r", "naval", "9-2", "0101")]), "0103")


def supplied_by_sea(*water):
    no_way_round = {"red": ["0101", "0103"], "blue": column(1, 3, 2)}
    return level_of(coasts(*water)([foot("r", "0103")], supply=FROM_THE_TOP, control=no_way_round))


def shipped(*water):
    game = coasts(*water)([foot("r", "0101")])
    play_until(game, "redeployment")
    game.apply(sim.SpecialMove("r", "0103", "naval-redeployment"))
    return game.units["r"].at, ""


def lands(*water):
    units = [foot("r", "0102", status=["landing"]), foot("b", "0103")]
    odds = coasts(*water)(units, control={}).odds(["r"], "0103")
    return odds.attack, odds.reasons


def two_seas(shore):
    """A fleet in 0101, a port in 0105, and between them one hex with a sea on either side."""
    hexes = layers(("port", ["0101", "0105"]), ("ocean", ["0102", "0104"]), (shore, ["0103"]))
    return world((1, 5), [unit("r", "naval", "9-9", "0101")], hexes=hexes)


def by_way_of(shore):
    """How many hexes the fleet's route has, however many turns it takes."""
    return len(two_seas(shore).route("r", "0105").hexes), ""


def through(shore):
    return cost_to(two_seas(shore), "0105")


def _water(add):
    wet = [("ocean", ""), ("waterway", ""), ("", "ocean")]
    dry = [("", ""), ("", "coast"), ("river", "lake"), ("isthmus ocean", "")]
    for id, probe, opened, shut in (
        ("dry-hexside", sails, 2, REFUSED),
        ("dry-hexside", supplied_by_sea, "full", "none"),
        ("dry-hexside", shipped, "0103", REFUSED),
        ("dry-hexside-landing", lands, 4, REFUSED),
    ):
        for water in wet:
            add(id, opened, probe, *water)
        for water in dry:
            add(id, shut, probe, *water)
    add("dry-hexside", 1, step, "coast", "isthmus", start="coast")
    for shore in ("port", "one-hex-island"):
        add("ships-put-in", REFUSED, through, shore)
        add("ships-put-in", 4, through, f"{shore} coast")
        add("ships-overland", 5, by_way_of, shore)
    for shore in ("beach", "bridgehead"):
        add("ships-overland", REFUSED, by_way_of, shore)


def _ships(add):
    add("ships-on-water", 2, voyage, "ocean")
    add("ships-on-water", 2, voyage, "coast")
    add("ships-on-water", REFUSED, voyage, "")
    add("ships-on-water", "none", lambda: level_of(port_to_port()([foot("r", "0102")])))
    add("ships-on-water", REFUSED, shipped_overland)
    add(
        "ships-on-water", REFUSED, lambda: cost_to(port_to_port()([unit("r", "naval", None, "0101")]), "0102")
    )
    strait = {"hexsides": {"crossing-arrow": ["0102-0202"]}}
    add("strait", 2, voyage, "coast", control={"red": ["0102", "0202"]}, **strait)
    add("strait", REFUSED, voyage, "coast", control={"red": ["0102"]}, **strait)
    add("strait", REFUSED, voyage, "coast", control={"red": ["0202"], "blue": ["0102"]}, **strait)
