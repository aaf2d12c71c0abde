"""A scenario with one value changed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel

from sim.agents.registry import typed_value
from sim.core.atomic import write_atomically
from sim.core.errors import InputError
from sim.core.hints import nearest, unknown
from sim.core.numbers import exact
from sim.core.report import Place
from sim.engine import Position
from sim.formats.documents import plain_copy
from sim.formats.scenariofile import whole_document
from sim.rules.matching import Match
from sim.rules.rows import Cited, Modifier
from sim.scenario.scenario import Scenario
from sim.study.host import quiet_opening

AS_WRITTEN = "as written"


@dataclass(frozen=True)
class Variant:
    name: str
    document: dict[str, Any]
    opening: Position


@dataclass(frozen=True)
class Dial:
    """Something that can be varied: where it stands in the whole document, and its value as written."""

    place: Place
    value: object


def variants_of(opening: Position, sweeps: Iterable[str]) -> list[Variant]:
    """The scenario as written, then a variant for each other value of each `NAME=VALUE,VALUE...`."""
    written = Variant(AS_WRITTEN, whole_document(opening.scenario), opening)
    found = {written.name: written}
    for sweep in sweeps:
        try:
            found |= {variant.name: variant for variant in _swept(written, sweep)}
        except InputError as error:
            place = f"--vary {sweep}"
            raise InputError(replace(problem, place=place) for problem in error.problems) from None
    return list(found.values())


def _swept(written: Variant, sweep: str) -> list[Variant]:
    asked, _, listed = (part.strip() for part in sweep.rpartition("="))
    texts = [text.strip() for text in listed.split(",")]
    if not asked or not all(texts):
        raise InputError.of("should be like NAME=VALUE,VALUE")
    dials = dict(_dials(written.opening.scenario))
    name = _full_name(asked, dials)
    variants = []
    for text in texts:
        value = text if isinstance(dials[name].value, str) else typed_value(text)
        if not _same(value, dials[name].value):
            document = plain_copy(written.document)
            _set(document, dials[name].place, value)
            variants.append(Variant(f"{name}={text}", document, quiet_opening(document)))
    if not variants:
        raise InputError.of(f"{name} is {texts[0]} as written; give another value to compare with that")
    return variants


def _full_name(asked: str, dials: Mapping[str, Dial]) -> str:
    """The first word may be left out, and so may a rule's key if it has only one."""
    if asked in dials:
        return asked
    short = {name: name.partition(".")[2] for name in dials}
    fitting = [name for name in dials if short[name] == asked] or [
        name for name in dials if name.startswith(f"{asked}.") or short[name].startswith(f"{asked}.")
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise InputError.of(f"say which: {', '.join(fitting[:8])}{', ...' * (len(fitting) > 8)}")
    spellings = {short[name].rpartition(".")[0]: name for name in dials if name.startswith("rules.")}
    spellings |= {short[name]: name for name in dials} | {name: name for name in dials}
    raise InputError.of(unknown("name", asked, [spellings[nearest(asked, spellings) or ""]]))


def _same(given: object, written: object) -> bool:
    try:
        return exact(given) == exact(written)
    except ValueError:
        return type(given) is type(written) and given == written


def _set(document: Any, place: Place, value: object) -> None:
    for key in place[:-1]:
        document = document[key] if isinstance(key, int) else document.setdefault(key, {})
    document[place[-1]] = value


def _dials(scenario: Scenario) -> Iterator[tuple[str, Dial]]:
    for place, value in _scenario_values(scenario):
        yield ".".join(map(str, place)), Dial(place, value)
    for number, unit in enumerate(scenario.units):
        values = {key: getattr(unit, key) for key in ("strength", "defense", "reduced", "move", "type")}
        values |= {
            "at": scenario.source["units"][number]["at"],
            "arrives": scenario.deployments[number].arrives,
        }
        for key, value in values.items():
            yield f"units.{unit.id}.{key}", Dial(("units", number, key), value)
    for name, type in scenario.rules.data.types.items():
        for keys, value in _numbers(type):
            yield ".".join(("types", name, *keys)), Dial(("rules", "types", name, *keys), value)
    for place, record in scenario.rules.records():
        for keys, value in _numbers(record) if record.id else ():
            yield ".".join(("rules", record.id, *keys)), Dial(("rules", *place, *keys), value)


def _scenario_values(scenario: Scenario) -> Iterator[tuple[Place, object]]:
    victory, written = scenario.victory, scenario.source.get("victory", {})
    yield ("turns",), scenario.turns
    yield from ((("conditions", name), value) for name, value in scenario.conditions.items())
    yield ("victory", "losses"), victory.losses
    for number, side in enumerate(scenario.sides):
        yield from (
            (("side", side, key), value) for key, value in scenario.profiles.side_values[number].items()
        )
        yield ("victory", "bonus", side), victory.bonus[number]
        yield ("victory", "sudden", side), victory.sudden.get(number)
    for table in ("objectives", "each"):
        yield from ((("victory", table, key), value) for key, value in written.get(table, {}).items())


def _numbers(record: BaseModel | Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
    """The numbers and switches of a record and of its own tables. A row's only one is its effect."""
    for key, value in dict(record).items():
        if isinstance(value, int | Fraction) and not (
            isinstance(record, Modifier) and isinstance(value, bool)
        ):
            yield (str(key),), value
        elif isinstance(value, BaseModel | Mapping) and not isinstance(value, Cited | Match):
            yield from (((str(key), *keys), inner) for keys, inner in _numbers(value))


def save_variants(variants: Iterable[Variant], folder: Path) -> list[Path]:
    """Each as a scenario file that needs no other, named after the variant."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.of(f"cannot make the folder: {error.strerror}", folder) from error
    paths: list[Path] = []
    for variant in variants:
        stem = re.sub(r"[^\w.-]", "_", variant.name.replace("=", "-").replace(" ", "-"))[:120]
        while (path := folder / f"{stem}.toml") in paths:
            stem += "_"
        write_atomically(path, tomli_w.dumps(_without_gaps(variant.document)))
        paths.append(path)
    return paths


def _without_gaps(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_gaps(item) for key, item in value.items() if item is not None}
    return [_without_gaps(item) for item in value] if isinstance(value, list) else value
