"""Small random positions of the two classics, and of rulesets that mix the general pieces at random."""

import random
import tomllib
from pathlib import Path

from tests.positions import position

SALT_ROAD = Path(__file__).parents[2] / "examples" / "salt-road"
SIZE = (6, 6)
LABELS = [f"{column:02d}{row:02d}" for column in range(1, 7) for row in range(1, 7)]
_BOARD = position("blue-and-gray", SIZE, []).board
SIDES = [f"{a}-{b}" for a in LABELS for b in _BOARD.neighbours(a) if a < b]


def _some(dice, things, share):
    return [thing for thing in things if dice.random() < share]


def _forces(dice, hexes, most, make):
    units = []
    for number, hex in enumerate(hexes):
        side = dice.choice(["red", "blue"]) if number > 1 else ("red", "blue")[number]
        units += [
            {"id": f"{side[0]}{hex}{letter}", "side": side, "at": hex} | make(side)
            for letter in "ab"[: dice.randint(1, most)]
        ]
    return units


def civil_war(seed, hexes=12, **conditions):
    dice = random.Random(seed)

    def make(side):
        return {"type": dice.choice(["infantry", "infantry", "artillery"]), "strength": dice.randint(1, 6)}

    held, creeks = dice.sample(LABELS, hexes), _some(dice, SIDES, 0.12)
    free = [hex for hex in LABELS if hex not in held]
    terrain = {name: _some(dice, LABELS, 0.1) for name in ("forest", "rough", "town")}
    terrain |= {name: _some(dice, free, 0.07) for name in ("river", "ferry")}
    hexsides = {"creek": creeks, "ford": creeks[::3], "road": _some(dice, SIDES, 0.1)}
    units = _forces(dice, held, 2, make)
    return position(
        "blue-and-gray",
        SIZE,
        units,
        hexes=terrain,
        hexsides=hexsides,
        conditions=conditions,
        turns=2,
        seed=seed,
    )


def east_front(seed, **conditions):
    dice = random.Random(seed)

    def make(side):
        strength, nation = dice.randint(4, 12), "german" if side == "red" else "soviet"
        factors = {"strength": strength, "reduced": strength // 2, "damage": dice.randrange(2)}
        return {"type": dice.choice(["infantry", "armor"]), "traits": [nation], **factors}

    terrain = {name: _some(dice, LABELS, 0.12) for name in ("forest", "city", "major-city", "fortification")}
    return position(
        "battle-for-moscow", SIZE, _forces(dice, dice.sample(LABELS, 12), 1, make), hexes=terrain,
        hexsides={name: _some(dice, SIDES, 0.2) for name in ("river", "railroad")}, conditions=conditions,
        supply={"red": {"unlimited": LABELS[:6]}, "blue": {"unlimited": LABELS[-6:]}}, turns=2, seed=seed,
        side={"red": {"replacements": 1}, "blue": {"replacements": 2}},
    )  # fmt: skip


def mixed(seed):
    """The invented game, with its battle and aftermath settings shuffled."""
    dice, rules = random.Random(seed), tomllib.loads((SALT_ROAD / "rules.toml").read_text("utf-8"))

    def switches(*names):
        return {name: dice.random() < 0.5 for name in names}

    combat = rules["combat"] = switches(
        "compulsory", "engaged_only", "whole_stacks", "several_hexes", "lower_column"
    )
    combat |= {"once": "unit", "part_of_stack": not combat["compulsory"]} | (
        {"declared": {}} if seed % 3 == 0 else {}
    )
    rules["retreats"] = switches("away", "cheapest", "displace") | {
        "steered_by": dice.choice(["owner", "enemy"])
    }
    rules["retreats"]["tolls"] = [{"row": "Dunes", "when": {"hex": "dunes"}}]
    rules["advances"] |= {"by": ["attacker", "defender"], "most": dice.randint(1, 2)}
    rules["table"]["below"] = rules["tables"]["mobile"]["below"] = "1:2"
    rules["table"]["results"]["AD"]["attacker"] = {"retreat": 1, "stand_fast": {"hex": "ridge"}}
    rules["tables"]["mobile"] |= switches("chosen")
    rules["move"].append({"row": "Escort", "when": {"near": {"of": {"unit": "cars"}}}, "add": seed % 2})

    def make(side):
        return {"type": dice.choice(["cars", "cars", "rifles", "guns", "hq"]), "formation": side}

    units = _forces(dice, dice.sample(LABELS, 9), 2, make)
    for counter in units[::3]:
        counter["type"] = "tanks"
    return position(
        rules, SIZE, units, hexes={name: _some(dice, LABELS, 0.15) for name in ("dunes", "ridge", "oasis")},
        regions={"far-edge": LABELS[-6:]}, side={"red": {"raiding": True, "replacements": 1}},
        supply={"red": {"unlimited": LABELS[:6]}, "blue": {"unlimited": LABELS[-6:]}}, turns=2, seed=seed,
    )  # fmt: skip
