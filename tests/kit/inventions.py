"""Games whose every row is drawn at random, so that no shortcut can lean on the bundled rules' habits."""

import random

from tests.positions import position

_GROUND = ["hex", "hex", "region", "number", "condition"]
_UNIT = [*_GROUND, "unit", "unit", "side"]
_STEP = [*_UNIT, "from", "from_region", "across", "into", "out_of", "uphill", "downhill", "diagonal"]
_ATTACKER = [*_STEP, "within", "enemy", "enemy", "controlled"]
_OVER = ["any_attacker", "all_attackers", "attacker_share", "attacking_units"]
_BATTLE = [*_GROUND, *_OVER, "enemy"]
_AROUND = ["turn", "in_zone", "this_turn", "in_supply", "stacked_with", "near", "count"]
_HEXES, _TYPES = ["wood", "hill", "town"], ["foot", "horse", "gun", "plane"]
_WORDS = [*_TYPES, "guard", "tired", "damaged", "unsupplied"]
_OBSTACLES = ["enemy-units", "enemy-control", "zones", "contact", "straits"]
_RESULTS = {
    "A": {"attacker": {"steps": 1}}, "D": {"defender": {"eliminated": True}}, "X": {"exchange": "printed"},
    "R": {"defender": {"retreat": 1}}, "F": {"defender": {"retreat": 2, "status": "tired"}},
    "B": {"attacker": {"retreat": 1}},
}  # fmt: skip
_VOCABULARY = {
    "format": 1, "name": "Invented", "traits": ["guard"], "regions": ["north", "march"], "numbers": ["level"],
    "types": {
        "foot": {"move": 3, "hits": 2}, "horse": {"move": 4}, "gun": {"move": 2, "size": 2},
        "plane": {"move": 3, "hits": 4, "reduced": [3, 2, 1]},
    },
    "hexes": {"wood": {"numbers": {"level": 1}}, "hill": {"numbers": {"level": 2}}, "town": {}},
    "hexsides": {"track": {}, "creek": {}, "wall": {"one_sided": True}},
    "conditions": {"wet": {"default": False, "local": True}},
    "side_values": {"bold": False, "lift": 6, "range": 3}, "supply": {},
    "statuses": {
        "tired": {"until": "supply"}, "landing": {"until": "combat", "assault": "adjacent"},
        "raiding": {"until": "exploitation"}, "dropping": {"until": "combat", "assault": "within"},
    },
}  # fmt: skip


