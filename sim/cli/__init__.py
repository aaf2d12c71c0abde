"""The `hexsim` command: it finds the commands, and turns their errors into messages and exit codes."""

import atexit
import errno
import gc
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from inspect import getdoc
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from sim.cli import commands
from sim.cli.common import BAD_INPUT, print_refusal, say, tell
from sim.core.errors import IllegalAction, InputError, InputWarning, MissingExtra, Problem

INTERRUPTED = 130
_OBJECTS_A_COLLECTION = 500_000
_FIRST_IN_HELP = ("list", "run", "replay", "show", "reach", "route", "supply", "odds", "sight", "chart")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    if argv is None:  # The process is ours, and a short run would spend a quarter of its time collecting.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, "standard output is closed")
        with _plain_warnings():
            code = _dispatch(arguments or ["--help"])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except (OSError, MemoryError) as error:
        _give_up(error)
        return 1
    return code


def _give_up(error: OSError | MemoryError) -> None:
    """For a fault of the surroundings, such as a full disk. A reader that stops early needs no message."""
    with suppress(OSError):
        if isinstance(error, MemoryError):
            tell("error: there is not enough memory")
        elif not isinstance(error, BrokenPipeError):
            tell(f"error: {Problem(str(error.filename or ''), '', error.strerror or str(error))}")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python flushes again as it exits, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _dispatch(arguments: list[str]) -> int:
    try:
        typer.main.get_command(build_app()).main(arguments, prog_name="hexsim")
    except SystemExit as ending:
        if isinstance(ending.code, str):
            raise
        return ending.code or 0
    except InputError as error:
        for problem in error.problems:
            tell(f"error: {problem}")
    except MissingExtra as error:
        tell(f"error: {error}")
    except IllegalAction as refusal:
        print_refusal(refusal, "--json" in arguments)
    return BAD_INPUT


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_hexsim)
    for module in iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    for command in app.registered_commands:  # a summary that is given is wrapped, not cut short
        command.short_help = (
            command.short_help or (command.help or getdoc(command.callback) or "").split("\n")[0]
        )
    app.registered_commands.sort(key=_place_in_help)
    return app


def _place_in_help(command: Any) -> int:
    return _FIRST_IN_HELP.index(command.name) if command.name in _FIRST_IN_HELP else len(_FIRST_IN_HELP)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"hexsim {version('hexsim')}")
        raise typer.Exit


def _hexsim(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Movement, supply and combat on hex maps, for board wargames.

    Start with 'hexsim list', then 'hexsim run river-crossing'.
    """


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """Each warning about the input is one line, said once."""
    said: set[str] = set()
    with warnings.catch_warnings():
        show_other = warnings.showwarning

        def show(message: Warning | str, *details: Any, **more: Any) -> None:
            if not isinstance(message, InputWarning):
                show_other(message, *details, **more)
            elif str(message) not in said:
                said.add(str(message))
                tell(f"warning: {message}")

        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = show
        yield
