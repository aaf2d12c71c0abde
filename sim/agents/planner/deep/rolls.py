"""The dice of playouts. They are fair, but dealt so that little of the difference between plans is luck."""

import random
from functools import cache

from sim.engine import Battle, Position
from sim.game.actions import Action, Attrition
from sim.rules.rules import Rules

_GOLDEN = 0.618034  # its multiples spread evenly between whole numbers, however few are taken


class Rolls:
    """A defender meets the same roll in the nth playout of every plan, whatever was fought before it."""

    def __init__(self, seed: int) -> None:
        self._seed, self._faces = seed, cache(self._dealt)

    def first_roll(self, state: Position, action: Action, battle: Battle | None, playout: int) -> list[int]:
        """Of an action's `battle` on a table, or of its attrition. The game's own dice do the rest."""
        rules = state.scenario.rules
        if isinstance(action, Attrition) and rules.data.attrition:
            target, faces, dice = action.front, rules.data.attrition.faces, rules.data.attrition.dice
        elif battle and _has_one_kind_of_die(rules):
            target = str((battle.defenders or state.holders(battle.cells[0]))[:1])
            faces, dice = rules.tables[0].faces, rules.tables[0].dice
        else:
            return []
        deal, card = divmod(playout, faces)
        name = f"{state.turn} {state.phasing} {state.phase_number} {target} {deal}"
        return [self._faces(f"{name} {die}", faces)[card] for die in range(dice)]

    def _dealt(self, name: str, faces: int) -> list[int]:
        """Each face once, beside its opposite. The middle ones come first, for a plan that is played once."""
        chance, middle = random.Random(f"{self._seed} {name}"), (faces + 1) // 2
        lows = sorted(range(1, middle + 1), key=lambda low: (middle - low) * _GOLDEN % 1)
        pairs = [sorted({low, faces + 1 - low}, reverse=chance.random() < 0.5) for low in lows]
        return [face for pair in pairs for face in pair]


def _has_one_kind_of_die(rules: Rules) -> bool:
    """Whether a battle's first roll is sure to have the main table's faces. A result may need no roll."""
    faces = {table.faces for table in rules.tables} | {table.faces for table in rules.data.dice.values()}
    return bool(rules.tables) and len(faces) == 1
