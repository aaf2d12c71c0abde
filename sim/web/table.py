"""A game in progress at the browser: who may look, who may act, and what may be taken back."""

import secrets
import time
from collections.abc import Callable, Mapping

from sim.agents.playing import play_decision, seat
from sim.core.errors import InputError
from sim.engine import holdings_of
from sim.game.actions import END_PHASE, Action
from sim.game.game import Game, last_decision
from sim.game.questions import Questions, position_of
from sim.web.saving import Save
from sim.web.seating import PERSON

_AGENT_SECONDS = 0.3
_WORTH_A_PAUSE = frozenset({"battle", "duel", "attrition", "phase"})
# Under fog even a move over explored ground reveals something: that nothing is there.
_REVEALING_NOTHING = frozenset({"building", "phase", "war", "committed", "declared", "called-off"})


class NotNow(Exception):
    """A sound request that does not fit the moment."""


class Table:
    """`revision` changes with the position. It is random, since a count would tell what an enemy did."""

    def __init__(
        self,
        game: Game,
        players: Mapping[str, str],
        open_save: Callable[[], Save],
        warn: Callable[[str], None],
    ) -> None:
        self.game, self.players = game, players
        agents = seat(game, {side: "passive" if name == PERSON else name for side, name in players.items()})
        self._agents = {side: agent for side, agent in agents.items() if players[side] != PERSON}
        self.save = open_save()  # only now, so that a bad agent leaves no file behind
        self._warn = warn
        self._earlier: list[Game] = []
        self.save_trouble = self.agent_trouble = ""
        people = [side for side in game.sides if side not in self._agents]
        self.viewer = people[0]
        self._seated = len(people) == 1  # whether the viewer is known to be the one at the screen
        self._changed()

    @property
    def fogged(self) -> bool:
        return bool(position_of(self.game).knowledge) and not self.game.over

    @property
    def agent_is_due(self) -> bool:
        """Whether the server is to move, for an agent or for a side that has nothing to play with."""
        return not self.game.over and (self.game.side in self._agents or _has_nothing(self.game))

    @property
    def handing_over(self) -> bool:
        """Whether the screen must stay blank until the next person has sat down."""
        return self.fogged and (not self._seated or (not self.agent_is_due and self.game.side != self.viewer))

    @property
    def may_undo(self) -> bool:
        return bool(self._earlier)

    def seen(self) -> Questions:
        """All that the page may be told. Under fog nothing else may be read for it."""
        if self.handing_over:
            raise NotNow("the next player has not sat down yet")
        return self.game.observe(self.viewer) if self.fogged else self.game

    def sit_down(self) -> None:
        if not self.handing_over or self.agent_is_due:
            raise NotNow("nobody is waiting to sit down")
        self.viewer, self._seated = self.game.side, True
        self._changed()

    def act(self, action: Action) -> None:
        if self.handing_over or self.agent_is_due:
            raise NotNow("it is not your move")
        before = self.game.copy()
        self.game.apply(action)
        if _is_final(before, self.game):
            self._earlier.clear()
        else:
            self._earlier.append(before)
        self._keep()

    def undo(self) -> None:
        if not self._earlier:
            raise NotNow("there is nothing that can be taken back")
        self.game = self._earlier.pop()
        self._keep()

    def let_agents_play(self) -> None:
        """For a moment only, and in the open only until there is something to watch."""
        if not self.agent_is_due:
            raise NotNow("no agent is to move")
        self.agent_trouble, stop = "", time.monotonic() + _AGENT_SECONDS
        while self.agent_is_due and time.monotonic() < stop:
            side = self.game.side
            self._earlier.clear()
            if side not in self._agents:
                self.game.apply(END_PHASE)
            elif forfeit := play_decision(self.game, self._agents[side]):
                self._warn(f"{side} cannot go on: {forfeit.reason}")  # under fog the cause may hold secrets
                self.agent_trouble = f"The agent that plays {side} has failed; the terminal says why."
                self._changed()
                return
            self._keep()
            kinds = {event["event"] for event in last_decision(self.game).events}
            if side in self._agents and not self.fogged and kinds & _WORTH_A_PAUSE:
                return

    def _keep(self) -> None:
        """A save that fails must not cost the game too."""
        path = self.save.path
        try:
            self.save.keep(self.game)
            self.save_trouble = ""
        except InputError as error:
            self.save_trouble = f"The game is not being saved: {error}"
        if self.save.path != path:
            self._warn(f"something else has changed {path}, so this game is now saved in {self.save.path}")
        self._changed()

    def _changed(self) -> None:
        self.revision = secrets.token_hex(8)
        if not self.fogged and self.game.side not in self._agents and not self.agent_is_due:
            self.viewer = self.game.side


def _has_nothing(game: Game) -> bool:
    """Whether the deciding side has no units and none to come, and can only pass or declare war."""
    state = position_of(game)
    side = state.deciding
    if state.forces[side] or holdings_of(state, side):
        return False
    if any(state.units[unit].side == side for unit in state.waiting):
        return False
    return {action.kind for action in game.legal_actions()} - {"declare-war"} == {END_PHASE.kind}


def _is_final(before: Game, after: Game) -> bool:
    """Whether the last decision threw a die, revealed something, or passed the move to another side."""
    decision = last_decision(after)
    if decision.rolls or after.over or _mover(before) != _mover(after):
        return True
    kinds = {event["event"] for event in decision.events}
    return bool(position_of(after).knowledge) and not kinds <= _REVEALING_NOTHING


def _mover(game: Game) -> tuple[int, str, str]:
    return game.turn, game.phasing_side, game.side
