"""The manual's tables of keys, made from the models that read the files.

A page asks for one with the two lines `<!-- keys of sim.module.Model -->` and `<!-- end of keys -->`.
Run `python -m tests.reference` to fill them in.
"""

import json
import pkgutil
import re
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from sim.rules.rows import Cited

TABLE = re.compile(r"(<!-- keys of ([\w.]+) -->\n).*?(<!-- end of keys -->)", re.DOTALL)


def key_table(model: type[BaseModel]) -> str:
    lines = ["| Key | Meaning | Default |", "| --- | --- | --- |"]
    for name, field in model.model_fields.items():
        if name in ("row", "id", "source", "note", "when", "unless") and issubclass(model, Cited):
            continue  # the manual gives the keys of every row once
        assert field.description, f"{model.__name__}.{name} needs a description"
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        text = json.dumps(to_jsonable_python(default, fallback=str), ensure_ascii=False)
        shown = (
            "required"
            if field.is_required()
            else "none"
            if text in ("null", "[]", "{}", '""')
            else f"`{text}`"
        )
        meaning = " ".join(field.description.split()).replace("|", r"\|")
        lines.append(f"| `{field.alias or name}` | {meaning} | {shown} |")
    return "\n".join(lines) + "\n"


def with_tables(text: str) -> str:
    return TABLE.sub(lambda found: found[1] + key_table(pkgutil.resolve_name(found[2])) + found[3], text)


if __name__ == "__main__":
    for page in (Path(__file__).resolve().parents[1] / "docs").glob("*.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
