"""A row's tests and fees, in words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sim.core.words import counted, listed
from sim.rules.effects import Effect
from sim.rules.matching import Bounds, Match, Near, Others, Tally, Traces
from sim.rules.procedures import SpecialMove
from sim.rules.rows import Row
from sim.rules.sentences import (
    ALWAYS,
    HEX,
    IT,
    NEVER,
    STEP,
    UNIT,
    Clause,
    Statement,
    described,
    joined,
    said,
    said_of,
)

_CLAUSES = {  # each key's subject, what is said of it, and the denial
    "unit": (UNIT, "is {}", "is not {}"),
    "side": ("its side", "has {}", "lacks {}"),
    "enemy": ("", "an opposing unit is {}", "no opposing unit is {}"),
    "hex": (HEX, "is {}", "is not {}"),
    "region": (HEX, "is in {}", "is outside {}"),
    "from": ("the hex left", "is {}", "is not {}"),
    "from_region": ("the hex left", "is in {}", "is outside {}"),
    "across": (STEP, "crosses {}", "does not cross {}"),
    "into": (STEP, "crosses the hex's own {}", "does not cross the hex's own {}"),
    "out_of": (STEP, "leaves across its own hex's {}", "does not leave across its own hex's {}"),
    "uphill": (STEP, "goes to a higher {}", "does not go to a higher {}"),
    "downhill": (STEP, "goes to a lower {}", "does not go to a lower {}"),
    "controlled": (HEX, "is controlled by its side", "is not controlled by its side"),
    "diagonal": (STEP, "goes diagonally", "does not go diagonally"),
    "within": (UNIT, "attacks from within the hex", "attacks from outside the hex"),
    "phase": ("", "it is the {} phase", "it is not the {} phase"),
    "in_zone": (HEX, "is in an enemy zone", "is in no enemy zone"),
    "from_zone": ("the hex left", "is in an enemy zone", "is in no enemy zone"),
    "engaged": (UNIT, "is engaged", "is not engaged"),
    "this_turn": (UNIT, "has {} this turn", "has not {} this turn"),
    "concentric": ("the attack", "is concentric", "is not concentric"),
    "in_supply": (HEX, "is in supply", "is out of supply"),
    "source": (HEX, "is one of its side's {} supply sources", "is none of its side's {} supply sources"),
}
_ATTACKERS = {
    "any_attacker": ("some attacker", "no attacker"),
    "all_attackers": ("every attacker", "not every attacker"),
}
_OBSTACLES = {
    "enemy-units": "enemy units",
    "enemy-control": "enemy-controlled hexes",
    "uncontrolled": "hexes not under its side's control",
    "zones": "zones of control",
    "contact": "hexes beside the enemy",
    "straits": "shut straits",
}
_MEASURES = {"strength": "strength", "steps": "number of steps", "steps-lost": "number of lost steps"}


def fee_text(move: SpecialMove) -> str:
    """Empty for a move that is free."""
    fees = ((move.fee, "MP"), (move.fee_share, "of the printed MP"))
    return "all MP" if move.whole else " and ".join(f"{amount} {words}" for amount, words in fees if amount)


def tests_text(tests: Sequence[Match]) -> str:
    """Tests of which any one must hold."""
    return said(_any(tests)) if tests else ""


def row_text(row: Row) -> str:
    terms = [f"only if {tests_text(row.when)}"] * bool(row.when)
    return ", and ".join(terms + [f"not if {match_text(test)}" for test in row.unless]) or "always"


def match_text(test: Match) -> str:
    return said(_statement(test))


def _any(tests: Sequence[Match], denied: bool = False) -> Statement:
    return joined("and" if denied else "or", (_statement(test, denied) for test in tests))


def _filter(tests: Sequence[Match] | None) -> Statement:
    """No tests at all let everything through."""
    return _any(tests) if tests else ALWAYS


def _statement(test: Match, denied: bool = False) -> Statement:
    """A denial is carried down to the single clauses, as "not (this and that)" is no English."""
    return joined("or" if denied else "and", (_key(key, value, denied) for key, value in test.given()))


def _key(key: str, value: Any, denied: bool) -> Statement:
    if key in _CLAUSES:
        return _simple(key, value, denied)
    if key in _ATTACKERS:
        return Clause("", said_of(_ATTACKERS[key][denied], _filter(value)))
    every = "or" if denied else "and"
    match key:
        case "all":
            return joined(every, (_statement(test, denied) for test in value))
        case "not":
            return _any(value, not denied)
        case "number" | "condition":
            return joined(every, (_comparison(name, wanted, denied) for name, wanted in value.items()))
        case "turn" | "range":
            return _comparison(f"the {key}", value if isinstance(value, Bounds) else listed(value), denied)
        case "attacking_units" | "attacking_hexes":
            return _comparison(f"the number of {key.replace('_', ' ')}", value, denied)
        case "attacker_share":
            whole = described(UNIT, _filter(value.among), True, "attacking")
            part = described(UNIT, _filter(value.that), True)
            share = f"{'less than' if denied else 'at least'} {value.at_least}"
            return Clause("", f"{share} of the strength of the {whole} comes from {part}")
        case "stacked_with":
            friend = described(UNIT, _filter(value), False, "friendly")
            return Clause(IT, f"is stacked with {'no' if denied else 'a'} {friend}")
        case "near":
            return _near(value, denied)
        case "traces":
            return _traces(value, denied)
    return _tally(value, denied)


def _simple(key: str, value: Any, denied: bool) -> Clause:
    subject, *forms = _CLAUSES[key]
    if isinstance(value, bool):
        return Clause(subject, forms[value == denied])
    names = listed(value) if isinstance(value, list) and value else value or "nothing"
    return Clause(
        subject,
        forms[denied].format(names),
        adjective=names if key in ("unit", "hex") and not denied else "",
        noun=f"{names} supply source| for its side" if key == "source" and not denied else "",
    )


def _others(others: Others, many: bool) -> str:
    whose = "enemy" if others.enemy else "friendly"
    return described(UNIT, _filter(others.of), many, whose, "of its formation" * others.same_formation)


def _near(near: Near, denied: bool) -> Clause:
    where = f"within {counted(near.hexes, 'hex')}" + " and in sight" * near.in_sight + " of"
    some = _so_many(near, denied, partial(_others, near))
    return Clause(IT, f"is {where} {some}" if near.hexes else f"shares its hex with {some}")


def _traces(line: Traces, denied: bool) -> Clause:
    end = _others(line.to_unit, False) if line.to_unit else described(HEX, _filter(line.to), False)
    length = "" if line.hexes is None else f" of up to {counted(line.hexes, 'hex')}"
    clear = f", clear of {listed(map(_OBSTACLES.get, line.avoid), 'and')}," if line.avoid else ""
    steps = f", if on each step {tests_text(line.steps)}" * bool(line.steps)
    return Clause(IT, f"can{'not' * denied} trace a line{length}{clear} to {_one(end)}{steps}")


def _tally(tally: Tally, denied: bool) -> Clause:
    def things(many: bool) -> str:
        place = f"in {listed(tally.at)}" if tally.at else ""
        if tally.units is None:
            return described(HEX, _filter(tally.hexes), many, beside=place)
        kind = f"{tally.that_are} " * (tally.that_are != "on-map") + ("enemy" if tally.enemy else "friendly")
        return described(UNIT, _filter(tally.units), many, kind, place)

    if tally.counts in _MEASURES:
        limits = _limits(tally.at_least or None, tally.at_most, denied)
        return Clause("", f"the {_MEASURES[tally.counts]} of the {things(True)} is {limits}")
    some = _so_many(tally, denied, things)
    return Clause("", f"there {'is' if some.endswith(things(False)) else 'are'} {some}")


def _so_many(bounds: Near | Tally, denied: bool, things: Callable[[bool], str]) -> str:
    """`things` gives their name, for one or for many."""
    least, most = bounds.at_least or None, bounds.at_most
    if (least, most) in ((1, None), (None, 0)):
        return _one(things(False)) if bool(least) != denied else f"no {things(False)}"
    limits = _limits(least, most, denied).replace("less than", "fewer than")
    return f"{limits} {things(not limits.endswith(' 1'))}"


def _one(thing: str) -> str:
    return f"{'an' if thing[0] in 'aeiou' and not thing.startswith('unit') else 'a'} {thing}"


def _limits(least: object, most: object, denied: bool) -> str:
    if least is None and most is None:
        return "no number of" if denied else "any number of"
    if least is None:
        return f"{'more than' if denied else 'at most'} {most}"
    if most is None:
        return f"{'less than' if denied else 'at least'} {least}"
    if denied:
        return f"other than {least}" if least == most else f"less than {least} or more than {most}"
    return f"exactly {least}" if least == most else f"from {least} to {most}"


def _comparison(name: str, wanted: object, denied: bool = False) -> Statement:
    if isinstance(wanted, bool):
        return Clause(name, "is on" if wanted != denied else "is off")
    if not isinstance(wanted, Bounds):
        return Clause(name, f"is {'not ' * denied}{wanted}")
    if wanted.at_least is None and wanted.at_most is None:
        return NEVER if denied else ALWAYS
    less = f" less {wanted.less}" if wanted.less else ""
    return Clause(name + less, f"is {_limits(wanted.at_least, wanted.at_most, denied)}")


def effect_text(effect: Effect) -> str:
    each = " each" * effect.each
    parts = {
        "eliminated": "eliminated",
        "steps": f"{counted(effect.steps, 'step')} lost{each}",
        "match": f"{effect.match} lost to match the enemy's loss",
        "restore": f"{counted(effect.restore, 'step')} regained",
        "status": f"become {', '.join(effect.status)}",
        "clear": f"no longer {', '.join(effect.clear)}",
        "retreat": f"retreat {counted(effect.retreat, 'hex')}",
        "leave": "leave the map",
        "enter": "reinforcements become due",
        "set": " and ".join(said(_comparison(name, value)) for name, value in effect.set.items()),
        "score": f"{effect.score:+} point{'s' * (abs(effect.score) != 1)}{each}",
        "roll": f"roll on {effect.roll}{each}",
    }
    text = ", then ".join(text for key, text in parts.items() if getattr(effect, key))
    if effect.stand_fast is not None:
        text += f" (or lose a step instead, if {tests_text(effect.stand_fast) or 'wished'})"
    text += f", for {described(UNIT, _filter(effect.units), True)}" * bool(effect.units)
    text += f", if {tests_text(effect.when)}" * bool(effect.when)
    return f"{effect.who}: {text}" if effect.who else text
