"""The source of users' own agents, for workers that cannot see their files."""

import ast
import atexit
import importlib
import shutil
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import decode_source, resolve_name
from pathlib import Path

from sim.agents.registry import module_of

_OWN_PACKAGE = __name__.partition(".")[0]


def agent_sources(agents: Iterable[str]) -> dict[str, str]:
    """By relative path, each agent's module and those it imports from the same folder; none if installed."""
    sources: dict[str, str] = {}
    for name in map(module_of, agents):
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and not _is_installed(Path(file)):
            depth = name.count(".") + (Path(file).stem == "__init__")
            _collect(Path(file).parents[depth], name, sources)
    return dict(sorted(sources.items()))


def _is_installed(file: Path) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(file.is_relative_to(folder) for folder in folders)


def _collect(root: Path, name: str, sources: dict[str, str]) -> None:
    parts = name.split(".")
    if parts[0] == _OWN_PACKAGE:
        return
    for depth in range(1, len(parts) + 1):
        stem = "/".join(parts[:depth])
        for path, package in ((f"{stem}/__init__.py", parts[:depth]), (f"{stem}.py", parts[: depth - 1])):
            if path not in sources and (root / path).is_file():
                sources[path] = decode_source((root / path).read_bytes())
                for imported in _imports(sources[path], ".".join(package)):
                    _collect(root, imported, sources)


def _imports(source: str, package: str) -> Iterator[str]:
    try:
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)
    except (SyntaxError, ImportError):  # an agent that runs this import will meet the fault itself
        return


_installed: dict[str, str] = {}


def install_sources(sources: Mapping[str, str]) -> None:
    """Make them importable in this process, in place of any earlier study's modules of the same names."""
    if sources.items() <= _installed.items():
        return
    folder = Path(tempfile.mkdtemp(prefix="hexsim-agents-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for path, source in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(source, encoding="utf-8-sig")
    tops = {path.partition("/")[0].removesuffix(".py") for path in sources}
    for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
        del sys.modules[name]
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    _installed.clear()
    _installed.update(sources)
