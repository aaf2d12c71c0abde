"""The dice of playouts. They are fair, but dealt so that little of the difference between plans is luck."""

import random
from functools import cache
from itertools import product

from sim.engine import RULES, Battle, Position
from sim.game.actions import Action, Attrition
from sim.rules.rules import Rules

Roll = tuple[int, ...]
_GOLDEN = 0.618034  # its multiples spread evenly between whole numbers, however few are taken


class Rolls:
    """A defender meets the same roll in the nth playout of every plan, whatever was fought before it."""

    def __init__(self, seed: int) -> None:
        self._seed, self._is_turned_over = seed, cache(_is_turned_over)

    def first_roll(self, state: Position, action: Action, battle: Battle | None, playout: int) -> Roll:
        """Of an action's `battle` on a table, or of its attrition. The game's own dice do the rest."""
        rules = state.scenario.rules
        if isinstance(action, Attrition) and rules.data.attrition:
            target, faces, dice = action.front, rules.data.attrition.faces, rules.data.attrition.dice
        elif battle and state.cached(RULES, "one kind of die", _has_one_kind_of_die, rules):
            target = str((battle.defenders or state.holders(battle.cells[0]))[:1])
            faces, dice = rules.tables[0].faces, rules.tables[0].dice
        else:
            return ()
        deck = _deck(faces, dice)
        deal, card = divmod(playout, len(deck))
        pair, roll, opposite = deck[card]
        name = f"{self._seed} {state.turn} {state.phasing} {state.phase_number} {target} {deal} {pair}"
        return opposite if self._is_turned_over(name) else roll


def _is_turned_over(name: str) -> bool:
    return random.Random(name).random() < 0.5


@cache
def _deck(faces: int, dice: int) -> list[tuple[int, Roll, Roll]]:
    """Each way in which the dice can fall, with its opposite, after the number of the pair that they make.

    The two of a pair come together. Middling totals come first, for a plan that is played out only once.
    """
    rolls = sorted(product(range(1, faces + 1), repeat=dice), key=sum)
    middle = (len(rolls) - 1) // 2
    lows = sorted(range(middle + 1), key=lambda low: (middle - low) * _GOLDEN % 1)
    return [(low, rolls[each], rolls[~each]) for low in lows for each in sorted({low, len(rolls) - 1 - low})]


def _has_one_kind_of_die(rules: Rules) -> bool:
    """Whether a battle's first roll is sure to have the main table's faces. A result may need no roll."""
    faces = {table.faces for table in rules.tables} | {table.faces for table in rules.data.dice.values()}
    return bool(rules.tables) and len(faces) == 1
