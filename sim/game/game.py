"""A game in progress, and one side's view of it."""

import operator
from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, NamedTuple
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.engine.codes import Refused
from sim.engine.dice import Dice
from sim.engine.fog.redaction import known_to
from sim.engine.fog.sampling import guess_world
from sim.engine.pickling import packed, unpacked
from sim.engine.play import step
from sim.engine.procedures.referee import Event
from sim.engine.state.columns import CONTESTED
from sim.engine.state.lookup import cell_number, side_number, unit_number
from sim.engine.state.position import Position
from sim.engine.state.state import State
from sim.engine.supposing import suppose
from sim.game.actions import Action
from sim.game.digest import digest
from sim.game.questions import Questions, position_of
from sim.game.spelling import parse_action, refusal_of


class Decision(NamedTuple):
    """One action as it was played, with the seed of the dice at the time."""

    side: str
    action: Action
    rolls: list[int]
    events: list[Event]
    seed: int


_Link = tuple[Any, ...]
"""The link before, a decision's side, action, rolls (if any) and seed, and then its events.

Copies of a game share their links. Each is one flat tuple, as the garbage collector walks all that is kept.
"""


def _decision_at(link: _Link) -> Decision:
    _, side, action, rolls, seed, *events = link
    return Decision(side, action, rolls or [], events, seed)


class GivenRolls(list[int]):
    """Rolls of which the first `given` were the player's own."""

    given = 0


def _whole_number(seed: Any) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise InputError.of(f"a seed should be a whole number, but is {seed!r}") from None


class Game(Questions):
    """Made by `sim.load`."""

    _state: State

    def __init__(self, state: Position, seed: int, opening: Position | None) -> None:
        self._state = State.of(state)
        self._opening = opening  # the position at set-up, if this game's history starts there
        self._seed = _whole_number(seed)
        self._rolled = 0
        self._history: _Link | None = None
        self._told: tuple[_Link | None, list[Decision]] = None, []  # as far as `history` has been asked for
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
        (last, told), link, later = self._told, self._history, []
        while link and link is not last:
            later.append(_decision_at(link))
            link = link[0]
        self._told = self._history, told + later[::-1]
        return self._told[1][:]

    @property
    def digest(self) -> str:
        """A hash of the position, the same in every process."""
        return digest(self._state)

    def apply(self, action: Action, rolls: Iterable[int] = ()) -> list[Event]:
        """Play an action and return its events (under fog, those that the acting side learns of).

        The die faces in `rolls` are used, in order, before the game's own dice.
        """
        if self._views:
            self._release_views()
        state, given = self._state, () if type(rolls) is tuple and not rolls else _faces(self._state, rolls)
        side, known = state.deciding, known_to(state, state.deciding) if state.knowledge else state
        order, units, cells = parse_action(known, action)
        dice = Dice(self._seed, self._rolled, given)
        if given:  # a face may prove wrong only once play has begun
            state = State.of(state)
        try:
            events = step(state, order, dice, units, cells)
        except Refused as refused:
            raise refusal_of(known, action, refused) from None
        thrown, name = dice.thrown, state.scenario.sides[side]
        if given and thrown:
            thrown = GivenRolls(thrown)
            thrown.given = min(len(given), len(thrown))
        self._state, self._rolled = state, dice.rolled
        self._history = (self._history, name, action, thrown or None, self._seed, *events)
        self._decisions += 1
        return _as_told(events, name) if state.knowledge else events

    def copy(self, seed: int | None = None) -> "Game":
        """An independent game at the same point, with the same dice unless a seed is given."""
        twin = Game.__new__(Game)
        twin.__dict__ = {**self.__dict__, "_state": State.of(self._state), "_views": []}
        if seed is not None:
            twin._seed = _whole_number(seed)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            packed(position_of(self)),
            self._opening and packed(self._opening),
            self._seed,
            self._rolled,
            self.history,
        )

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        position, opening, seed, rolled, history = saved
        Game.__init__(self, unpacked(*position), seed, opening and unpacked(*opening))
        self._rolled, self._decisions = rolled, len(history)
        for side, action, rolls, events, seed in history:
            self._history = (self._history, side, action, rolls or None, seed, *events)

    def observe(self, side: str) -> "View":
        """What a side knows now."""
        state, number = self._state, side_number(self._state, side)
        if state.knowledge and state.viewer is None:
            return View(known_to(state, number), number)
        view = View(state, number)
        self._views.append(ref(view))
        return view

    def suppose(self, at: Mapping[str, str]) -> "View":
        """A view with these units standing, unmoved, in these hexes. Under fog, the first one's side's."""
        _check_places(at)
        side = self._find(next(iter(at)))[0].viewer if at else None
        return self.observe(self.side if side is None else self.sides[side]).suppose(at)

    def _release_views(self) -> None:
        """A view shares the live state until play moves on; only one that is still held needs a copy."""
        for link in self._views:
            if view := link():
                view._state = position_of(self)
        self._views.clear()


