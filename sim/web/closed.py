"""What cannot be done now, with the engine's reasons."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sim.check.arrivals import is_shut_out, is_too_late
from sim.core.errors import IllegalAction
from sim.core.reasons import Reason
from sim.draw.markup import caption
from sim.engine import (
    Position,
    Refused,
    Verb,
    area_of,
    capacity_left,
    due,
    explain,
    hex_name,
    hexes_where,
    order,
    replacement_points,
    usable_moves,
    why_not,
    why_not_stop,
)
from sim.game.actions import END_PHASE, Action, Exit, Replace
from sim.game.questions import Questions, position_of
from sim.game.spelling import parse_action, refusal_of
from sim.web.english import means, on_front, readable, with_and
from sim.web.figures import decimal, quantity
from sim.web.pictures import Json

EXIT_WAY: Json = {"by": None, "exits": True, "name": "Leave the map", "rule": "", "left": ""}
_MOST_HEXES = 3
_COUNTED = {"units": "unit", "strength": "factor"}


def refusal_record(refusal: IllegalAction) -> Json:
    return {"refused": readable(refusal.message), "reasons": cited_once(refusal.reasons)}


def refusal_met(seen: Questions, action: Action) -> IllegalAction | None:
    state = position_of(seen)
    refused = why_not(state, *parse_action(state, action))
    return refusal_of(state, action, refused) if refused else None


def cited_once(reasons: Iterable[Reason]) -> list[str]:
    return list(dict.fromkeys(readable(str(reason)) for reason in reasons))


def some_hexes(state: Position, cells: Sequence[int]) -> str:
    names, board = [hex_name(state, cell) for cell in cells[:_MOST_HEXES]], state.scenario.board
    if len(cells) <= _MOST_HEXES:
        return " or ".join(names)
    whole = (name for name in board.regions if set(area_of(board, [name]).nonzero()[0].tolist()) == {*cells})
    region = next(whole, None)
    return f"any of {len(cells)} hexes" + (f" ({caption(region)})" if region else f", such as {names[0]}")


def way_record(state: Position, by: str | None) -> Json:
    """A way of moving, with what is left of the phasing side's capacity for it."""
    rule, left = state.scenario.rules.special_moves[by] if by else None, ""
    if rule and rule.capacity:
        whole = int(state.scenario.profiles.side_values[state.phasing][rule.capacity])
        spare = capacity_left(state, state.phasing, rule.capacity)
        left = f"{decimal(spare)} of {quantity(whole, _COUNTED[rule.counts])} left"
    return {
        "by": by,
        "name": caption(by or "march"),
        "means": means(by or ""),
        "rule": rule.row if rule else "",
        "left": left,
    }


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
        refusal = IllegalAction(f"{id} has nowhere to go by {means(move.id)}")
        if refused and refused.code != "there-already":
            given = explain(state, refused)
            refusal = (
                IllegalAction(f"{caption(move.id)} is closed to {id}", given.reasons)
                if "move" in refused.about
                else given
            )
        spent = bool(refused and refused.code == "capacity")
        found.append(way_record(state, move.id) | refusal_record(refusal) | {"spent": spent})
    return found + list(_closed_exit(seen, id))


def _closed_exit(seen: Questions, id: str) -> Iterator[Json]:
    """The refusal at the nearest hex from which such a unit, as printed, could leave."""
    state = position_of(seen)
    unit, rules, grid = state.index[id], state.scenario.rules, state.terrain.grid
    if not state.phase.marches or any(isinstance(action, Exit) for action in seen.legal_actions(id)):
        return
    printed = state.scenario.profiles.of(state.units[unit]).words
    edge = [
        cell
        for row in rules.data.exit
        for cell in hexes_where(state, state.phasing, row, printed, unit).nonzero()[0].tolist()
        if state.terrain.present[cell] and len(state.terrain.neighbours(cell)) < grid.directions
    ]
    nearest = min(edge, key=lambda cell: grid.distance(state.at[unit], cell), default=None)
    if nearest is not None and (refusal := refusal_met(seen, Exit(id, state.label(nearest)))):
        yield EXIT_WAY | refusal_record(refusal) | {"spent": False, "hexes": list(map(state.label, edge))}


def closed_orders(seen: Questions) -> list[Json]:
    """The panel's buttons that are disabled."""
    state = position_of(seen)
    if state.task:
        return []
    ending = refusal_met(seen, END_PHASE)
    unending = [{"words": ""} | refusal_record(ending)] if ending else []
    return [*unending, *_closed_attrition(state), *_blocked_arrivals(state), *_closed_replacements(seen)]


def _closed_replacements(seen: Questions) -> Iterator[Json]:
    """While there are points to spend, the reduced units that cannot be restored, grouped by the reason."""
    state = position_of(seen)
    barred: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for unit in state.forces[state.phasing] if state.phase.replaces and replacement_points(state) > 0 else ():
        id = state.units[unit].id
        if state.damage[unit] and (refusal := refusal_met(seen, Replace(id, state.label(state.at[unit])))):
            barred[tuple(cited_once(refusal.reasons) or [refusal.message.replace(id, "It", 1)])].append(id)
    for reasons, ids in barred.items():
        yield {"words": f"Restore a step to {with_and(ids)}", "refused": "Not now", "reasons": list(reasons)}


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
            if is_shut_out(state, unit):
                fate = "It will never arrive, as it may not"
            else:
                fate = (
                    "It misses the game, as it could not"
                    if is_too_late(state, unit)
                    else "It waits, as it cannot"
                )
            yield {
                "words": f"Bring on {state.units[unit].id}",
                "refused": f"{fate} enter at {some_hexes(state, list(codes))}",
                "reasons": cited_once(each for refusal in refusals for each in refusal.reasons)[:_MOST_HEXES],
            }
