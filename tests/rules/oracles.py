"""Slow, obvious answers, written from the games' rules and using nothing of the engine."""

# ruff: noqa: RUF012

import random
from collections import defaultdict
from fractions import Fraction as F
from itertools import product

import networkx as nx

from tests.positions import position, unit

LAYOUTS = [*product(("flat", "pointy"), ("even", "odd")), ("square", "even")]
COLUMNS, ROWS = 7, 6


def neighbours(grid, shifted, hex):
    column, row = int(hex[:2]), int(hex[2:])
    line, along = (row, column) if grid == "pointy" else (column, row)
    sits_further = (line % 2 == 0) == (shifted == "even")
    beside = (-1, 0, 1) if grid == "square" else (0, 1) if sits_further else (-1, 0)
    found = [(line, along - 1), (line, along + 1), *((line + d, along + e) for d in (-1, 1) for e in beside)]
    found = [pair[::-1] if grid == "pointy" else pair for pair in found]
    return [f"{c:02d}{r:02d}" for c, r in found if 1 <= c <= COLUMNS and 1 <= r <= ROWS]


class Field:
    """A random position. A subclass gives the chance of each feature, and the game's rules."""

    def __init__(self, seed):
        dice = self.dice = random.Random(seed)
        self.grid, self.shifted = LAYOUTS[seed % len(LAYOUTS)]
        self.labels = [f"{c:02d}{r:02d}" for r in range(1, ROWS + 1) for c in range(1, COLUMNS + 1)]
        self.near = {hex: neighbours(self.grid, self.shifted, hex) for hex in self.labels}
        self.hexes = {hex: self._some(self.HEXES) for hex in self.labels}
        self.steps = [(a, b) for a in self.labels for b in self.near[a]]
        self.own_sides = {step: self._some(self.HEXSIDES) for step in self.steps}
        self.region = {hex for hex in self.labels if dice.random() < 0.6}
        self.conditions = {name: dice.choice(values) for name, values in self.CONDITIONS.items()}
        spots, self.units = dice.sample(self.labels, 8), []
        for number, letter in enumerate("rrrrrrrbbbb"):
            factors, type = f"{dice.randint(1, 9)}-{dice.randint(1, 7)}", dice.choice(self.TYPES)
            at = dice.choice(spots[:4] if letter == "r" else spots[4:])
            self.units.append(unit(f"{letter}{number}", type, factors, at, **self.extras(type)))
        self.listed = {hex: dice.choice(["red", "red", "blue"]) for hex in dice.sample(self.labels, 14)}
        self.control = self.listed | {counter["at"]: counter["side"] for counter in self.units}
        self.sources = {"unlimited": dice.sample(self.labels, 2), "limited": dice.sample(self.labels, 1)}
        self.enemies = {counter["at"] for counter in self.units if counter["side"] == "blue"}
        self.friends = [counter["at"] for counter in self.units if counter["side"] == "red"]
        self.reds = [counter for counter in self.units if counter["side"] == "red"]
        self.zones = self.zone_hexes()
        self.supplied = self.supply([*self.sources["unlimited"], *self.limited_sources()])

    def _some(self, chances):
        return {name for name, chance in chances.items() if self.dice.random() < chance}

    def sides(self, a, b):
        return self.own_sides[a, b] | self.own_sides[b, a]

    def limited_sources(self):
        return self.sources["limited"]

    def level(self, hex):
        if hex in self.supply(self.sources["unlimited"]):
            return "full"
        return "limited" if hex in self.supplied else "none"

    def game(self, rules=None, **more):
        hexes, hexsides = defaultdict(list), defaultdict(list)
        for hex, names in self.hexes.items():
            for name in sorted(names):
                hexes[name].append(hex)
        for (a, b), names in self.own_sides.items():
            for name in sorted(names):
                hexsides[name].append(f"{a}-{b}")
        control = {side: [h for h, owner in self.listed.items() if owner == side] for side in ("red", "blue")}
        return position(
            rules or self.RULES, (COLUMNS, ROWS), self.units, grid=self.grid, shifted=self.shifted,
            hexes=dict(hexes), hexsides=dict(hexsides), regions={self.REGION: sorted(self.region)},
            control=control, supply={"red": self.sources}, conditions=self.conditions, **more,
        )  # fmt: skip

    def graph(self, counter):
        graph = nx.DiGraph()
        graph.add_nodes_from(self.labels)
        costs = {step: self.cost(counter, *step) for step in self.steps}
        graph.add_edges_from((*step, {"cost": cost}) for step, cost in costs.items() if cost is not None)
        return graph

    def reach(self, counter, graph, **settings):
        """`settings` are a ruleset's zone settings for movement; by default, the game's."""
        rule, start = defaultdict(int, {"zone_to_zone": True} | (settings or self.ZONES)), counter["at"]
        zones = self.zones - set(self.friends) if rule["friends_cancel"] else self.zones
        allowance = self.allowance(counter)

        def price(a, b, edge):
            halted = a in zones and (rule["lock"] if a == start else rule["stop"])
            if b in self.enemies or halted or (a in zones and b in zones and not rule["zone_to_zone"]):
                return None
            return edge["cost"] + rule["leave"] * (a in zones) + rule["enter"] * (b in zones)

        found = nx.single_source_dijkstra_path_length(graph, start, allowance, price)
        for hex, edge in graph[start].items() if self.MINIMUM_MOVE and allowance else ():
            if price(start, hex, edge) is not None:
                found.setdefault(hex, allowance)
        return {
            h: cost for h, cost in found.items() if h == start or self.friends.count(h) < self.stacking(h)
        }

    def spread(self, seeds, may_step, most=COLUMNS * ROWS):
        reached = edge = set(seeds)
        for _ in range(most):
            edge = {b for a in edge for b in self.near[a] if b not in reached and may_step(a, b)}
            reached = reached | edge
        return reached