def _faces(state: Position, rolls: Any) -> tuple[int, ...]:
    data = state.scenario.rules.data
    most = (
        inf
        if data.duel
        else max(
            (
                table.faces
                for table in (*state.scenario.rules.tables, data.attrition, *data.dice.values())
                if table
            ),
            default=0,
        )
    )
    try:
        faces = () if rolls is None else tuple(rolls)
        if all(type(face) is not bool and 1 <= operator.index(face) <= most for face in faces):
            return tuple(map(operator.index, faces))
    except TypeError:
        pass
    wanted = (
        f"a list of die faces from 1{'' if data.duel else f' to {most}'}"
        if most
        else "empty, as no die is used"
    )
    raise InputError.of(f"should be {wanted}, but is {rolls!r:.60}", place="rolls")


def _check_places(at: object) -> None:
    if not isinstance(at, Mapping):
        raise InputError.of(f'should be like {{"unit": "0101"}}, but is {at!r:.60}', place="at")


def _as_told(events: list[Event], side: str) -> list[Event]:
    """Those that a side learns of. Who else saw one is itself a secret."""
    seen = [event for event in events if side in event.get("seen_by", (side,))]
    return [{key: value for key, value in event.items() if key != "seen_by"} for event in seen]


class View(Questions):
    """A side's knowledge at one moment. It answers a game's questions, and holds no dice."""

    def __init__(self, state: Position, observer: int) -> None:
        self._state = state
        self._observer = observer

    def __repr__(self) -> str:
        return (
            f"<View of {self.name!r} for {self.observer}: turn {self.turn}, {self.phasing_side} {self.phase}>"
        )

    def __copy__(self, memo: object = None) -> "View":
        return View(position_of(self), self._observer)

    __deepcopy__ = __copy__

    def __getstate__(self) -> tuple[Any, ...]:
        return packed(position_of(self)), self._observer

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        View.__init__(self, unpacked(*saved[0]), saved[1])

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

    def suppose(self, at: Mapping[str, str]) -> "View":
        """A view with these units standing, unmoved, in these hexes."""
        _check_places(at)
        places = {unit_number(self._state, id): cell_number(self._state, hex) for id, hex in at.items()}
        supposed = suppose(self._state, places, retrace=True)
        for unit, cell in places.items():
            if supposed.holder[cell] == CONTESTED != self._state.holder[cell]:
                raise InputError.of(
                    f"{supposed.units[unit].id} would share {supposed.label(cell)} with an enemy", place="at"
                )
        return View(supposed, self._observer)

    def sample(self, seed: int = 0) -> Game:
        """A playable game with fresh dice, and anything hidden guessed from what the side knows."""
        seed = _whole_number(seed)
        return Game(guess_world(self._state, seed) if self._state.knowledge else self._state, seed, None)


def opening_of(game: Game) -> Position | None:
    """The position at set-up, unless the game was sampled from a view."""
    return game._opening


def last_decision(game: Game) -> Decision:
    """The end of `game.history`, without building the rest."""
    assert game._history
    return _decision_at(game._history)
