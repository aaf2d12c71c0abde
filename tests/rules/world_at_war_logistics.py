"""World-at-war cases: supply, isolation, basing, invasions and redeployment."""

import sim
from tests.positions import column, named, play_until, unit
from tests.rules.coverage import REFUSED
from tests.rules.probes import FROM_THE_TOP, cost_to, destinations, foot, layers, level_of
from tests.rules.world_at_war_movement import PACIFIC, supply_through, world

NO_SOURCES = {"supply": {"red": {}}}
LIFT = {"red": {"destroyers": 4, "transports": 4, "air_range": 3}}


def add_cases(add):
    _supply(add)
    _basing(add)
    _special_moves(add)


def supplied_by(terrain, holder="red", **parts):
    hexes, control = named(terrain, ["0101"]), {holder: ["0101"]}
    return level_of(world((1, 3), [foot("r", "0103")], hexes=hexes, control=control, **(NO_SOURCES | parts)))


def overseas(shore, granted=True, **parts):
    """The supply one hex inland of 0104, across the sea from a port."""
    hexes = layers(("port", ["0101"]), ("ocean", ["0102"]), ("coast", ["0103"]), (shore, ["0104"]))
    parts = {"control": {"red": ["0101", "0104"], "blue": ["0103"]}, "supply": FROM_THE_TOP} | parts
    return level_of(
        world((1, 5), [foot("r", "0105")], hexes=hexes, side={"red": {"sea_supply": granted}}, **parts)
    )


def turns_survived(terrain="", sides="", traits=()):
    """Of three turns without supply."""
    units = [foot("r", "0101", traits=list(traits))]
    game = world(
        (1, 2), units, hexes=named(terrain, ["0101"]), hexsides=named(sides, ["0101-0102"]), **NO_SOURCES
    )
    survived, events = 0, []
    for turn in (1, 2, 3):
        events += play_until(game, "movement", "blue", turn)
        survived += "r" in game.units
    return survived, events


def _supply(add):
    add("supply", "none", supply_through, control={"blue": ["0101"]})
    add("land-supply", "full", supply_through, "forest mountain", "river")
    add("land-supply", "none", supply_through, control={"blue": ["0102"]})
    for shore in ("port", "capital-port", "bridgehead", "one-hex-island"):
        add("sea-supply", "full", overseas, shore)
    add("sea-supply", "none", overseas, "beach")
    add("sea-supply", "none", overseas, "port", granted=False)
    add("sea-supply", "none", overseas, "port", control={"red": ["0101"], "blue": ["0103"]})
    add("strait", "none", overseas, "port", hexsides={"crossing-arrow": ["0103-0104"]})
    for name in ("capital", "capital-port"):
        add(f"{name}-source", "limited", supplied_by, name)
        add(f"{name}-source", "full", supplied_by, name, supply=FROM_THE_TOP)
        add(f"{name}-source", "none", supplied_by, name, "blue")
    add("supply", "none", supplied_by, "objective industrial-center synthetic-oil-plant oil-center")
    russia, axis = ({"side": {"red": {switch: True}}} for switch in ("industrial_supply", "synthetic_oil"))
    add("industrial-center-source", "limited", supplied_by, "industrial-center", **russia)
    add("industrial-center-source", "none", supplied_by, "industrial-center", "blue", **russia)
    add("synthetic-oil-source", "full", supplied_by, "synthetic-oil-plant", **axis)
    add("synthetic-oil-source", "none", supplied_by, "synthetic-oil-plant damaged", **axis)
    island = {"regions": {"new-guinea": column(1, 3)}}
    add("new-guinea-highlands", "none", supply_through, "jungle-mountain", **island)
    add("new-guinea-highlands", "full", supply_through, "jungle-mountain port", **island)
    add("new-guinea-highlands", "full", supply_through, "jungle-mountain", **PACIFIC)
    add("new-guinea-highlands", "full", supplied_by, "jungle-mountain", supply=FROM_THE_TOP, **island)
    add("isolation", 0, turns_survived)
    for name in ("fortification", "fortress"):
        add(f"{name}-reprieve", 3, turns_survived, "", name)
    add("industrial-center-reprieve", 1, turns_survived, "industrial-center", traits=["russian"])
    add("industrial-center-reprieve", 0, turns_survived, "industrial-center")


def room_for(type, terrain, around, **parts):
    """Whether `around` factors may rebase to a hex, and whether one more may."""
    hexes = layers(("two-cities port", ["0101"]), ("ocean", ["0102"]), (terrain, ["0103"]))
    home = [unit("r", type, "1-9", "0101")]
    answers = []
    for there in (around - 1, around):
        units = home + [unit("r2", type, f"{there}-9", "0103")] * bool(there)
        try:
            answers.append(world((1, 3), units, hexes=hexes, **parts).why_not("r", "0103"))
        except sim.InputError as error:
            return "not loaded", error
    return [refusal is None for refusal in answers], answers[1]


def rebases(terrain, **parts):
    hexes = layers(("city", ["0101"]), (terrain, ["0102"]))
    return cost_to(world((1, 2), [unit("r", "air", "1-9", "0101")], hexes=hexes, **parts), "0102")


