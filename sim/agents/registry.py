"""Agents by name."""

import inspect
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, Protocol

from sim.core.errors import InputError, MissingExtra
from sim.core.hints import unknown
from sim.game.actions import Action
from sim.game.game import View

DEFAULT_AGENT = "greedy"
ENTRY_POINT_GROUP = "hexsim.agents"
_LONGEST_MESSAGE = 300
_NUMBER = re.compile(r"[+-]?(0|[1-9]\d{0,99}|(?=\.\d))(?P<rest>(\.\d*)?([eE][+-]?\d+)?)")
_BUILT_IN = {
    "greedy": (
        "sim.agents.greedy:GreedyAgent",
        "advances on objectives, masses for good odds and minds its supply",
    ),
    "passive": ("sim.agents.simple:PassiveAgent", "ends every phase at once"),
    "random": ("sim.agents.simple:RandomAgent", "chooses uniformly among the legal actions"),
    "search": ("sim.agents.search:SearchAgent", "looks ahead by playing out sampled games, within a budget"),
}


class Agent(Protocol):
    def act(self, view: View) -> Action: ...


def known_agents() -> dict[str, str]:
    """Each built-in or installed agent's name, with what it is."""
    return _installed() | {name: description for name, (_, description) in _BUILT_IN.items()}


def _installed() -> dict[str, str]:
    return {point.name: point.value.split("[")[0].strip() for point in entry_points(group=ENTRY_POINT_GROUP)}


def make_agent(spec: str, seed: int = 0) -> Agent:
    """From a name or `module:Class`, then any `,key=value` parameters. A class that takes `seed` gets it."""
    name, *settings = (part.strip() for part in spec.split(","))
    factory, parameters = _factory(name), _parameters(spec, settings)
    declared = (_declared_once if name in _BUILT_IN else _declared)(factory)
    if "seed" in declared:
        parameters.setdefault("seed", seed)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in declared.values()):
        for key in sorted(parameters.keys() - declared.keys()):
            raise InputError.of(unknown("parameter", key, declared), place=f"agent {name}")
    try:
        agent: Agent = factory(**parameters)
    except (InputError, MissingExtra):
        raise
    except (Exception, SystemExit) as error:  # the user's class may raise anything
        raise InputError.of(f"cannot be made: {error_text(error)}", place=f"agent {spec}") from error
    if not callable(getattr(agent, "act", None)):
        raise InputError.of("an agent needs a method act(view)", place=f"agent {name}")
    return agent


def module_of(spec: str) -> str:
    """The name of the module that holds an agent."""
    return _target(spec.split(",")[0].strip())[0]


def error_text(error: BaseException) -> str:
    """An exception's kind and message, on one short line."""
    message = " ".join(str(error).split())[:_LONGEST_MESSAGE]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


@cache  # listing the entry points takes longer than a small game
def _target(name: str) -> tuple[str, str]:
    if name in _BUILT_IN:
        target = _BUILT_IN[name][0]
    elif ":" in name:
        target = name
    elif name in (installed := _installed()):
        target = installed[name]
    else:
        raise InputError.of(f"{unknown('agent', name, known_agents())} For your own, give module:Class.")
    module, _, attribute = (part.strip() for part in target.rpartition(":"))
    if not module or module.endswith(".py") or "/" in module or "\\" in module:
        cause = "should be module:Class, as in my_agent:MyAgent for my_agent.py in the current folder"
        raise InputError.of(cause, place=f"agent {name}")
    return module, attribute


def _factory(name: str) -> Callable[..., Any]:
    module, attribute = _target(name)
    try:
        found: Any = import_module(module)
    except (Exception, SystemExit) as error:  # the user's module may raise anything
        raise InputError.of(
            f"cannot import {module!r}: {error_text(error)}", place=f"agent {name}"
        ) from error
    for part in attribute.split("."):
        if not callable(getattr(found, part, None)):
            classes = [key for key, value in vars(found).items() if isinstance(value, type)]
            raise InputError.of(unknown("class", part, classes), place=f"agent {name}")
        found = getattr(found, part)
    factory: Callable[..., Any] = found
    return factory


def _declared(factory: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(factory).parameters)
    except ValueError:  # compiled classes may publish no signature
        return {"any": inspect.Parameter("any", inspect.Parameter.VAR_KEYWORD)}


_declared_once = cache(_declared)


def _parameters(spec: str, settings: list[str]) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    for setting in settings:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError.of(f"{setting!r} should be like key=value", place=f"agent {spec}")
        if key in parameters:
            raise InputError.of(f"{key!r} is given twice", place=f"agent {spec}")
        parameters[key] = typed_value(text)
    return parameters


def typed_value(text: str) -> bool | int | float | str:
    """A value as typed on a command line: a number, true, false, or else text, such as the hex 0101."""
    if number := _NUMBER.fullmatch(text):
        return float(text) if number["rest"] else int(text)
    return {"true": True, "false": False}.get(text.lower(), text)
