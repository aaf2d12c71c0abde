"""The feature that each row of a terrain effects chart is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sim.core.hints import unknown
from sim.core.report import Report
from sim.core.schema import as_list
from sim.formats.rulesetfile.merging import table_at
from sim.formats.sheets import ChartRow
from sim.formats.sheets.cells import slug
from sim.rules.vocabulary import HEX_OPERATORS, STEP_OPERATORS

Key = Literal["hex", "across", "into", "out_of"]

_KIND_WORD = re.compile(r"-hex(?:-?side)?s?(?=-|$)|^hex(?:-?side)?s?-")
_ONE_WAY = re.compile(r"(up|down)(?:hill)?-(.+)|(.+)-(up|down)(?:hill)?")
_JOINED_WAY = re.compile(r"^(up|down)(?=[^-]+$)")


@dataclass(frozen=True)
class Feature:
    """`key` is the test that finds it. `replaced_by` are the features beside which it does not count."""

    row: ChartRow
    name: str
    key: Key
    replaced_by: tuple["Feature", ...] = ()

    @property
    def section(self) -> str:
        return "hexes" if self.key == "hex" else "hexsides"

    @property
    def test(self) -> dict[str, Any]:
        return {self.key: self.name}


def names_at(table: Mapping[str, Any], key: str) -> list[str]:
    return [name for name in as_list(table.get(key, [])) if isinstance(name, str)]


def open_ground(document: Mapping[str, Any]) -> str:
    return next(iter(names_at(document, "open_ground")), "clear")


def declared_names(document: Mapping[str, Any], section: str) -> set[str]:
    """The features, tags and derived names that the ruleset has for `hexes` or `hexsides`."""
    features = table_at(document, section)
    operators = HEX_OPERATORS if section == "hexes" else STEP_OPERATORS
    return {
        *features,
        *(tag for feature in features.values() for tag in names_at(feature, "tags")),
        *(name for name, rule in table_at(document, "derived").items() if rule.keys() & operators),
    }


def read_features(
    rows: Sequence[ChartRow], document: Mapping[str, Any], replaces: Mapping[str, list[str]], report: Report
) -> list[Feature]:
    """`report` is on the ruleset's `chart` key."""
    hexes = {slug(name): name for name in sorted({*declared_names(document, "hexes"), open_ground(document)})}
    hexsides = {slug(name): name for name in sorted(declared_names(document, "hexsides"))}
    one_sided = {name for name, side in table_at(document, "hexsides").items() if side.get("one_sided")}
    names = {
        row.slug: row.slug if row.slug in hexes | hexsides else _KIND_WORD.sub("", row.slug) for row in rows
    }
    features = [_feature(row, _parted(row, names), hexes, hexsides, one_sided) for row in rows]
    by_slug = {slug(feature.name): feature.name for feature in features}
    for name, others in replaces.items():
        for given in (name, *others):
            if slug(given) not in by_slug:
                report.error(unknown("terrain", given, by_slug.values()), "replaces", name)
    pairs = {(slug(name), slug(other)) for name, others in replaces.items() for other in others}
    return [
        replace(old, replaced_by=tuple(new for new in features if (slug(new.name), slug(old.name)) in pairs))
        for old in features
    ]


def _parted(row: ChartRow, names: Mapping[str, str]) -> str:
    """A hexside `upward` as `up-ward`, if there is a `downward` too."""
    name = names[row.slug]
    rest = _JOINED_WAY.sub("", name)
    is_pair = row.where == "hexside" and rest != name and {f"up{rest}", f"down{rest}"} <= set(names.values())
    return _JOINED_WAY.sub(r"\1-", name) if is_pair else name


def _feature(
    row: ChartRow, name: str, hexes: dict[str, str], hexsides: dict[str, str], one_sided: set[str]
) -> Feature:
    way = None if name in hexsides else _ONE_WAY.fullmatch(name)
    if way and (row.where == "hexside" or (way[2] or way[3]) in hexsides):
        name = way[2] or way[3]
        return Feature(row, hexsides.get(name, name), "into" if (way[1] or way[4]) == "up" else "out_of")
    says_hex = "hex" in row.slug.split("-")
    if row.where == "hex" and (says_hex or name in hexes or name not in hexsides):
        return Feature(row, hexes.get(name, name), "hex")
    name = hexsides.get(name, name)
    return Feature(row, name, "into" if name in one_sided else "across")
