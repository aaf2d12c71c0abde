"""A page's style and script modules, packed into the page itself."""

import json
import posixpath
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')


def static_text(name: str) -> str:
    return (STATIC / name).read_text("utf-8")


def inert_json(data: object) -> str:
    """JSON that cannot close the element that holds it."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def packed_head(script: str, *styles: str) -> str:
    """Elements that run `script` with all that it imports, under a policy that allows nothing else."""
    modules: dict[str, str] = {}
    _collect(script, modules)
    imports, style = inert_json({"imports": modules}), "".join(map(static_text, styles))
    start = f'import "{script}";'
    policy = (
        f"default-src 'none'; script-src data: {_digest(imports)} {_digest(start)}; "
        f"style-src {_digest(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>\n'
        f'<script type="importmap">{imports}</script>\n<script type="module">{start}</script>'
    )


def _collect(name: str, modules: dict[str, str]) -> None:
    """A module in a data URL has no folder, so its imports are named from the top instead."""

    def from_the_top(found: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[0]))
        _collect(other, modules)
        return other

    if name not in modules:
        modules[name] = ""
        source = _IMPORT.sub(from_the_top, static_text(name))
        modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
