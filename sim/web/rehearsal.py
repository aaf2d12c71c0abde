"""Trying an order out on what its side knows, with dice that are not the game's."""

from collections.abc import Sequence

from sim.engine import Event
from sim.game.actions import Action, EndPhase
from sim.game.game import Game, View, last_decision
from sim.game.questions import Questions, position_of

_BY_CHANCE = ("battle", "duel", "attrition", "roll")


def rehearse(seen: Questions, action: Action) -> tuple[Game, Sequence[Event]]:
    """The game afterwards, and the events up to the first that dice decide."""
    state = position_of(seen)
    needs_enemy = isinstance(action, EndPhase) and isinstance(seen, View)  # whose turn may come next
    game = seen.sample() if needs_enemy and isinstance(seen, View) else Game(state, 0, None)
    game.apply(action)
    events = last_decision(game).events
    certain = next((n for n, event in enumerate(events) if event["event"] in _BY_CHANCE), len(events))
    return game, events[:certain]


def _in_brief(cause: str) -> str:
    """A row's name needs its reason. A cause in plain words, which may have many, does not."""
    head, _, why = cause.partition(": ")
    return f"{head} ({why})" if why and head[0].isupper() else head


def own_losses(seen: Questions, events: Sequence[Event]) -> dict[str, str]:
    """The deciding side's units that are eliminated, each with the cause."""
    units = seen.units
    return {
        event["unit"]: _in_brief(event["cause"])
        for event in events
        if event["event"] == "eliminated"
        and event["unit"] in units
        and units[event["unit"]].side == seen.side
    }