def _basing(add):
    def limit(id, type, terrain, factors, **parts):
        add(id, [True, False], room_for, type, terrain, factors, **parts)

    add("basing", REFUSED, rebases, "")
    add("basing", REFUSED, rebases, "city", control={"blue": ["0102"]})
    add("island-nas", REFUSED, rebases, "one-hex-island")
    limit("island-nas", "nas", "one-hex-island", 1)
    limit("capital-air", "air", "capital jungle", 5)
    limit("capital-port-air", "air", "capital-port jungle-mountain one-hex-island", 5, **PACIFIC)
    for id in ("capital-port-air", "capital-port-jungle-air"):
        limit(id, "air", "capital-port jungle", 3)
    limit("two-cities-air", "air", "two-cities city jungle", 10)
    for name in ("city", "port"):
        limit(f"{name}-air", "air", f"{name} one-hex-island", 5)
        for id in (f"{name}-air", f"{name}-cramped-air"):
            limit(id, "air", f"{name} jungle", 3)
            limit(id, "nas", f"{name} jungle-mountain", 3)
            limit(id, "air", f"{name} one-hex-island", 3, **PACIFIC)
    for name in ("port", "capital-port"):
        limit(f"{name}-naval", "naval", name, 50)


def goes(by, size, type="infantry", factors="4-4", others=(), phase="movement", **parts):
    game = world(size, [unit("r", type, factors, "0101"), *others], side=LIFT, **parts)
    play_until(game, phase)
    return destinations(game, by)


def redeployed(type, factors, start, end):
    """How many of three units may go from one hex to another, with an objective in 0101."""
    hexes = {"objective": ["0101"], "two-cities": column(1, 2), "bridgehead": column(1, 2)}
    units = [unit(f"r{number}", type, factors, start) for number in range(3)]
    game = world((1, 2), units, hexes=hexes, control={"red": column(1, 2)})
    play_until(game, "redeployment")
    for number in range(3):
        try:
            game.apply(sim.SpecialMove(f"r{number}", end, "strategic-redeployment"))
        except sim.IllegalAction as refusal:
            return number, refusal
    return 3, ""


def _special_moves(add):
    shores = {"ocean": column(1, 6, 2), "port": ["0101", "0105", "0106"], "beach": ["0102", "0103"]}
    shores |= {"one-hex-island": ["0104"]}
    coast = {"hexes": shores, "others": [foot("b1", "0103"), foot("b2", "0106")]}
    add("invasion", ["0102", "0103", "0104"], goes, "invasion", (2, 6), **coast)
    add("invasion", [], goes, "invasion", (2, 6), factors="5-4", **coast)
    add("commando-raid", ["0105"], goes, "commando-raid", (2, 6), "commando", **coast)
    add("commando-raid", [], goes, "commando-raid", (2, 6), "marine", **coast)
    airfield = {"hexes": {"city": ["0101"], "lake": ["0102"]}, "others": [foot("b", "0103")]}
    add("airdrop", ["0103", "0104"], goes, "airdrop", (1, 6), "airborne", **airfield)
    add("airdrop", [], goes, "airdrop", (1, 6), **airfield)
    add("airdrop", [], goes, "airdrop", (1, 6), "airborne")
    add(
        "switzerland",
        [],
        goes,
        "airdrop",
        (1, 4),
        "airborne",
        hexes={"city": ["0101"], "switzerland": ["0102"]},
    )

    by, rear = "strategic-redeployment", {"phase": "redeployment", "control": {"red": column(1, 6)}}
    add(by, ["0103", "0105"], goes, by, (1, 7), hexes={"objective": ["0103", "0105", "0107"]}, **rear)
    add(by, column(2, 5), goes, by, (1, 7), others=[foot("b", "0107")], hexes={"objective": ["0101"]}, **rear)
    add(by, [], goes, by, (1, 7), hexes={"objective": ["0101"]}, **NO_SOURCES, **rear)
    bases = {"hexes": {"city": ["0101", "0103"], "objective": ["0103"]}}
    for barrier in ("himalayas", "outback", "qattara", "lake", "ocean"):
        add(by, ["0103"], goes, by, (1, 6), "air", hexsides={barrier: ["0102-0103"]}, **bases, **rear)
        add(by, [], goes, by, (1, 6), hexsides={barrier: ["0102-0103"]}, **bases, **rear)
    for ends in (("0101", "0102"), ("0102", "0101")):
        add("objective-ground-limit", 2, redeployed, "infantry", "9-3", *ends)
        add("objective-air-limit", 1, redeployed, "air", "3-8", *ends)
    add("objective-air-limit", 3, redeployed, "air", "1-8", "0101", "0102")
    by, rear = "naval-redeployment", rear | {"hexes": shores, "control": {"red": column(1, 5)}}
    add(by, ["0104", "0105"], goes, by, (2, 6), **rear)
    add(by, ["0105"], goes, by, (2, 6), "naval", **rear)  # an island bases no ships
    add(by, [], goes, by, (2, 6), factors="5-4", **rear)
    add(by, [], goes, by, (2, 6), **NO_SOURCES, **rear)
