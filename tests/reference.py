"""The manual's tables of keys, made from the models that read the files.

A page asks for one with the two lines `<!-- keys of sim.module.Model -->` and `<!-- end -->`. After the model
may come the keys to show, or `but` and those to leave out. Run `python -m tests.reference` to fill them in.
"""

import json
import pkgutil
import re
import typing
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from sim.rules.rows import Cited, Row

TABLE = re.compile(r"(<!-- keys of ([\w.]+)([\w ]*) -->\n).*?<!-- end(?: of keys)? -->", re.DOTALL)


def keys_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """Those that every row has are given once, for `Row` itself."""
    shared = Row.model_fields if issubclass(model, Cited) and model is not Row else {}
    return {
        field.alias or name: field
        for name, field in model.model_fields.items()
        if name not in shared or field.description not in (None, shared[name].description)
    }


def models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if (
        isinstance(annotation, type)
        and not typing.get_origin(annotation)
        and issubclass(annotation, BaseModel)
    ):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from models_in(argument)


def chosen_keys(model: type[BaseModel], wanted: str) -> Iterator[tuple[str, FieldInfo]]:
    """A key that holds a small table, and has no description of its own, is shown as that table's keys."""
    keys, names = keys_of(model), wanted.split()
    assert set(names) <= {"but", *keys}, f"{model.__name__} lacks one of {names}"
    for key in names if names and names[0] != "but" else [key for key in keys if key not in names]:
        if keys[key].description:
            yield key, keys[key]
        else:
            inner = next(models_in(keys[key].annotation), None)
            assert inner, f"{model.__name__}.{key} needs a description"
            yield from ((f"{key}.{name}", field) for name, field in chosen_keys(inner, ""))


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "" if ", if not " in field.description else " Required."  # the reader may fill it in
    value = to_jsonable_python(field.get_default(call_default_factory=True), fallback=str)
    text = json.dumps(value, ensure_ascii=False)
    if value in (None, False, "", "0", [], {}, [0, 0]) or "{" in text:
        return ""
    return f" Default `{value if str(value).isdigit() else text}`."


def key_table(model: type[BaseModel], wanted: str) -> str:
    lines = ["| Key | Meaning |", "| --- | --- |"]
    for key, field in chosen_keys(model, wanted):
        meaning = " ".join(field.description.split()).replace("|", r"\|")
        lines.append(f"| `{key}` | {meaning}{_default(field)} |")
    return "\n".join(lines) + "\n"


def with_tables(text: str) -> str:
    return TABLE.sub(
        lambda found: f"{found[1]}{key_table(pkgutil.resolve_name(found[2]), found[3])}<!-- end -->", text
    )


if __name__ == "__main__":
    for page in (Path(__file__).resolve().parents[1] / "docs").glob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