class _Inventor(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.around = _AROUND if seed % 3 == 0 else []  # a probe turns some shortcuts off

    def some(self, things, share=0.5):
        return [thing for thing in things if self.random() < share]

    def maybe(self, share, **keys):
        return {key: keys[key] for key in self.some(keys, share)}

    def switches(self, *names):
        return {name: self.random() < 0.3 for name in names}

    def test(self, keys):
        found = {key: self._value(key) for key in self.sample(keys, self.choice([1, 1, 2]))}
        return {"not": found} if self.random() < 0.15 else found

    def _value(self, key):
        if key in ("any_attacker", "all_attackers"):
            return self.test(_ATTACKER)
        if key == "attacker_share":
            return {"that": self.test(_ATTACKER), "at_least": "1/2"}
        word, bounds = self.choice(_WORDS), {self.choice(["at_least", "at_most"]): self.randint(1, 2)}
        values = {
            "hex": self.choice(_HEXES), "from": self.choice(_HEXES), "unit": word, "enemy": word,
            "region": "north", "from_region": "north", "number": {"level": bounds}, "side": "bold",
            "condition": {"wet": True}, "across": self.choice(["track", "creek"]), "into": "wall",
            "out_of": "wall", "uphill": "level", "downhill": "level", "attacking_units": bounds, "turn": 2,
            "stacked_with": {"unit": word}, "near": self.switches("enemy", "same_formation"),
            "count": {"hexes": {"hex": "town", "controlled": True}, "at_least": 2}, "this_turn": "moved",
        }  # fmt: skip
        return values.get(key, self.random() < 0.7)

    def rows(self, most, keys, **choices):
        return [
            {"row": f"Row {self.getrandbits(24)}", "when": self.test(keys)}
            | self.maybe(0.3, unless=self.test(keys))
            | {key: self.choice(values) for key, values in choices.items()}
            for _ in range(self.randint(0, most))
        ]

    def ban(self, purpose, keys):
        rows = self.rows(1, keys, bars=[purpose])
        return [row | {"when": {"all": [row["when"], self.test(keys)]}} for row in rows]

    def special_move(self, id):
        held = [*_UNIT, "controlled", "controlled"]
        tests = {
            key: [self.test(held + self.around) for _ in "ab"] for key in ("when", "start", "end", "either")
        }
        move = {"id": id, "row": id, "phase": self.choice(["movement", "movement", "redeployment"])}
        move |= self.maybe(0.25, **tests, fee=1, capacity="lift", counts="strength", status="tired")
        move |= self.maybe(0.5, march=True) | self.maybe(0.1, whole=True)
        move["quotas"] = self.rows(1, _UNIT, limit=[1, 2, 5], counts=["units", "strength"])
        if self.random() < 0.15:
            return move | {"status": "tired"}
        steps = self.choice([{"across": "track"}, [self.test(_STEP), self.test(_STEP)]])
        ride = self.maybe(0.8, steps=steps) | {"avoid": self.some(_OBSTACLES, 0.3)}
        ride |= self.maybe(0.3, through=self.test(held), range="range", bans="move", takes_control=True)
        if self.random() < 0.4:
            move |= {"target": "any", "assault_status": self.choice(["landing", "dropping"])}
        return move | {"ride": ride}

    def movement(self):
        around, placed = self.some(self.around, 0.2), [*_UNIT, "controlled", "controlled", *self.around]
        zones = self.switches("stop", "lock", "friends_cancel")
        zones |= self.maybe(0.25, zone_to_zone=False, enter=1, leave=1)
        marching = {"name": "movement", "does": "move"} | self.maybe(0.2, units={"not": self.test(placed)})
        costs = self.rows(2, _STEP + around, add=[1, "1/2", -1]) + self.rows(1, _STEP, stop=[True])
        limits = self.rows(1, _GROUND + self.some(["unit"], 0.3), set=[2])
        return {
            "phases": ["supply", "reinforcement", marching, "combat", "exploitation", "redeployment"],
            "zones": {"movement": zones, "retreat": self.switches("closed", "friends_cancel")}
            | self.maybe(0.3, ignored_by="guard"),
            "move": [{"row": "Step", "add": 1}, *costs],
            "allowance": self.rows(1, _UNIT + around, add=[1, -1]),
            "stacking": [{"row": "Stacking", "set": 3}, *limits],
            "special_move": [self.special_move(id) for id in ("rail", "ship", "lift")],
        } | self.maybe(
            0.25,
            basing={"limits": [{"row": "Base", "pool": "plane", "limit": 7}]},
            minimum_move={"row": "One hex"},
            neutrals={"row": "Neutrals"},
            straits={"row": "Strait", "across": "creek", "units": "horse"},
            movement=self.switches("in_parts", "friends_block") | self.maybe(0.5, takes_control="foot"),
            exit=self.rows(1, placed, cost=[0, 1]),
        )

    def combat(self):
        rolls = {str(roll): self.choices(list(_RESULTS), k=3) for roll in range(1, 7)}
        return {
            "attack": self.rows(3, _ATTACKER + _OVER + self.around, multiply=[2, "1/2"]),
            "defense": self.rows(3, _BATTLE + _UNIT + self.around, multiply=[2, "3/2"]),
            "shift": self.rows(2, _BATTLE, add=[1, -1]),
            "die": self.rows(1, _BATTLE, add=[1, -1]),
            "table": {"columns": ["1:2", "1:1", "2:1"], "below": "1:2", "rows": rolls, "results": _RESULTS},
            "retreats": self.switches("away", "displace", "cheapest"),
            "exploitation": {"led_by": {"unit": "horse"}, "units": "horse", "status": "raiding"},
        } | self.maybe(
            0.2,
            attrition={"columns": [1], "rows": {str(roll): ["1/1"] for roll in range(1, 7)}},
            fire=[{"row": "Guns", "when": {"unit": "gun"}, "hexes": 2}],
            overrun={"when": {"unit": "horse"}, "cost": 1},
        )

    def rules(self):
        tested = {
            "move": _STEP, "zone": [*_STEP, "controlled"], "supply": _STEP, "retreat": _STEP + self.around,
            "attack": _ATTACKER + self.around * 2,
        } | self.maybe(0.5, stop=[*_UNIT, "controlled", *self.around])  # fmt: skip
        bans = [row for purpose, keys in tested.items() for row in self.ban(purpose, keys)]
        return _VOCABULARY | self.movement() | self.combat() | {"ban": bans}


def invented(seed):
    dice, size = _Inventor(seed), (6, 5)
    rules, grid = dice.rules(), {"grid": dice.choice(["flat", "pointy", "square"]), "shifted": "odd"}
    board = position(rules, size, [], **grid).board
    labels = [board.label(row, column) for row in range(size[1]) for column in range(size[0])]
    sides = [f"{a}-{b}" for a in labels for b in board.neighbours(a) if a < b]
    units = [
        {"id": f"{side[0]}{hex}{letter}", "side": side, "at": hex, "type": dice.choice(types)}
        | {"strength": dice.randint(3, 5), "traits": dice.some(["guard"]), "formation": dice.choice("xy")}
        | dice.maybe(0.1, arrives=2)
        for side, hex in zip(["red", "blue"] * 4, dice.sample(labels, 8), strict=True)
        for letter, types in [("a", _TYPES), ("b", _TYPES[:2])][: dice.randint(1, 2)]
    ]
    shares, held = {"track": 0.4, "creek": 0.06, "wall": 0.1}, {counter["at"] for counter in units}
    return position(
        rules, size, units, **grid, hexes={name: dice.some(labels, 0.2) for name in _HEXES},
        hexsides={name: dice.some(sides, share) for name, share in shares.items()},
        regions={"north": labels[:12], "march": [hex for hex in labels[-12:] if hex not in held][:3]},
        neutral=["march"] * ("neutrals" in rules), side={"red": {"bold": True}}, turns=2, seed=seed,
        supply={"red": {"unlimited": labels[:3]}, "blue": {"unlimited": labels[-3:]}},
        changes=[{"first": 2, "conditions": {"wet": True}} | dice.maybe(0.5, region="north")],
    )  # fmt: skip