class China(Field):
    RULES, REGION, ZONES, MINIMUM_MOVE = "war-of-the-suns", "north-west", {"stop": True}, False
    COSTS = {"mountain-1": 2, "mountain-2": 2, "mountain-top": 3, "big-city": 1, "small-city": 1, "town": 1}
    CROSSINGS = {"small-river": 1, "big-river": 2, "island-crossing": 3}
    FLOODS = {"flood-light": 1, "flood-medium": 2, "flood-serious": 3}
    HEXES = dict.fromkeys([*COSTS, *FLOODS, "swamp", "desert", "lake", "sea", "stronghold", "port"], 0.04)
    HEXES |= {"mountain-1": 0.2}
    HEXSIDES = dict.fromkeys([*CROSSINGS, "road", "railroad", "pass"], 0.06) | {"great-wall": 0.1}
    CONDITIONS = dict.fromkeys(("chiang_in_command", "wall_blocks", "floods_cover_roads"), (False, True))
    TYPES = ("infantry", "cavalry", "mechanized", "airborne")

    def extras(self, type):
        return {
            "traits": sorted(self._some({"kmt-central": 0.5})),
            "status": sorted(self._some({"in-stronghold": 0.4})),
        }

    def height(self, hex):
        return max(
            (n for n, name in enumerate(list(self.COSTS)[:3], 1) if name in self.hexes[hex]), default=0
        )

    def road(self, a, b):
        return bool(self.sides(a, b) & {"road", "railroad"})

    def walled(self, a, b):
        gate = self.road(a, b) or "pass" in self.sides(a, b)
        return self.conditions["wall_blocks"] and "great-wall" in self.sides(a, b) and not gate

    def cost(self, counter, a, b):
        there, mounted = self.hexes[b], counter["type"] in ("cavalry", "mechanized")
        flood = sum(self.FLOODS.get(name, 0) for name in there)
        if there & {"lake", "sea"} or self.walled(a, b):
            return None
        if self.road(a, b):
            return F(1, 3) + flood * self.conditions["floods_cover_roads"]
        roaming = self.height(b) == 1 and b in self.region and self.height(a)
        if (
            "swamp" in there
            or ("desert" in there and not mounted)
            or (mounted and self.height(b) and not roaming)
        ):
            return None
        cost = F(sum(self.COSTS.get(name, 0) for name in there) or 1)
        cost += sum(self.CROSSINGS.get(name, 0) for name in self.sides(a, b))
        wall = {"great-wall", "pass"}
        corners = set(self.near[a]) & set(self.near[b])
        along = any(self.sides(a, c) & wall and self.sides(b, c) & wall for c in corners)
        return (cost / 2 if along and not self.sides(a, b) & wall else cost) + flood

    def zone_hexes(self):
        return {b for a in self.enemies for b in self.near[a] if not self.walled(a, b)}

    def stacking(self, hex):
        return 3

    def allowance(self, counter):
        return F(counter["move"], 1 if counter["at"] in self.supplied else 2)

    def supply(self, sources, lost=()):
        def overland(a, b):
            held_up = a in self.zones and a not in self.friends
            return not (held_up or b in self.enemies or b in lost) and self.cost({"type": "infantry"}, a, b)

        origins = [hex for hex in sources if self.control.get(hex) != "blue" and hex not in lost]
        return self.spread(self.spread(origins, lambda a, b: self.road(a, b) and overland(a, b)), overland, 4)

    def may_attack(self, counter, hex):
        at, there = counter["at"], self.hexes[hex]
        sandy = "desert" in there and counter["type"] not in ("cavalry", "mechanized")
        flooded = (there | self.hexes[at]) & set(self.FLOODS)
        return not (flooded or sandy or "swamp" in there) and self.cost(counter, at, hex) is not None

    def attack(self, counter):
        return F(counter["strength"], 1 if counter["at"] in self.supplied else 2)

    def multiplier(self, defender, attackers):
        hex = defender["at"]
        crossed = [self.sides(counter["at"], hex) for counter in attackers]
        return 1 + any([
            self.hexes[hex] & {"big-city", "small-city"},
            any(self.height(counter["at"]) < self.height(hex) for counter in attackers),
            all(sides & {"small-river", "big-river"} for sides in crossed),
            any("island-crossing" in sides for sides in crossed),
            all("pass" in sides for sides in crossed),
            defender["traits"] and defender["status"] and self.conditions["chiang_in_command"],
        ])  # fmt: skip


