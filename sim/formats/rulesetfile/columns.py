"""What each column of a terrain effects chart is about: an effect, and the units that it concerns."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sim.core.hints import unknown
from sim.core.report import Report
from sim.formats.sheets.cells import slug
from sim.formats.sheets.sheet import NOTES

Topic = Literal[
    "move", "combat", "attack", "defense", "shift", "die", "stacking", "zone", "supply", "retreat"
]

# Of a heading's words, the first topic here wins: "Combat DRM" is about the die.
_TOPICS: dict[Topic, str] = {
    "die": "die dice drm drms",
    "shift": "shift shifts",
    "attack": "attack attacker attackers attacking",
    "defense": "defense defence defender defenders defending",
    "combat": "combat",
    "stacking": "stacking stack",
    "zone": "zone zones zoc zocs",
    "supply": "supply",
    "retreat": "retreat retreats",
    "move": "movement move mp mps cost costs enter",
}
_FILLERS = (
    "effect effects on of to the column columns roll modifier modifiers limit points point control units"
)
_SPOKEN_FOR = frozenset(" ".join([*_TOPICS.values(), _FILLERS, "all strength multiplier"]).split())
_JOINT = re.compile(r"[,/&+]|\b(?:and|or)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """With no `units` it concerns them all. It gives way to the columns for the units in `but`."""

    heading: str
    topic: Topic
    units: tuple[str, ...] = ()
    but: tuple[str, ...] = ()

    @property
    def test(self) -> dict[str, Any]:
        test: dict[str, Any] = {"unit": list(self.units)} if self.units else {}
        return test | ({"not": {"unit": list(self.but)}} if self.but else {})


@dataclass(frozen=True)
class Classes:
    """The names that a column may have: each type with its tags, and the traits."""

    tags: Mapping[str, Collection[str]]
    traits: Collection[str]

    @property
    def names(self) -> set[str]:
        return {*self.tags, *self.traits, *(tag for tags in self.tags.values() for tag in tags)}

    def rank(self, name: str) -> int:
        """A trait beats a type, which beats a tag."""
        return 3 if name in self.traits else 2 if name in self.tags else 1


def read_columns(meanings: Mapping[str, str], classes: Classes, report: Report) -> list[Column]:
    """`meanings` has each heading, with the words to read for it. `report` is on the header."""
    found = [_column(heading, meaning, classes, report) for heading, meaning in meanings.items()]
    columns = [_giving_way(column, list(filter(None, found)), classes) for column in found if column]
    moves = [column for column in columns if column.topic == "move"]
    all_read = len(columns) == sum(slug(meaning) not in NOTES for meaning in meanings.values())
    for type, tags in classes.tags.items() if moves and all_read else ():
        _check_one_column(type, {type, *tags}, moves, report)
    return columns


def _column(heading: str, meaning: str, classes: Classes, report: Report) -> Column | None:
    by_slug = {slug(name): name for name in sorted(classes.names)}
    if slug(meaning) in by_slug:
        return Column(heading, "move", (by_slug[slug(meaning)],))
    if slug(meaning) in NOTES:
        return None
    words = slug(meaning).split("-")
    topic = next((topic for topic, names in _TOPICS.items() if set(names.split()).intersection(words)), None)
    parts = [
        "-".join(word for word in slug(part).split("-") if word not in _SPOKEN_FOR or word in by_slug)
        for part in _JOINT.split(meaning)
    ]
    named = [part for part in parts if part]
    if all(part in by_slug for part in named) and (named or topic):
        if named and topic == "stacking":
            report.error("a stacking limit is the same for all units; give their types a `size`", heading)
            return None
        return Column(heading, topic or "move", tuple(by_slug[part] for part in named))
    cause = unknown("column", meaning, {*classes.names, "movement", *(t for t in _TOPICS if t != "move")})
    report.error(
        f"{cause} A heading is a unit type, tag or trait, or an effect; `chart.columns` can rename it",
        heading,
    )
    return None


def _giving_way(column: Column, columns: Sequence[Column], classes: Classes) -> Column:
    rank = max(map(classes.rank, column.units), default=0)
    rivals = (name for other in columns if other.topic == column.topic for name in other.units)
    but = [
        name
        for name in rivals
        if classes.rank(name) > rank
        and (name in classes.traits or not column.units or set(column.units) & set(classes.tags[name]))
    ]
    return replace(column, but=tuple(dict.fromkeys(but)))


def _check_one_column(type: str, words: set[str], moves: Sequence[Column], report: Report) -> None:
    headings = [
        column.heading
        for column in moves
        if (not column.units or words.intersection(column.units)) and words.isdisjoint(column.but)
    ]
    if not headings:
        known = ", ".join(name for column in moves for name in column.units)
        report.error(f"no column gives the movement of {type!r}; add one, or give that type one of: {known}")
    elif len(headings) > 1:
        report.error(f"the columns {' and '.join(map(repr, headings))} both give the movement of {type!r}")
