"""The journal's cards for battles, duels and attrition."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from sim.core.words import counted, percent
from sim.draw.markup import caption
from sim.engine import ATTACKER_WINS
from sim.web.english import at_column, does, meaning_text, on_front, sentence, with_and
from sim.web.figures import decimal, number, quantity, toll
from sim.web.pictures import Json

Faces = Iterator[int]
"""The dice of a decision that have yet to be told."""


@dataclass
class Casualties:
    """One side's in one battle. `due` is the least that the result can cost; its owner may pay more."""

    side: str
    due: Fraction
    expected: Fraction
    paid: Fraction = Fraction(0)
    steps: dict[str, int] = field(default_factory=dict)  # by unit; 0 if it is eliminated

    @property
    def lost(self) -> Fraction:
        return max(self.due, self.paid)

    def __str__(self) -> str:
        amount = f"{'at least ' * (self.due > self.paid)}{decimal(self.lost)} strength"
        amount = amount if self.lost or self.steps else "nothing"
        parts = [
            f"{'a step' if steps == 1 else counted(steps, 'step')} of {unit}" if steps else unit
            for unit, steps in self.steps.items()
        ]
        names = f": {with_and(parts)}" if parts else ""
        return f"{does(self.side, 'loses')} {amount} (expected {decimal(self.expected)}){names}"


class Battle:
    """Its `card` is kept up to date, since losses are taken in later decisions."""

    def __init__(self, event: Json, attacker: str, defender: str, place: str, faces: Faces) -> None:
        self.casualties = [
            Casualties(side, number(due), number(expected))
            for side, due, expected in zip(
                (attacker, defender), event["losses"], event["expected"], strict=True
            )
        ]
        rounds = event["rounds"]
        self.units = {*event["attackers"], *event["defenders"]}
        self._meaning = sentence(meaning_text(event, attacker, defender))
        self._table = [f"On the {event['table']}"] if "table" in event else []
        results = [each["result"] for each in rounds]
        self.card: Json = {
            "text": f"{does(attacker, 'attacks')} {place}" + " in an overrun" * event.get("overrun", False),
            "odds": event["column"],
            "result": event["result"],
            "forces": _forces(event, attacker, defender),
            "rolls": [
                _round(each, defender if each["counterattack"] else attacker, faces) for each in rounds
            ],
            "tag": f"{event['column']} {', then '.join(results[:-1][:1] + results[-1:])}",
        }
        self._rewrite()

    def count(self, side: str, unit: str, steps: int, strength: Fraction) -> None:
        """With no `steps`, the whole unit is lost."""
        for each in self.casualties:
            if each.side == side:
                each.paid += strength
                each.steps[unit] = steps and steps + each.steps.get(unit, 0)
        self._rewrite()

    def settle(self, waiting: Collection[str]) -> None:
        """All is paid, except by the sides that are `waiting` for an assault to fail."""
        for each in self.casualties:
            if each.side not in waiting:
                each.due = Fraction(0)
        self._rewrite()

    def _rewrite(self) -> None:
        self.card["outcome"] = self._meaning
        self.card["lines"] = [*self._table, *map(str, self.casualties)]


def duel_card(event: Json, attacker: str, defender: str | None, place: str) -> Json:
    (taken, dealt), chance = event["damage"], percent(number(event["chance"]), 0)
    winner = attacker if event["result"] == ATTACKER_WINS else defender
    outcome = does(winner, "wins") if winner else "The garrison holds"
    return {
        "text": f"{does(attacker, 'attacks')} {place}",
        "odds": chance,
        "forces": _forces(event, attacker, defender),
        "rolls": [],
        "result": "Won" if event["result"] == ATTACKER_WINS else "Lost",
        "outcome": outcome,
        "tag": outcome,
        "lines": [
            f"{event['attackers'][0]} had a chance of {chance} ({event['chance']}); "
            f"it took {counted(taken, 'hit')} and dealt {dealt}"
        ],
    }


def attrition_card(event: Json, attacker: str, faces: Faces) -> Json:
    return {
        "text": on_front("Attrition", event["front"]),
        "odds": quantity(number(event["factors"]), "factor"),
        "forces": [_force(attacker, event["factors"], event["attackers"])],
        "rolls": [throw(event, toll(event["counters"], event["hexes"]), faces)],
    }


def dice_card(event: Json, faces: Faces) -> Json:
    about = f" for {with_and(event['units'])}" if event["units"] else ""
    return {"text": f"{event['table']}{about}", "rolls": [throw(event, event["meaning"], faces)]}


def throw(roll: Json, result: str, faces: Faces) -> Json:
    """A roll is a total. Its dice are the next that add up to it."""
    total, modifier, dice = roll["roll"], roll.get("modifier", 0), list[int]()
    while sum(dice) < total and (face := next(faces, 0)):
        dice.append(face)
    dice = dice if sum(dice) == total else [total]
    sums = f"{modifier:+} " * bool(modifier) + f"= {total + modifier} " * bool(modifier or len(dice) > 1)
    return {"roll": total, "dice": dice, "text": f"{sums}→ {result}"}


def _force(side: str | None, strength: object, units: list[str]) -> Json:
    return {
        "side": caption(side or "neutral"),
        "strength": round(float(number(strength)), 2),
        "units": ", ".join(units) or "the garrison",
    }


def _forces(event: Json, attacker: str, defender: str | None) -> list[Json]:
    attackers = [id + " (firing)" * (id in event.get("firing", ())) for id in event["attackers"]]
    return [
        _force(attacker, event["attack"], attackers),
        _force(defender, event["defense"], event["defenders"]),
    ]


def _round(roll: Json, striker: str, faces: Faces) -> Json:
    verb = "counterattacks" if roll["counterattack"] else "attacks"
    who = f"{does(striker, verb)} {at_column(roll['column'])}"
    if roll["roll"] is None:
        return {"who": who, "roll": None, "dice": [], "text": f"No roll → {roll['result']}"}
    return {"who": who, **throw(roll, roll["result"], faces)}
