"""Random special moves on a random map, and a slow reckoning of where they lead."""

import random
from collections import Counter

import networkx as nx

from tests.positions import position, unit

LABELS = [f"{column:02d}{row:02d}" for column in range(1, 8) for row in range(1, 8)]
TABLE = {"columns": ["1:9"], "faces": 2, "rows": {"1": ["X"], "2": ["X"]}, "results": {"X": {}}}
AVOIDABLE = ["enemy-units", "zones", "contact", "enemy-control", "uncontrolled"]
STACKING, TRAINS, RANGE = 2, 5, 3


def _random_move(dice, id):
    def sometimes(chance, **terms):
        return terms if dice.random() < chance else {}

    def test():
        return {"hex": dice.choice(["port", "town"])} | sometimes(0.3, controlled=True)

    move = {"id": id, "row": id, "march": dice.random() < 0.6, "counts": dice.choice(["units", "strength"])}
    move |= sometimes(0.2, whole=True) or {"fee": dice.randrange(3)}
    move |= sometimes(0.4, start=test()) | sometimes(0.3, end=test()) | sometimes(0.3, either=test())
    move |= sometimes(0.4, capacity="trains") | sometimes(0.2, when={"unit": "foot"})
    quota = {"row": f"{id} quota", "when": {"hex": "town"}, "limit": 2, "counts": move["counts"]}
    move |= sometimes(0.4, quotas=[quota | {"limit": dice.randrange(1, 4)}])
    if dice.random() < 0.15:
        return move | {"status": "dug-in"}
    ride = {"avoid": [each for each in AVOIDABLE if dice.random() < (0.6 if each == "enemy-units" else 0.15)]}
    ride |= sometimes(0.7, steps={"across": "track"}) | sometimes(0.4, range="range")
    ride |= sometimes(0.3, through={"not": {"hex": "port"}})
    assault = {
        "target": dice.choice(["enemy", "any"]),
        "assault_status": dice.choice(["landing", "dropping"]),
    }
    return move | {"ride": ride} | sometimes(0.2 if ride["avoid"] else 0.9, **assault)


