"""Cities, ports and other named places."""

from collections import defaultdict

import numpy as np
import shapely

from sim.core.hints import unknown
from sim.core.report import Report
from sim.mapmaking.geography.draft import SNAP, Draft
from sim.mapmaking.geography.recipe import Places
from sim.mapmaking.geography.sheet import Floats, nearest
from sim.mapmaking.geography.sources import check_property


def locate_places(draft: Draft, group: Places, report: Report) -> list[str]:
    """Give the group's places their points, before any has a hex, and return their names."""
    in_source = _points_by_name(draft, group, report)
    taken = {name.casefold() for name in draft.points}
    if not group.at:
        found = {name: points[0] for name, points in in_source.items() if name.casefold() not in taken}
        draft.points.update(found)
        return list(found)
    names = []
    for name, point in group.at.items():
        if name.casefold() in taken:
            report.error("another place has this name", "at", name)
        elif isinstance(point, str) and point not in in_source:
            report.error(unknown("place in the source, on this map,", point, in_source), "at", name)
        elif isinstance(point, str) and len(in_source[point]) > 1:
            report.error(f"the source has several places called {point!r}; give coordinates", "at", name)
        else:
            is_named = isinstance(point, str)
            draft.points[name] = (
                in_source[str(point)][0] if is_named else draft.sheet.project(np.array(point))
            )
            taken.add(name.casefold())
            names.append(name)
    return names


def _points_by_name(draft: Draft, group: Places, report: Report) -> dict[str, list[Floats]]:
    features = draft.sources.select(group, report)
    check_property(group.name_key, features, report.under("name_key"))
    points = defaultdict(list)
    for feature in features:
        point = shapely.get_coordinates(feature.shape.representative_point())[0]
        if feature.properties.get(group.name_key) and draft.sheet.hex_at(point) is not None:
            points[str(feature.properties[group.name_key])].append(point)
    return points


def settle_places(draft: Draft, group: Places, names: list[str], report: Report) -> None:
    """Put each place on the nearest land that suits it. Places with features get a hex each.

    A listed place moves aside for an earlier one; one merely selected from a source is left out.
    """
    suitable = draft.shore(group.beside, report)
    for name in names:
        point = draft.points[name]
        free = suitable & ~draft.settled if group.features and group.at else suitable
        hex_ = nearest(draft.sheet.centres, point, free, SNAP)
        if group.at and draft.sheet.hex_at(point) is None:
            report.error("is off the map", "at", name)
        elif group.at and hex_ is None:
            wanted = f"land hex beside {group.beside}" if group.beside else "land hex"
            report.error(f"has no free {wanted} at or next to it", "at", name)
        elif hex_ is not None and not (group.features and draft.settled[hex_]):
            draft.places[name] = hex_
            for feature in group.features:
                draft.terrain[feature][hex_] = draft.settled[hex_] = True
                draft.anchors[hex_] = point
