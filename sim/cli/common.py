"""The options and the output that commands share. Print only through these, so that text stays text."""

import dataclasses
import json
import os
import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TextIO

import typer

from sim.core.errors import IllegalAction, InputError
from sim.core.hints import unknown
from sim.core.reasons import Reason

ScenarioArgument = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A bundled scenario (see 'hexsim list') or a file.")
]
BAD_INPUT = 2

JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SeedOption = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same result.")]
PortOption = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, show_default=False, help="Default: any free.")
]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]
AgentOption = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        metavar="SIDE=NAME",
        help="Who plays a side: an agent's name or module:Class, then any ,key=value. Default: greedy.",
    ),
]

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PLAIN = {"×": "x", "÷": "/", "–": "-", "—": "-", "−": "-", "→": "->", "…": "...", "’": "'", "½": "1/2"}
_NARROWEST_WRAP = 24


def parse_agents(options: Iterable[str] | None, sides: Sequence[str]) -> dict[str, str]:
    """Every side's agent, in order of play, from `--agent SIDE=NAME`. A bare NAME plays all other sides."""
    from sim.agents.registry import DEFAULT_AGENT

    chosen: dict[str | None, str] = {}
    for option in options or ():
        side, name = _side_and_agent(option, sides)
        if side in chosen:
            whom = side or "the other sides"
            raise InputError.of(
                f"{whom} got two agents; give SIDE=NAME once a side", place=f"--agent {option}"
            )
        chosen[side] = name
    allow_local_agents(chosen.values())
    return {side: chosen.get(side, chosen.get(None, DEFAULT_AGENT)) for side in sides}


def _side_and_agent(option: str, sides: Sequence[str]) -> tuple[str | None, str]:
    side, equals, name = (part.strip() for part in option.partition("="))
    if equals and name and side in sides:
        return side, name
    if side in sides or not side or (equals and not name):
        raise InputError.of(f"should be like {sides[0]}=greedy", place=f"--agent {option}")
    if equals and "," not in side:
        raise InputError.of(unknown("side", side, sides), place=f"--agent {option}")
    return None, option


def allow_local_agents(names: Iterable[str]) -> None:
    """Let `module:Class` be found in the current folder, which an installed command does not search."""
    folder = str(Path.cwd())
    if any(":" in name for name in names) and folder not in sys.path:
        sys.path.insert(0, folder)


def check_outputs(
    *outputs: Path | None, inputs: Iterable[str | Path] = (), suffixes: Collection[str] = ()
) -> None:
    """Before the work starts, refuse a path that cannot be written or that would overwrite an input."""
    taken = {Path(source).resolve(): "is also the input" for source in inputs if os.path.isfile(source)}  # noqa: PTH113
    for path in filter(None, outputs):
        try:
            cause = _unwritable(path, suffixes)
        except (OSError, ValueError) as error:
            cause = f"cannot write the file: {getattr(error, 'strerror', error)}"
        if not cause and path.resolve() in taken:
            cause = f"this file {taken[path.resolve()]}; choose another name"
        if cause:
            raise InputError.of(cause, path)
        taken[path.resolve()] = "is given for two outputs"


def _unwritable(path: Path, suffixes: Collection[str]) -> str:
    if path.is_dir():
        return "this is a folder; give a file's name"
    if path.exists() and not path.is_file():
        return "this is not an ordinary file; give a file's name"
    if suffixes and path.suffix.lower() not in suffixes:
        return f"the name should end in {' or '.join(suffixes)}"
    if not path.parent.is_dir():
        return f"cannot write the file: there is no folder {path.parent}"
    if not os.access(path.parent, os.W_OK):
        return "cannot write the file: the folder is read-only"
    return ""


def say(text: object = "") -> None:
    """Print part of the result."""
    _write(sys.stdout, str(text))


def tell(text: object) -> None:
    """Print progress, a warning or an error, on standard error."""
    if sys.stderr is not None:
        _write(sys.stderr, str(text))


def _write(stream: TextIO, text: str) -> None:
    stream.write(_printable(text, stream) + "\n")


def _printable(text: str, stream: TextIO) -> str:
    """Without terminal escapes, and in characters that the stream can take."""
    text = _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
    if text.isascii():
        return text
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return "".join(
        each if each.encode(encoding, "ignore") else _PLAIN.get(each, ascii(each)[1:-1]) for each in text
    )


def print_json(result: object) -> None:
    """Fractions become strings such as "7/3", and dataclasses (a `Reason`, say) become objects."""
    sys.stdout.write(json.dumps(result, indent=2, default=_as_json) + "\n")


def _as_json(value: Any) -> Any:
    if isinstance(value, Fraction | Path):
        return str(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"no JSON form for {value!r}")


def print_refusal(refusal: IllegalAction, as_json: bool, **more: object) -> None:
    """On standard error; and as JSON, with `more` keys, on standard output too."""
    tell(f"refused: {refusal.message}")
    print_reasons(refusal.reasons, write=tell)
    if as_json:
        print_json({"refused": refusal.message, "reasons": refusal.reasons, **more})


def print_reasons(reasons: Iterable[Reason], write: Callable[[str], None] = say) -> None:
    """Each chart row once, with its effect and source."""
    for reason in dict.fromkeys(reasons):
        write(wrapped(cited(reason), "  - "))


def cited(reason: Reason) -> str:
    return f"{reason} [{reason.source}]" if reason.source else str(reason)


def wrapped(text: str, lead: str = "") -> str:
    """After `lead`, broken between words to fit a terminal. Piped output keeps whole lines."""
    room = shutil.get_terminal_size().columns - 1 - _width(lead)
    if not sys.stdout.isatty() or room < _NARROWEST_WRAP:
        return lead + text
    lines = textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
    return lead + ("\n" + " " * _width(lead)).join(lines)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()
) -> None:
    """Aligned columns, never cut short; `right` names those set flush right. The last column may wrap."""
    lines = [
        [_printable(" ".join(str(cell).split()), sys.stdout) for cell in row] for row in (headings, *rows)
    ]
    widths = [max(_width(line[column]) for line in lines) for column in range(len(headings))]
    for line in lines:
        cells = []
        for heading, width, cell in zip(headings, widths, line, strict=True):
            gap = " " * (width - _width(cell))
            cells.append(gap + cell if heading in right else cell + gap)
        lead = "  " + "".join(cell + "  " for cell in cells[:-1])
        say((lead + cells[-1] if headings[-1] in right else wrapped(cells[-1], lead)).rstrip())


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(each) else 2 if unicodedata.east_asian_width(each) in "WF" else 1
        for each in text
    )


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with how many are done in all."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(_printable(description, sys.stderr), total=total)
        yield lambda done: bar.update(task, completed=done)