class RideWorld:
    """Each step costs 1 MP. A cart ignores zones, and nobody may attack from a cliff."""

    def __init__(self, seed):
        dice = self.dice = random.Random(seed)
        self.moves = [_random_move(dice, f"way-{number}") for number in range(3)]
        self.zones = {
            name: dice.random() < 0.3 for name in ("stop", "lock", "zone_to_zone", "friends_cancel")
        }
        self.zones |= {"enter": dice.randrange(2), "leave": dice.randrange(2)}
        self.hexes = {name: dice.sample(LABELS, 16) for name in ("port", "town", "cliff")}
        rules = {
            "format": 1, "types": {"foot": {}, "cart": {}}, "hexes": {name: {} for name in self.hexes},
            "hexsides": {"track": {}}, "side_values": {"trains": TRAINS, "range": RANGE}, "table": TABLE,
            "statuses": {
                "dug-in": {}, "landing": {"assault": "adjacent", "until": "combat"},
                "dropping": {"assault": "within", "until": "combat"},
            },
            "move": [{"row": "Step", "add": 1}], "stacking": [{"row": "Stacking", "set": STACKING}],
            "zones": {"movement": self.zones, "ignored_by": "cart"}, "special_move": self.moves,
            "ban": [{"row": "Cliff", "bars": "attack", "when": {"from": "cliff"}}],
        }  # fmt: skip
        board = position(rules, (7, 7), []).board
        self.grid = nx.Graph((a, b) for a in LABELS for b in board.neighbours(a))
        self.track = nx.Graph(edge for edge in self.grid.edges if dice.random() < 0.45)
        self.track.add_nodes_from(LABELS)
        units = [
            unit(f"{'rb'[n % 2]}{n}", dice.choice(["foot", "foot", "cart"]), f"{n % 3 + 1}-{n % 4 + 1}", hex)
            for n, hex in enumerate(dice.sample(LABELS, 10))
        ]
        tracks = {"track": [f"{a}-{b}" for a, b in self.track.edges]}
        self.game = position(rules, (7, 7), units, hexes=self.hexes, hexsides=tracks, turns=3, seed=seed)
        self.begin_phase()

    def begin_phase(self):
        self.moved, self.booked, self.aimed = set(), Counter(), Counter()

    def note(self, action, counter, start):
        """After a special move from `start`, by a unit as it was before."""
        move = next(move for move in self.moves if move["id"] == action.by)
        load = 1 if move["counts"] == "units" else counter.strength
        self.booked["trains"] += load * ("capacity" in move)
        self.booked[action.by, "from", start] += load
        self.booked[action.by, "to", action.hex] += load
        self.aimed[action.hex] += action.hex in self._enemy_hexes()

    def _holders(self):
        return [u for u in self.game.units.values() if not {"landing", "dropping"} & set(u.status)]

    def _enemy_hexes(self):
        return {u.at for u in self._holders() if u.side != self.game.side}

    def _controller(self, hex):
        number = self.game.control[self.game.board.index(hex)]
        return None if number < 0 else self.game.sides[number]

    def _passes(self, test, hex):
        is_own = self._controller(hex) == self.game.side
        return not test or (hex in self.hexes[test["hex"]] and (is_own or "controlled" not in test))

    def rides(self, counter, move):
        """Where a unit may end a move, and where it may start it."""
        enemies, rules, here = self._enemy_hexes(), self.zones, counter.at
        friends = Counter(u.at for u in self._holders() if u.side == counter.side)
        contact = {near for hex in enemies for near in self.grid[hex]}
        zoned = set() if counter.type == "cart" else contact - set(friends if rules["friends_cancel"] else ())
        load, ride = 1 if move["counts"] == "units" else counter.strength, move.get("ride")
        if ("when" in move and counter.type != "foot") or (ride and rules["lock"] and here in zoned):
            return set(), set()
        if "capacity" in move and self.booked["trains"] + load > TRAINS:
            return set(), set()

        def has_quota(way, hex):
            limits = [quota["limit"] for quota in move.get("quotas", ()) if hex in self.hexes["town"]]
            return all(self.booked[move["id"], way, hex] + load <= limit for limit in limits)

        def toll(a, b):
            if b in enemies or (b in zoned and (rules["stop"] or (a in zoned and not rules["zone_to_zone"]))):
                return None
            return 1 + rules["leave"] * (a in zoned) + rules["enter"] * (b in zoned)

        spent = {here: 0}
        if move["march"] and not (rules["lock"] and here in zoned):
            spent = nx.single_source_dijkstra_path_length(self.grid, here, weight=lambda a, b, _: toll(a, b))
        avoid = ride["avoid"] if ride else []
        pays = "enemy-units" in avoid and "whole" not in move
        closed = {
            "enemy-units": enemies, "zones": zoned, "contact": contact | enemies,
            "enemy-control": {h for h in LABELS if self._controller(h) not in (None, counter.side)},
            "uncontrolled": {h for h in LABELS if self._controller(h) != counter.side},
        }  # fmt: skip
        blocked = set().union(*map(closed.get, avoid))
        stops = set(self.hexes["port"] if ride and "through" in ride else ())
        stops |= zoned if "enemy-units" in avoid and rules["stop"] else set()
        line = nx.DiGraph(self.track if ride and "steps" in ride else self.grid)
        if "enemy-units" in avoid and not rules["zone_to_zone"]:
            line.remove_edges_from([(a, b) for a, b in line.edges if {a, b} <= zoned])

        ends, starts = set(), set()
        for start, cost in spent.items():
            spare = (
                counter.move - move.get("fee", counter.move) - cost - pays * rules["leave"] * (start in zoned)
            )
            if (
                spare < 0
                or start in blocked
                or not (self._passes(move.get("start"), start) and has_quota("from", start))
            ):
                continue
            starts.add(start)
            steps = nx.subgraph_view(
                line,
                filter_edge=lambda a, b, start=start: b not in blocked and (a == start or a not in stops),
            )
            longest = 0 if not ride else RANGE if "range" in ride else None
            reached = set(nx.single_source_shortest_path_length(steps, start, longest))
            for end in reached - {start} if ride else reached:
                is_linked = any(self._passes(move.get("either"), hex) for hex in (start, end))
                is_paid = spare >= pays * rules["enter"] * (end in zoned)
                if not (
                    is_linked and is_paid and self._passes(move.get("end"), end) and has_quota("to", end)
                ):
                    continue
                if end == here:
                    is_open = not ride and "dug-in" not in counter.status
                elif end not in enemies:
                    is_open = move.get("target") != "enemy" and friends[end] < STACKING
                else:
                    sides = [end] if move.get("assault_status") == "dropping" else line.pred[end]
                    stagings = {end} if sides == [end] else reached.intersection(sides) - stops - enemies
                    is_open = (
                        "target" in move
                        and self.aimed[end] < STACKING
                        and stagings - set(self.hexes["cliff"])
                    )
                ends |= {end} if is_open else set()
        return ends, starts
