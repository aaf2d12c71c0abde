"""What every file schema shares: strict records, exact numbers, and errors in our words."""

import typing
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
)

from sim.core.hints import unknown
from sim.core.numbers import exact, plain
from sim.core.report import Place, Report


class Record(BaseModel):
    """A table in a file. Unknown keys and values of the wrong type are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    def __getstate__(self) -> dict[Any, Any]:
        """Without its cached properties, which may hold functions that cannot be pickled."""
        return super().__getstate__() | {
            "__dict__": {name: vars(self)[name] for name in type(self).model_fields}
        }


def as_list(value: object) -> list[Any]:
    """Let a file give one item where a list is expected."""
    return list(value) if isinstance(value, list | tuple) else [value]


def _not_negative(value: object) -> Fraction:
    number = exact(value)
    if number < 0:
        raise ValueError(f"must not be negative, but is {value}")
    return number


def text_encoding(name: str) -> str:
    try:
        b"text".decode(name, "ignore")
    except (LookupError, ValueError):
        if name.lower() in ("ansi", "windows"):
            cause = "depends on the computer: cp1252 (Western), cp1251 (Cyrillic), gbk and so on"
            raise ValueError(f"the encoding {name!r} {cause}; name the one meant") from None
        raise ValueError(unknown("encoding", name, _COMMON_ENCODINGS)) from None
    return name


_COMMON_ENCODINGS = ("utf-8", "cp1250", "cp1251", "cp1252", "gbk", "big5", "shift_jis", "euc-kr")
Encoding = Annotated[str, AfterValidator(text_encoding)]
_NUMBER_JSON = WithJsonSchema({"type": ["number", "string"]})
Number = Annotated[Fraction, PlainValidator(exact), PlainSerializer(plain), _NUMBER_JSON]
Amount = Annotated[Fraction, PlainValidator(_not_negative), PlainSerializer(plain), _NUMBER_JSON]
Names = Annotated[
    list[str],
    BeforeValidator(as_list),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]

RecordType = TypeVar("RecordType", bound=BaseModel)


def parse(
    model: type[RecordType], data: object, report: Report, top_level: Collection[str] = ()
) -> RecordType | None:
    """`data` as a `model`, or None with every fault added to `report`.

    `top_level` has the keys of the file, if `data` is a table within it.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        for fault in error.errors(include_url=False):
            missing = fault["loc"][-1:] if fault["type"] == "missing" else ()
            report.error(_cause(model, fault, top_level), *place_in(data, fault["loc"]), *missing)
        return None


def _cause(model: type[BaseModel], fault: Any, top_level: Collection[str]) -> str:
    kind, given = fault["type"], fault["input"]
    if kind == "extra_forbidden":
        *table, key = fault["loc"]
        cause = unknown("key", key, _keys_at(model, tuple(table)))
        is_misplaced = key in top_level or (table and key in model.model_fields)
        return f"{cause} Or move it up, above the [heading] lines." if is_misplaced else cause
    if kind == "missing":
        return "this key is required"
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if kind == "literal_error" and isinstance(given, str) and "'" in fault["ctx"]["expected"]:
        return unknown("value", given, fault["ctx"]["expected"].split("'")[1::2])
    if kind == "list_type" and isinstance(given, dict) and all(isinstance(key, str) for key in fault["loc"]):
        return f"should be a list: head each entry [[{'.'.join(fault['loc'])}]], in double brackets"
    expected = (
        "should be a table" if kind in ("model_type", "dict_type") else fault["msg"].removeprefix("Input ")
    )
    return f"{expected[0].lower()}{expected[1:]}, but is {repr(given)[:60]}"


def place_in(data: object, location: Place) -> Place:
    """`location` without the parts that pydantic adds for unions and one-item lists."""
    place: list[str | int] = []
    for key in location:
        if (isinstance(data, dict) and key in data) or (
            isinstance(data, list) and isinstance(key, int) and key < len(data)
        ):
            data = data[key]  # type: ignore[index]
            place.append(key)
    return tuple(place)


def _keys_at(model: type[BaseModel], location: Place) -> set[str]:
    candidates: list[Any] = [model]
    for key in location:
        candidates = [inner for outer in candidates for inner in _step_into(outer, key)] or candidates
    records = [option for candidate in candidates for option in _options(candidate) if _is_record(option)]
    return {field.alias or name for record in records for name, field in record.model_fields.items()}


def _step_into(annotation: Any, key: str | int) -> Iterator[Any]:
    for option in _options(annotation):
        if _is_record(option):
            option.model_rebuild()  # until it is built, a record that holds its own kind has only the name
            fields = option.model_fields.items()
            yield from (field.annotation for name, field in fields if (field.alias or name) == key)
        elif typing.get_origin(option) in (list, dict):
            yield typing.get_args(option)[-1]


def _options(annotation: Any) -> Iterator[Any]:
    origin = typing.get_origin(annotation)
    if origin in (None, list, dict):
        yield annotation
    else:
        for argument in typing.get_args(annotation):
            yield from _options(argument)


def _is_record(annotation: Any) -> bool:
    return (
        isinstance(annotation, type)
        and typing.get_origin(annotation) is None
        and issubclass(annotation, BaseModel)
    )
