"""A game in progress, and one side's view of it."""

import operator
from typing import Any, NamedTuple
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.game.actions import Action
from sim.game.choices import carry_out, deciding_side
from sim.game.digest import digest
from sim.game.guessing import guess_world
from sim.game.questions import Questions
from sim.game.referee import Event, Referee
from sim.position.fog import known_to
from sim.position.lookup import side_number
from sim.position.state import State


class Decision(NamedTuple):
    """One action as it was played, with the seed of the dice at the time."""

    side: str
    action: Action
    rolls: list[int]
    events: list[Event]
    seed: int


def _whole_number(seed: Any) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise InputError.of(f"a seed should be a whole number, but is {seed!r}") from None


class Game(Questions):
    """Made by `sim.load`."""

    def __init__(self, state: State, seed: int, opening: State | None) -> None:
        self._state = state
        self._opening = opening  # the state at set-up, if this game's history starts there
        self._seed = _whole_number(seed)
        self._rolled = 0
        self._history: tuple[Any, Decision] | None = None  # linked backwards, so that copies share it
        self._decisions = 0
        self._views: list[ref[View]] = []

    def __repr__(self) -> str:
        where = self.verdict or f"turn {self.turn}, {self.phasing_side} {self.phase}"
        return f"<Game {self.name!r}: {where}>"

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def decisions(self) -> int:
        """How many actions have been applied."""
        return self._decisions

    @property
    def history(self) -> list[Decision]:
        """Every decision so far, with all its events, hidden ones too."""
        decisions, link = [], self._history
        while link:
            link, decision = link
            decisions.append(decision)
        return decisions[::-1]

    @property
    def digest(self) -> str:
        """A hash of the position, the same in every process."""
        return digest(self._state)

    def apply(self, action: Action) -> list[Event]:
        """Play an action and return its events (under fog, those that the acting side learns of)."""
        state = self._state
        if self._views:
            self._release_views()
        side = state.scenario.sides[deciding_side(state)]
        referee = Referee(state, self._seed, self._rolled)
        carry_out(referee, action)
        self._rolled = referee.rolled
        self._history = (self._history, Decision(side, action, referee.rolls, referee.events, self._seed))
        self._decisions += 1
        if state.knowledge:
            return [_as_told(event) for event in referee.events if side in event.get("seen_by", (side,))]
        return referee.events[:]

    def copy(self, seed: int | None = None) -> "Game":
        """An independent game at the same point, with the same dice unless a seed is given."""
        twin = Game.__new__(Game)
        twin.__dict__.update(self.__dict__)
        twin._state, twin._views = self._state.copy(), []
        if seed is not None:
            twin._seed = _whole_number(seed)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def observe(self, side: str) -> "View":
        """What a side knows now."""
        number = side_number(self._state, side)
        view = View(known_to(self._state, number), number)
        if view._state is self._state:
            self._views.append(ref(view))
        return view

    def _release_views(self) -> None:
        """A view shares the live state until play moves on; only one that is still held needs a copy."""
        views, self._views = [view for link in self._views if (view := link())], []
        if views:
            snapshot = self._state.copy()
            for view in views:
                view._state = snapshot


def _as_told(event: Event) -> Event:
    """Who else saw an event is itself a secret."""
    return {key: value for key, value in event.items() if key != "seen_by"}


class View(Questions):
    """A side's knowledge at one moment. It answers a game's questions, and holds no dice."""

    def __init__(self, state: State, observer: int) -> None:
        self._state = state
        self._observer = observer

    def __repr__(self) -> str:
        return (
            f"<View of {self.name!r} for {self.observer}: turn {self.turn}, {self.phasing_side} {self.phase}>"
        )

    @property
    def observer(self) -> str:
        """The side whose view this is."""
        return self.sides[self._observer]

    @property
    def explored(self) -> NDArray[np.bool_]:
        """`[row, column]`: the hexes that the side has seen; without fog, all."""
        state = self._state
        cells = state.knowledge[self._observer].explored if state.knowledge else state.terrain.present
        return state.terrain.grid.by_position(cells)

    def sample(self, seed: int = 0) -> Game:
        """A playable game with fresh dice, and anything hidden guessed from what the side knows."""
        seed = _whole_number(seed)
        return Game(
            guess_world(self._state, seed) if self._state.knowledge else self._state.copy(), seed, None
        )


def state_of(source: Questions) -> State:
    """For the engine's own packages, which must not modify it."""
    return source._state


def opening_of(game: Game) -> State | None:
    """The state at set-up, unless the game was sampled from a view. Do not modify it."""
    return game._opening


def last_decision(game: Game) -> Decision:
    """The end of `game.history`, without building the rest."""
    assert game._history
    return game._history[1]
