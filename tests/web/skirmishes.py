"""A small scenario for each ruleset, set up so that one turn meets most of its kinds of action."""

HOSTILE = "</script><img src=x onerror=alert(1)>&amp;'\"$head<!--"


def unit(id, side, type, at, **more):
    return {"id": id, "side": side, "type": type, "at": at, **more}


def block(columns, rows):
    return [f"{column:02}{row:02}" for column in columns for row in rows]


def river():
    """Reinforcement, railway, stacks, a battle with its retreats and advances, and a flood on turn 2."""
    return {
        "name": "River",
        "rules": "war-of-the-suns",
        "sides": ["east", "west"],
        "turns": 2,
        "map": {
            "grid": "flat",
            "columns": 8,
            "rows": 5,
            "hexes": {"town": ["0603"], "lake": ["0305"]},
            "hexsides": {"railroad": ["0101-0201-0301-0401"], "small-river": ["0203-0303"]},
            "regions": {"rear": ["0102", "0103"]},
            "places": {"Ford": "0603"},
        },
        "side": {"east": {"rail_capacity": 9}},
        "control": {"east": block(range(1, 5), range(1, 5))},
        "supply": {"east": {"unlimited": ["0101"]}},
        "changes": [{"first": 2, "note": "The dykes break", "hexes": {"flood-light": ["0705"]}}],
        "victory": {"objectives": {"Ford": 3}},
        "units": [
            unit("e1", "east", "infantry", "0303", strength=4, move=4),
            unit("e2", "east", "infantry", "0303", strength=4, move=4),
            unit("e3", "east", "infantry", "0101", strength=2, move=4),
            unit("e4", "east", "cavalry", "0504", strength=2, move=6),
            unit("late", "east", "infantry", "rear", strength=2, move=4, arrives=1),
            unit("w1", "west", "infantry", "0603", strength=2, move=4),
            unit("w2", "west", "infantry", "0801", strength=2, move=4),
        ],
    }


def front():
    """War on a neutral, a breakthrough, attrition and redeployment."""
    return {
        "name": "Front",
        "rules": "world-at-war",
        "sides": ["east", "west"],
        "turns": 2,
        "map": {
            "grid": "flat",
            "columns": 8,
            "rows": 7,
            "hexes": {"objective": ["0101"]},
            "regions": {"buffer": ["0801"]},
        },
        "neutral": ["buffer"],
        "control": {"east": block(range(1, 5), range(1, 8)), "west": block(range(5, 8), range(1, 8))},
        "units": [
            unit("lead", "east", "armor", "0402", strength=10, move=6),
            unit("second", "east", "armor", "0302", strength=4, move=6),
            unit("line", "east", "infantry", "0406", strength=30, move=3),
            unit("reserve", "east", "infantry", "0101", strength=3, move=3),
            unit("w1", "west", "infantry", "0502", strength=1, move=3),
            unit("w2", "west", "infantry", "0506", strength=1, move=3),
            unit("w3", "west", "infantry", "0506", strength=1, move=3),
            unit("w4", "west", "infantry", "0507", strength=1, move=3),
        ],
    }


def shore():
    """A landing that meets nobody, in the same phase as a battle with two attackers."""
    return {
        "name": "Shore",
        "description": "Take the beach",
        "rules": "world-at-war",
        "sides": ["east", "west"],
        "turns": 1,
        "map": {
            "grid": "flat",
            "columns": 5,
            "rows": 3,
            "hexes": {"ocean": ["0101"], "beach": ["0102"]},
            "hexsides": {"ocean": ["0101-0102"]},
            "places": {"Sands": "0102"},
        },
        "control": {"east": block((3, 4), (1, 2, 3)), "west": ["0102", "0502"]},
        "victory": {"objectives": {"Sands": 2}, "sudden": {"east": 5}, "losses": "1/2", "ties": "west"},
        "units": [
            unit("wader", "east", "infantry", "0101", strength=2, move=3, status=["landing"]),
            unit("left", "east", "infantry", "0402", strength=3, move=3),
            unit("right", "east", "infantry", "0402", strength=3, move=3),
            unit("w1", "west", "infantry", "0502", strength=1, move=3),
        ],
    }


def strait():
    """Building, boarding and a duel, under fog. East cannot see Farport or the sleeper."""
    return {
        "name": "Strait",
        "rules": "empire-deluxe",
        "sides": ["east", "west"],
        "turns": 2,
        "map": {
            "grid": "square",
            "columns": 14,
            "rows": 6,
            "hexes": {"city": ["0202", "1302"], "water": block(range(1, 15), (5, 6))},
            "places": {"Home": "0202", "Farport": "1302"},
        },
        "control": {"east": ["0202"], "west": ["1302"]},
        "victory": {"each": {"city": 1}},
        "units": [
            unit("rider", "east", "infantry", "0204"),
            unit("guard", "east", "infantry", "0202"),
            unit("tank", "east", "armor", "0502"),
            unit("boat", "east", "transport", "0205"),
            unit("picket", "west", "infantry", "0602"),
            unit("sleeper", "west", "infantry", "1203"),
        ],
    }


def hostile():
    """Every name that a user can choose looks like markup."""
    return {
        "name": HOSTILE,
        "description": HOSTILE,
        "rules": "war-of-the-suns",
        "sides": [HOSTILE, "__proto__"],
        "turns": 2,
        "map": {
            "grid": "pointy",
            "columns": 4,
            "rows": 3,
            "hexes": {"town": ["0202"]},
            "places": {HOSTILE: "0202"},
        },
        "changes": [{"first": 2, "note": HOSTILE}],
        "victory": {"objectives": {HOSTILE: 1}},
        "units": [
            unit(HOSTILE, HOSTILE, "infantry", "0102", strength=12, move=4, name=HOSTILE),
            unit("constructor", "__proto__", "infantry", "0302", strength=1, move=4),
        ],
    }
