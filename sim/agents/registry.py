"""Agents by name."""

import inspect
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, Protocol

from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.game.actions import Action
from sim.game.game import View

DEFAULT_AGENT = "greedy"
ENTRY_POINT_GROUP = "hexsim.agents"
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
    installed = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
    return installed | {name: description for name, (_, description) in _BUILT_IN.items()}


def make_agent(spec: str, seed: int = 0) -> Agent:
    """From a name or `module:Class`, then any `,key=value` parameters. A class that takes `seed` gets it."""
    name, *settings = (part.strip() for part in spec.split(","))
    factory, parameters = _factory(name), dict(_parameter(spec, setting) for setting in settings)
    signature = inspect.signature(factory)
    if "seed" in signature.parameters:
        parameters.setdefault("seed", seed)
    open_ended = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.parameters.values())
    for key in () if open_ended else parameters.keys() - signature.parameters.keys():
        raise InputError.of(unknown("parameter", key, signature.parameters), place=f"agent {name}")
    try:
        agent: Agent = factory(**parameters)
    except (TypeError, ValueError) as error:
        raise InputError.of(str(error), place=f"agent {spec}") from error
    if not callable(getattr(agent, "act", None)):
        raise InputError.of("an agent needs a method act(view)", place=f"agent {name}")
    return agent


def _factory(name: str) -> Any:
    if name in _BUILT_IN:
        target = _BUILT_IN[name][0]
    elif ":" in name:
        target = name
    elif name in (known := known_agents()):
        target = known[name]
    else:
        raise InputError.of(f"{unknown('agent', name, known)} For your own, give module:Class.")
    module_name, _, attribute = target.partition(":")
    try:
        module = import_module(module_name)
    except Exception as error:  # the user's module may raise anything
        raise InputError.of(f"cannot import {module_name!r}: {error}", place=f"agent {name}") from error
    if not callable(getattr(module, attribute, None)):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise InputError.of(unknown("class", attribute, classes), place=f"agent {name}")
    return getattr(module, attribute)


def _parameter(spec: str, setting: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise InputError.of(f"{setting!r} should be like key=value", place=f"agent {spec}")
    for number in (int, float):
        try:
            return key, number(text)
        except ValueError:
            continue
    return key, {"true": True, "false": False}.get(text.lower(), text)
