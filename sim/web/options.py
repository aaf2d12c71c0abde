"""The legal actions, in words, for the page to offer."""

from fractions import Fraction
from itertools import islice, takewhile
from math import ceil

from sim.core.words import counted
from sim.draw.markup import caption
from sim.draw.scenes import counter_of
from sim.engine import Due, Position, Task, buildable, new_unit, output
from sim.game import actions
from sim.game.actions import Action
from sim.game.questions import Questions, position_of
from sim.web.english import means, on_front
from sim.web.forecasts import forecast
from sim.web.pending import consequence
from sim.web.pictures import Json, face

_MOST_LISTED = 150
_WORDS: dict[type[Action], str] = {
    actions.EndPhase: "End the phase",
    actions.Move: "Move {unit} to {hex}",
    actions.SpecialMove: "Send {unit} to {hex} by {by}",
    actions.Attack: "Attack {hex} with {units}",
    actions.Declare: "Declare the battle, to be rolled later",
    actions.Commit: "Commit {unit} against {hex}",
    actions.Resolve: "Roll for the battle",
    actions.Decline: "Decline",
    actions.Lose: "Take the loss from {unit}",
    actions.Retreat: "Retreat {unit} to {hex}",
    actions.Advance: "Advance {unit} into {hex}",
    actions.Place: "Bring on {unit} at {hex}",
    actions.Replace: "Rebuild {unit} in {hex}",
    actions.Exit: "March {unit} off the map at {hex}",
    actions.Exploit: "Exploit with {unit} from {hex}",
    actions.Attrition: "Roll for attrition",
    actions.DeclareWar: "Declare war on {region}",
    actions.Build: "Build {type} in {hex}",
}
_ANSWERS: dict[tuple[type[Action], int], str] = {
    (actions.Lose, Due.STANDS): "Stand fast with {unit}",
    (actions.Retreat, Due.DISPLACEMENT): "Displace {unit} to {hex}",
}
_DECLINING: dict[int, str] = {
    Due.OPEN_BATTLE: "Call off the attack; its units cannot attack again in this phase",
    Due.ADVANCES: "Do not advance",
    Due.PURSUIT: "Go no further",
    Due.STANDS: "Retreat",
    Due.OCCUPATIONS: "Take no more hexes",
}
_LANDING = "Land {units} at {hex}, unopposed"


def _is_landing(seen: Questions, action: Action) -> bool:
    """Where battles are built a unit at a time, the only `Attack` listed is one that meets nobody."""
    return isinstance(action, actions.Attack) and position_of(seen).scenario.rules.data.duel is None


def in_words(seen: Questions, action: Action) -> str:
    if isinstance(action, actions.Attrition):
        return on_front(_WORDS[actions.Attrition], action.front)
    parts = {
        key: ", ".join(value) if isinstance(value, tuple) else value for key, value in vars(action).items()
    }
    parts |= {key: caption(parts[key]) for key in parts.keys() & {"region"}}
    parts |= {key: parts[key].replace("-", " ") for key in parts.keys() & {"type"}}
    parts |= {key: means(parts[key]) for key in parts.keys() & {"by"}}
    task = position_of(seen).task
    if task and isinstance(action, actions.Decline):
        return _DECLINING.get(task.kind, "Decline")
    if task and (type(action), task.kind) in _ANSWERS:
        return _ANSWERS[type(action), task.kind].format_map(parts)
    if task and task.kind == Due.ROLL:
        rules = position_of(seen).scenario.rules
        return f"Roll for {rules.data.dice[rules.acts[task.note].effect.roll or ''].row}"
    if isinstance(action, actions.Resolve):
        tables = position_of(seen).scenario.rules.data.tables
        table = f" on the {tables[action.table].row}" if action.table else ""
        return _WORDS[actions.Resolve] + f" at {action.column}" * bool(action.column) + table
    if isinstance(action, actions.Replace) and action.unit in seen.units:
        return f"Restore a step to {action.unit}"
    if isinstance(action, actions.Commit) and task and (words := _commitment(seen, action, task)):
        return words
    return (_LANDING if _is_landing(seen, action) else _WORDS[type(action)]).format_map(parts)


def _commitment(seen: Questions, commit: actions.Commit, battle: Task) -> str:
    if seen.units[commit.unit].side != seen.phasing_side:
        return f"Pick {commit.unit} to defend"
    return f"Attack {commit.hex} too" * (seen.board.cell(commit.hex) not in battle.values)


def _option(seen: Questions, action: Action) -> Json:
    fights = isinstance(action, actions.Attack | actions.Commit) and not _is_landing(seen, action)
    return {"action": action.to_json(), "words": in_words(seen, action), "fights": fights}


def other_than_moves(seen: Questions) -> list[Json]:
    """Moves and exits are many, so the page asks for a unit's when it is chosen. Moves are listed first."""
    backwards = takewhile(
        lambda action: not isinstance(action, actions.Move | actions.SpecialMove),
        reversed(seen.legal_actions()),
    )
    others = [action for action in reversed(list(backwards)) if not isinstance(action, actions.Exit)]
    return [_option(seen, action) | _details(seen, action) for action in others]


def _details(seen: Questions, action: Action) -> Json:
    if note := consequence(seen, action):
        return {"note": note}
    if not isinstance(action, actions.Build):
        return {"odds": forecast(seen, action)}
    state = position_of(seen)
    cell = seen.board.cell(action.hex)
    unit = new_unit(state, state.phasing, action.type, batch=state.turn)
    factors: Json = {"strength": unit.strength, "defense": unit.defense, "move": unit.move}
    record = {"id": action.type, "name": "", "side": seen.side, "symbol": unit.kind.symbol or action.type}
    counter = counter_of(record | factors | {"damage": 0, "status": []}, action.hex)
    return {
        "face": face(counter, seen.sides, state.scenario.colours),
        "work": buildable(state, cell)[action.type],
        "time": build_time(state, cell, action.type),
        "late": not is_built_in_time(state, cell, action.type),
    }


def is_built_in_time(state: Position, cell: int, type: str) -> bool:
    return buildable(state, cell)[type] <= output(state, cell) * (state.scenario.turns - state.turn)


def build_time(state: Position, cell: int, type: str, done: Fraction | int = 0) -> str:
    """How long a holding will take, at its own output."""
    needed, each_turn = buildable(state, cell).get(type), output(state, cell)
    if needed is None or each_turn <= 0:
        return "never"
    return "waiting for room" if done >= needed else counted(ceil(Fraction(needed - done, each_turn)), "turn")


def matching(seen: Questions, search: str) -> Json:
    """The first legal actions that hold every word of a search, other kinds before moves."""
    legal, wanted = seen.legal_actions(), search.casefold().split()
    worded = ((action, in_words(seen, action).casefold()) for action in reversed(legal))
    found = (action for action, words in worded if all(word in words for word in wanted))
    first = list(islice(found, _MOST_LISTED + 1))
    return {
        "total": len(legal),
        "options": [_option(seen, action) for action in first[:_MOST_LISTED]],
        "more": len(first) > _MOST_LISTED,
    }
