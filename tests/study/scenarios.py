"""A scenario small enough to play hundreds of times."""

import tomli_w


def skirmish(sides=("red", "blue"), **changes):
    starts = ["0101", "0404", "0104", "0401"]
    return {
        "format": 1,
        "name": "Skirmish",
        "rules": "war-of-the-suns",
        "sides": list(sides),
        "turns": 2,
        "map": {"grid": "flat", "columns": 4, "rows": 4, "hexes": {"town": ["0202", "0303"]}},
        "units": [
            {"id": f"u{number}", "side": side, "type": "infantry", "strength": 4, "move": 3, "at": at}
            for number, (side, at) in enumerate(zip(sides, starts, strict=False), 1)
        ],
        "victory": {"objectives": {"0202": 1, "0303": 2}, "losses": "1/3"},
        **changes,
    }


def saved(document, path):
    path.write_text(tomli_w.dumps(document), encoding="utf-8")
    return str(path)