class World(Field):
    RULES, REGION, ZONES, MINIMUM_MOVE = "world-at-war", "new-guinea", {"leave": 2}, True
    ROUGH = {"forest": 1, "jungle": 1, "jungle-mountain": 2, "mountain": 1, "swamp": 1}
    HAVENS = frozenset({"capital", "capital-port", "objective", "industrial-center"})
    HEXES = dict.fromkeys(
        [*sorted(HAVENS), "ocean", "lake", "switzerland", "port", "coast", "bridgehead"], 0.04
    )
    HEXES |= dict.fromkeys(ROUGH, 0.13)
    HEXSIDES = dict.fromkeys(("ocean", "lake", "himalayas", "outback", "qattara"), 0.02)
    HEXSIDES |= dict.fromkeys(("river", "crossing-arrow", "fortification", "fortress"), 0.1)
    CONDITIONS = {"theater": ("europe", "pacific"), "winter": (0, 8, 9), "frozen": (False, True)}
    TYPES = ("infantry", "infantry", "armor", "armor", "armor", "replacement", "marine", "chindit")

    def extras(self, type):
        status = sorted(self._some({"exploiting": 0.4 * (type == "armor")}))
        return {
            "traits": sorted(self._some({"japanese": 0.5})),
            "status": status,
            "isolated": self.dice.randrange(3),
        }

    def rough(self, hex):
        return self.hexes[hex] & set(self.ROUGH) - ({"swamp"} if self.conditions["frozen"] else set())

    def closed(self, a, b, ice=False):
        water = {"ocean"} if ice else {"ocean", "lake"}
        sides = self.sides(a, b)
        barrier = sides & {"himalayas", "outback", "qattara"} or (
            sides & water and "crossing-arrow" not in sides
        )
        return bool(barrier or self.hexes[b] & {*water, "switzerland"})

    def cost(self, counter, a, b):
        return None if self.closed(a, b) else 1 + bool(self.rough(b))

    def forts(self, hex, facing):
        return self.own_sides[hex, facing] & {"fortification", "fortress"}

    def zone_hexes(self):
        def reaches(a, b):
            pacific, sides = self.conditions["theater"] == "pacific", self.sides(a, b)
            return not (
                self.closed(a, b)
                or "crossing-arrow" in sides
                or self.rough(b) & {"jungle", "jungle-mountain"}
                or (pacific and (self.rough(b) or "river" in sides))
                or (self.forts(b, a) and self.control.get(b) != "blue")
            )

        armor = [c["at"] for c in self.units if (c["side"], c["type"]) == ("blue", "armor")]
        return {b for a in armor for b in self.near[a] if reaches(a, b)}

    def stacking(self, hex):
        return 5 if "bridgehead" in self.hexes[hex] else 2

    def allowance(self, counter):
        rough = self.rough(counter["at"]) if counter["status"] else set()
        slowing = rough - {"jungle", "jungle-mountain"}
        barred = "jungle-mountain" in rough or ("jungle" in rough and not counter["traits"])
        if (
            counter["at"] not in self.supplied
            or barred
            or (slowing and self.conditions["theater"] == "pacific")
        ):
            return 0
        return counter["move"] - bool(slowing)

    def limited_sources(self):
        held = [hex for hex, side in self.control.items() if side == "red"]
        return [*self.sources["limited"], *(h for h in held if self.hexes[h] & {"capital", "capital-port"})]

    def supply(self, sources, lost=()):
        origins = [hex for hex in sources if self.control.get(hex) != "blue" and hex not in lost]

        def flows(a, b):
            highland = "jungle-mountain" in self.hexes[a] and not self.hexes[a] & {"port", "capital-port"}
            dead_end = a in self.zones or (highland and a in self.region)
            shut = self.closed(a, b, self.conditions["frozen"]) or self.control.get(b) == "blue" or b in lost
            return not shut and (a in origins or not dead_end)

        return self.spread(origins, flows)

    def may_attack(self, counter, hex):
        return counter["type"] != "replacement" and not self.closed(counter["at"], hex)

    def attack(self, counter):
        return counter["strength"]

    def multiplier(self, defender, attackers):
        hex, origins = defender["at"], [counter["at"] for counter in attackers]
        bonuses = dict(self.ROUGH)
        if any(counter["type"] == "chindit" for counter in attackers):
            bonuses |= {"jungle": 0, "jungle-mountain": 1 if defender["traits"] else 2}
        times = 2 + max((bonuses[name] for name in self.rough(hex)), default=0)
        times += sum(
            all(name in self.sides(at, hex) for at in origins) for name in ("river", "crossing-arrow")
        )
        times += min(
            2 if self.forts(hex, at) == {"fortress"} else bool(self.forts(hex, at)) for at in origins
        )
        if defender["type"] in ("infantry", "replacement") and not self.hexes[hex] & self.HAVENS:
            times -= any(counter["status"] for counter in attackers) + (self.conditions["winter"] >= 9)
        if any(self.forts(hex, near) for near in self.near[hex]):
            times -= defender["isolated"]
        return max(1, times)
