"""What the environments share: a game played pick by pick, with its observations and rewards."""

import math
from collections.abc import Mapping
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.agents.playing import DICE_SEEDS, play_decision
from sim.agents.registry import Agent
from sim.core.errors import InputError
from sim.core.hints import unknown
from sim.engine import Position
from sim.envs.picker import Picker
from sim.envs.picks import Picks
from sim.envs.planes import Observation, Planes, lead
from sim.envs.rendering import RENDERERS
from sim.envs.setups import Setups, scenario_of
from sim.game.game import Game, View
from sim.game.questions import glance_at
from sim.study.suite2.players import best_of

METADATA = {"render_modes": list(RENDERERS), "render_fps": 4}
_PROBE = "options"  # the key with which PettingZoo's own test checks that `reset` takes options


class Named:
    """What an environment's picks and planes mean."""

    _setups: Setups

    @property
    def action_names(self) -> tuple[str, ...]:
        return self._setups.layout.picks.names

    @property
    def plane_names(self) -> tuple[str, ...]:
        return self._setups.layout.names

    @property
    def vector_names(self) -> tuple[str, ...]:
        return self._setups.layout.fills

    @property
    def static_names(self) -> tuple[str, ...]:
        return self._setups.layout.static

    @cached_property
    def static_planes(self) -> NDArray[Any]:
        """`[plane, row, column]`: the part of the map that never changes."""
        return self._setups.layout.static_planes(self._setups.layout.scenario)


class Episodes:
    """One game after another."""

    def __init__(self, setups: Setups, shaping: float, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDERERS):
            raise InputError.of(unknown("render mode", render_mode, RENDERERS))
        if not (isinstance(shaping, Real) and math.isfinite(shaping)):
            raise InputError.of(f"shaping should be a number, but is {shaping!r}")
        self._setups: Setups = setups
        self._picks: Picks = setups.layout.picks
        self._shaping: float = float(shaping)
        self._render_mode: str | None = render_mode
        self._planes: dict[str, Planes] = {}
        self._begin(setups.games[0].copy())

    def __getstate__(self) -> dict[str, Any]:
        """The picks made so far are made again, when next needed."""
        return {**self.__dict__, "_planes": {}, "_seen": {}, "_drawn": set(), "_picker": None}

    def given_game(self, options: object) -> Game | None:
        """The game that `reset`'s options ask for, if any."""
        if options is None:
            return None
        if not isinstance(options, Mapping):
            raise InputError.of(f'should be like {{"game": game}}, but is {options!r:.60}', place="options")
        for key in options.keys() - {"game", _PROBE}:
            raise InputError.of(unknown("option", key, ["game"]))
        game, place = options.get("game"), 'options["game"]'
        if game is None:
            return None
        if not isinstance(game, Game):
            hint = "; view.sample() makes one" if isinstance(game, View) else ""
            raise InputError.of(f"should be a sim.Game, but is {game!r:.60}{hint}", place=place)
        if game.over:
            raise InputError.of("the game is over", place=place)
        self._setups.check(game, place)
        return game

    def restart(self, generator: np.random.Generator, game: Game | None) -> None:
        """The seed is long enough to vary the built-in agents as well as the dice."""
        seed, games = int(generator.integers(DICE_SEEDS**2)), self._setups.games
        if game is None:
            game = games[generator.integers(len(games))]
            game.legal_actions()  # once, for all its copies
        self._begin(game.copy(seed))

    def _begin(self, game: Game) -> None:
        self.game = game
        self._forfeit: tuple[str, str] | None = None  # the side, and why
        self._next_decision()
        self._paid = {side: self._earned(side) for side in game.sides}

    def _next_decision(self) -> None:
        self._picker: Picker | None = None
        self._picked: list[int] = []
        self._seen: dict[str, Position] = {}
        self._drawn: set[str] = set()  # the sides whose planes are up to date
        self.over = self.game.over or self._forfeit is not None
        self.deciding = None if self.over else self.game.side

    def pick(self, action: Any) -> None:
        """Make the deciding side's pick. A masked one forfeits the game."""
        number, picker = self._picks.number(action), self._picker or self._current()
        if not picker.mask[number]:
            side = self.game.side
            self._forfeit = (side, f"{side} forfeits by picking {self._picks.names[number]}, which is masked")
        elif completed := picker.pick(number):
            self.game.apply(completed)
        else:
            self._picked.append(number)
            return
        self._next_decision()

    def let_decide(self, agent: Agent) -> None:
        """An agent makes the deciding side's whole decision, or forfeits the game."""
        if forfeit := play_decision(self.game, agent):
            self._forfeit = (forfeit.side, f"{forfeit.side} forfeits: {forfeit.reason}")
        self._next_decision()

    def mask(self, side: str) -> NDArray[np.int8]:
        """Once the game is over one pick stays open, as a softmax over none is not a number."""
        if side == self.deciding:
            return self._current().mask.copy()
        mask = np.zeros(len(self._picks.names), np.int8)
        mask[self._picks.verbs["end-phase"]] = self.over
        return mask

    def observe(self, side: str) -> Observation:
        picker = (self._picker or self._current()) if side == self.deciding else None
        planes = self._planes.get(side)
        if planes is None or side not in self._drawn:
            state = self._position(side)
            if planes is None or planes.scenario is not state.scenario:
                number = self.game.sides.index(side)
                planes = self._planes[side] = Planes(self._setups.layout, state.scenario, number)
            planes.draw(state)
            self._drawn.add(side)
        observation = planes.observation(picker)
        observation["action_mask"] = picker.mask.copy() if picker else self.mask(side)
        return observation

    def collect(self, side: str) -> float:
        """The reward that a side has earned since it last collected."""
        if not (self.over or self._shaping):
            return 0.0
        before, self._paid[side] = self._paid[side], self._earned(side)
        return self._paid[side] - before

    def info(self) -> dict[str, Any]:
        if not self.over:
            return {}
        game, best = self.game, best_of(scenario_of(self.game))
        score = {"score": 0.0 if self._forfeit else float(game.score[game.sides[0]] / best)} if best else {}
        if self._forfeit:
            return {"winner": None, "verdict": self._forfeit[1], "forfeit": self._forfeit[0], **score}
        return {"winner": game.winner, "verdict": game.verdict, **score}

    def render(self, side: str) -> Any:
        return RENDERERS[self._render_mode](self.game.observe(side)) if self._render_mode else None

    def _earned(self, side: str) -> float:
        """The lead is the one that the side knows of, so that no reward tells what fog hides."""
        game, earned = self.game, 0.0
        if self._forfeit:
            earned = -float(side == self._forfeit[0])
        elif game.winner is not None:
            earned = 1.0 if side == game.winner else -1.0
        if self._shaping:
            earned += self._shaping * lead(self._position(side), game.sides.index(side))
        return earned

    def _position(self, side: str) -> Position:
        """What a side knows, until the next action."""
        if side not in self._seen:
            state = glance_at(self.game)
            self._seen[side] = glance_at(self.game.observe(side)) if state.knowledge else state
        return self._seen[side]

    def _current(self) -> Picker:
        if self._picker is None:
            self._picker = Picker(self._picks, self._position(self.game.side))
            for number in self._picked:
                self._picker.pick(number)
        return self._picker
