"""Finding the scenarios, maps and rulesets that come with hexsim."""

import os
from pathlib import Path
from typing import Literal, get_args

from sim.core.errors import InputError
from sim.core.hints import unknown

BundledKind = Literal["scenario", "map", "ruleset"]

_PACKAGE = Path(__file__).resolve().parents[1]


def bundled_names(kind: BundledKind) -> list[str]:
    return sorted(path.stem for path in _folder(kind).glob("*.toml"))


def locate(kind: BundledKind, value: str | os.PathLike[str], folder: Path | None = None) -> Path:
    """The file that a bundled name, or a path relative to `folder`, stands for."""
    if not isinstance(value, str):
        return (folder or Path()) / value
    if "/" in value or "\\" in value or Path(value).suffix:
        return relative_path(value, folder)
    names = bundled_names(kind)
    if value not in names:
        raise InputError.of(
            f"{unknown(kind, value, names)} For a file of your own, give its path and suffix."
        )
    return _folder(kind) / f"{value}.toml"


def is_bundled(path: str | os.PathLike[str]) -> bool:
    return any(Path(path).parent == _folder(kind) for kind in get_args(BundledKind))


def relative_path(value: str, folder: Path | None) -> Path:
    """A path as a file gives it. Backslashes work everywhere, so that files can be shared."""
    return (folder or Path()) / value.replace("\\", "/")


def _folder(kind: BundledKind) -> Path:
    """A wheel holds the folder inside the package; a checkout may hold it beside the package."""
    inside = _PACKAGE / f"{kind}s"
    return inside if inside.is_dir() else _PACKAGE.parent / f"{kind}s"
