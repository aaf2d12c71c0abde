"""Making sure that a scenario from a log, or from a stranger, reads no other file."""

from collections.abc import Mapping
from typing import Any

from sim.core.report import Report

_MAP_SHEETS = ("hexes", "hexsides", "regions", "places")


def check_standalone(scenario: Mapping[str, Any], report: Report) -> None:
    """Report every key that names a file or a bundled name, where its content should be."""
    rules, map = scenario.get("rules"), scenario.get("map")
    kinds = {"rules": dict, "map": dict, "units": list}
    places = [[key] for key, kind in kinds.items() if not isinstance(scenario.get(key), kind)]
    if isinstance(rules, dict):
        places += [["rules", key] for key in ("extends", "chart") if key in rules]
        if isinstance(rules.get("table"), dict) and "sheet" in rules["table"]:
            places.append(["rules", "table", "sheet"])
    if isinstance(map, dict):
        places += [["map", key] for key in _MAP_SHEETS if isinstance(map.get(key), str)]
        picture = map["image"].get("file") if isinstance(map.get("image"), dict) else None
        if isinstance(picture, str) and not {"/", "\\"}.isdisjoint(picture):
            report.error("should be the picture's name alone, with no folder", "map", "image", "file")
    for place in places:
        report.error("should be written out here, and name no other file", *place)
