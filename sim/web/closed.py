"""What cannot be done now, with the engine's reasons."""

from collections.abc import Iterable, Iterator, Sequence

from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.draw.markup import caption
from sim.engine import (
    Position,
    Refused,
    Verb,
    capacity_left,
    due,
    explain,
    hex_name,
    order,
    usable_moves,
    why_not,
    why_not_stop,
)
from sim.game.questions import Questions, position_of
from sim.web.english import on_front
from sim.web.figures import decimal
from sim.web.pictures import Json

_MOST_HEXES = 3
_COUNTED = {"units": "units", "strength": "factors"}


def refusal_record(refusal: IllegalAction) -> Json:
    return {"refused": refusal.message, "reasons": cited_once(refusal.reasons)}


def cited_once(reasons: Iterable[Reason]) -> list[str]:
    return list(dict.fromkeys(map(str, reasons)))


def some_hexes(state: Position, cells: Sequence[int]) -> str:
    names = [hex_name(state, cell) for cell in cells[:_MOST_HEXES]]
    return (
        " or ".join(names) if len(cells) <= _MOST_HEXES else f"any of {len(cells)} hexes, such as {names[0]}"
    )


def way_record(state: Position, by: str | None) -> Json:
    """A way of moving, with what is left of the phasing side's capacity for it."""
    rule, left = state.scenario.rules.special_moves[by] if by else None, ""
    if rule and rule.capacity:
        whole = state.scenario.profiles.side_values[state.phasing][rule.capacity]
        spare = capacity_left(state, state.phasing, rule.capacity)
        left = f"{decimal(spare)} of {whole} {_COUNTED[rule.counts]} left"
    return {"by": by, "name": caption(by or "march"), "rule": rule.row if rule else "", "left": left}


def closed_ways(seen: Questions, id: str) -> list[Json]:
    """This phase's special moves that a unit of its type can make, but that it cannot make now."""
    state = position_of(seen)
    unit, rules = state.index[id], state.scenario.rules
    if state.task:
        return []
    here, words = state.at[unit], state.profile[unit].words
    printed = rules.type_words(state.units[unit].type) | state.scenario.profiles.side_words[state.phasing]
    open_ways = {getattr(action, "by", None) for action in seen.legal_actions(id)}
    found = []
    for move in usable_moves(state, state.phasing, state.phase.name):
        if move.id in open_ways or not any(
            state.terrain.where(move, each).any() for each in (words, printed)
        ):
            continue
        staying = order(Verb.SPECIAL_MOVE, unit, here, list(rules.special_moves).index(move.id))
        refused = why_not(state, staying)
        refusal = IllegalAction(f"{id} has nowhere to go by {move.id.replace('-', ' ')}")
        if refused and refused.code != "there-already":
            given = explain(state, refused)
            refusal = (
                IllegalAction(f"{caption(move.id)} is closed to {id}", given.reasons)
                if "move" in refused.about
                else given
            )
        spent = bool(refused and refused.code == "capacity")
        found.append(way_record(state, move.id) | refusal_record(refusal) | {"spent": spent})
    return found


def closed_orders(seen: Questions) -> list[Json]:
    """The panel's buttons that are disabled."""
    state = position_of(seen)
    return [] if state.task else [*_closed_attrition(state), *_blocked_arrivals(state)]


def _closed_attrition(state: Position) -> Iterator[Json]:
    fronts = state.scenario.fronts if state.phase.wears_down and state.scenario.rules.data.attrition else ()
    for number, front in enumerate(fronts):
        if refused := why_not(state, order(Verb.ATTRITION, option=number)):
            yield {"words": on_front("Roll for attrition", front)} | refusal_record(explain(state, refused))


def _blocked_arrivals(state: Position) -> Iterator[Json]:
    """All through the turn, since a phase in which nothing can enter is passed over."""
    for unit in due(state):
        codes = {
            cell: why_not_stop(state, unit, cell, "place") for cell in state.scenario.deployments[unit].cells
        }
        if all(codes.values()):
            refusals = [
                explain(state, Refused(code, unit, cell, way="place")) for cell, code in codes.items() if code
            ]
            yield {
                "words": f"Bring on {state.units[unit].id}",
                "refused": f"it waits, as it cannot enter at {some_hexes(state, list(codes))}",
                "reasons": cited_once(each for refusal in refusals for each in refusal.reasons)[:_MOST_HEXES],
            }
