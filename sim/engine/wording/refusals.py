"""The words for each refusal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sim.core.errors import IllegalAction
from sim.core.hints import unknown
from sim.core.reasons import Reason
from sim.engine.codes import Code, Refused
from sim.engine.combat.attackers import assault_target, attack_refusals
from sim.engine.movement.allowance import allowance_reasons
from sim.engine.movement.special import Trip
from sim.engine.orders import verb_name
from sim.engine.procedures.fronts import offensive_refusal
from sim.engine.procedures.replacements import replacement_rows
from sim.engine.state.lookup import absence, hex_name
from sim.engine.state.position import Position
from sim.engine.state.works import work_in_hand
from sim.engine.wording.arrival import arrival_reasons
from sim.engine.wording.battles import battle_reasons
from sim.engine.wording.moves import no_way, stopped_short, why_unreachable
from sim.engine.wording.special_moves import special_move_reasons
from sim.rules.phases import phase_allowing
from sim.rules.wording import row_text, tests_text

_MESSAGES: dict[Code, str] = {
    "game-over": "the game is over: {state.verdict}",
    "wrong-phase": "{action} belongs to the {home} phase, and this is the {state.phase.name} phase",
    "nothing-pending": "{action} answers a decision, and none is pending",
    "not-an-option": "{deciding} must {asks}",
    "off-the-map": "{id} {absence}",
    "not-own-unit": "{id} belongs to {owner}, and it is {side}'s turn",
    "at-war": "{region} is not neutral",
    "has-moved": "{id} has already moved in this phase",
    "has-attacked": "{id} has attacked, and may not move",
    "not-exploiting": "{id} is not exploiting",
    "already-there": "{id} is already in {label}; staying put is not a move",
    "not-in-this-phase": "not in the {state.phase.name} phase",
    "no-combat": "the ruleset {state.scenario.rules.name!r} has no combat",
    "no-attacker": "an attack needs an attacker",
    "named-twice": "name each attacker, and each hex, once",
    "mixed-sides": "the attackers must all be of one side",
    "one-at-a-time": "too many attackers",
    "aimed-elsewhere": "{id} cannot attack {hex}: it must attack {aim}",
    "not-adjacent": "{id} cannot attack {hex}: it is in {here}, which is not adjacent",
    "no-enemy": "{id} cannot attack {hex}: no enemy {is_there}",
    "attack-banned": "{id} cannot attack {hex}",
    "has-fought": "{id} has already fought in this phase",
    "hex-attacked": "{hex} has already been attacked in this phase",
    "offensive-limit": "no attack on {hex}",
    "odds-too-low": "no attack on {hex}",
    "too-few-points": "{id} has too few MP left to attack",
    "not-its-phase": "{id} takes no part in the {state.phase.name} phase",
    "was-displaced": "{id} has been displaced, and does not attack in this phase",
    "not-engaged": "{id} cannot attack {hex}",
    "cannot-fire": "{id} cannot attack {hex}",
    "one-hex": "this battle can take in only one hex",
    "whole-stack": "the defenders cannot be picked",
    "not-a-defender": "{id} is not among the defenders of {hex}, or is named twice",
    "split-stack": "no attack on {hex} with only part of a stack",
    "leaves-a-duty": "no such attack on {hex}",
    "duty-unmet": "the phase cannot end yet",
    "no-calling-off": "this battle cannot be called off",
    "committed-already": "{id} is in this battle already",
    "undeclared-duty": "no battle can be rolled yet",
    "not-declared": "this attack on {hex} was not declared",
    "battles-declared": "the phase cannot end yet",
    "no-declaring": "battles are not declared in this game",
    "wrong-table": "this attack on {hex} cannot use that table",
    "wrong-column": "this attack on {hex} is at {best}",
    "no-advance": "{id} may not advance into {hex}",
    "no-overrun": "no overrun of {hex}",
    "overrun-apart": "no overrun of {hex}",
    "overrun-too-dear": "no overrun of {hex}",
    "replaced-already": "{id} has already had a replacement in this turn",
    "nothing-to-replace": "{id} is neither eliminated nor reduced in {hex}",
    "no-replacement-there": "{id} cannot take a replacement in {hex}",
    "no-replacements-left": "{side} has too few replacements left",
    "no-exit": "{id} cannot leave the map from {hex}",
    "exit-too-far": "{id} cannot reach {hex} with the MP to go on and leave the map",
    "attrition-rolled": "attrition has already been rolled on {front} this turn",
    "attrition-limit": "no attrition on {front}",
    "no-contact": "no unit that has yet to fight is in contact on {front}",
    "occupation-banned": "{id} cannot take {hex} by attrition",
    "no-breakthrough": "{id} cannot exploit from {hex}",
    "not-in-reserve": "{id} cannot exploit from {hex}",
    "exploiting-already": "{id} cannot exploit from {hex}",
    "exploit-banned": "{id} cannot exploit from {hex}",
    "no-way-up": "{id} cannot exploit from {hex}",
    "not-an-entry": "{id} cannot enter at {hex}: it is not one of the unit's entry hexes",
    "builds-nothing": "{side} has nothing in {label} that builds",
    "cannot-build": "{hex} cannot build {type}",
    "already-building": "{hex} is already set to build {building}",
}
_ARRIVALS = {
    "place": "enter at",
    "rebuild": "come back at",
    "advance": "advance to",
    "retreat": "retreat to",
    "withdraw": "retreat to",
}


def explain(state: Position, refused: Refused) -> IllegalAction:
    """From what the deciding side knows, if `state` is that."""
    code, unit, cell, about = refused.code, refused.unit, refused.cell, refused.about
    if code in _MESSAGES:
        return IllegalAction(_MESSAGES[code].format_map(_Names(state, refused)), _reasons(state, refused))
    id = state.units[unit].id
    match code:
        case "out-of-reach":
            return why_unreachable(state, unit, cell)
        case "stopped-short":
            return stopped_short(state, unit, about["path"])
        case "no-way":
            return no_way(state, unit, cell)
        case "not-due":
            return IllegalAction(unknown("reinforcement", id, about["due"]))
    way, name = about["way"], hex_name(state, cell)
    if code in ("no-room", "no-base") and way in ("march", "ride"):
        message = f"{id} has no room in {name}"
    elif move := about.get("move"):
        reasons = special_move_reasons(Trip(state, unit, move), code, cell)
        return IllegalAction(f"{id} cannot go to {name} by {move.id.replace('-', ' ')}", reasons)
    else:
        message = f"{id} cannot {_ARRIVALS.get(way, 'stop in')} {name}"
    return IllegalAction(message, arrival_reasons(state, code, unit, state.at[unit], cell, way))


@contextmanager
def explained(state: Position) -> Iterator[None]:
    """Turn a refusal into the IllegalAction that users meet."""
    try:
        yield
    except Refused as refused:
        raise explain(state, refused) from None


class _Names:
    def __init__(self, state: Position, refused: Refused) -> None:
        unit, cell, about, sides = refused.unit, refused.cell, refused.about, state.scenario.sides
        self._about = {
            "state": state,
            "side": sides[state.phasing],
            "deciding": sides[state.deciding],
            **about,
        }
        self._names: dict[str, Callable[[], object]] = {
            "id": lambda: state.units[unit].id,
            "owner": lambda: sides[state.units[unit].side],
            "absence": lambda: absence(state, unit),
            "hex": lambda: hex_name(state, cell),
            "label": lambda: state.label(cell),
            "here": lambda: hex_name(state, state.at[unit]),
            "aim": lambda: hex_name(state, assault_target(state, unit)),
            "is_there": lambda: "is seen there" if state.scenario.fog else "holds it",
            "building": lambda: work_in_hand(state)[cell][0],
            "action": lambda: verb_name(about["verb"]),
            "home": lambda: phase_allowing(state.scenario.rules.phases, about["allowed"]),
        }

    def __getitem__(self, name: str) -> object:
        return self._about[name] if name in self._about else self._names[name]()


def _reasons(state: Position, refused: Refused) -> Sequence[Reason]:
    data, unit, cell, about = state.scenario.rules.data, refused.unit, refused.cell, refused.about
    given: Sequence[Reason] = about.get("reasons", ())
    match refused.code:
        case "has-moved" | "too-few-points":
            return allowance_reasons(state, unit)
        case "not-in-this-phase":
            return [about["move"].reason(f"used in the {about['move'].phase} phase")]
        case "not-its-phase":
            return [state.phase.row.reason(f"it is for units where {tests_text(state.phase.row.units)}")]
        case "no-replacement-there":
            return [row.reason(row.note or row_text(row)) for row in replacement_rows(state, unit)]
        case "no-exit":
            return [row.reason(f"from the map's edge, {row_text(row)}") for row in data.exit]
        case "one-at-a-time" if data.duel:
            return [data.duel.reason("one unit attacks at a time")]
        case "attack-banned":
            return attack_refusals(state, state.profile[unit], state.at[unit], cell, unit=unit)
        case "offensive-limit" if limit := offensive_refusal(state, about["battle"].attackers, cell):
            return [limit]
        case "cannot-build" if data.production:
            return [
                row.reason(row.note or "not here")
                for row in data.production.builds
                if about["type"] in row.turns
            ]
    if reasons := battle_reasons(state, refused):
        return reasons
    if rules := data.exploitation:
        needs = f"every defender lost, an advance, and an attacker such that {tests_text(rules.led_by)}"
        who = f"supplied {' or '.join(rules.units)}"
        effects = {
            "no-breakthrough": f"there was no breakthrough there in the combat phase; one needs {needs}",
            "not-in-reserve": f"only {who} that was in or next to the attackers' hexes and did not fight",
            "exploiting-already": "it is exploiting already",
            "no-way-up": "no open way leads there from where it stands",
        }
        if refused.code in effects:
            return [rules.reason(effects[refused.code])]
    return given
