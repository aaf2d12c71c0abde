"""The position as the playing page is told it. Under fog it is read from the viewer's view alone."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b

from sim.core.numbers import plain
from sim.draw import Counter, Scene, legend_svg, map_svg
from sim.draw.backdrop import with_picture_beside
from sim.draw.markup import caption
from sim.draw.scenes import counter_of, scene_of
from sim.engine import Due, counter_record, due, holdings_of
from sim.game.actions import Replace
from sim.game.game import opening_of
from sim.game.questions import Questions, position_of
from sim.web import agenda
from sim.web.closed import closed_orders
from sim.web.debts import debt
from sim.web.english import verdict_text
from sim.web.figures import decimal
from sim.web.narration import Narrator
from sim.web.options import build_time, other_than_moves
from sim.web.pending import circumstances, question
from sim.web.pictures import Json, by_hex, face, grid_record, hex_notes, place_names, side_records
from sim.web.rehearsal import rehearse
from sim.web.seating import PERSON
from sim.web.table import Table

_TURNS_RETOLD = 2


def setting(table: Table) -> Json:
    """What never changes, and every side knows."""
    game = table.game
    scenario = position_of(game).scenario
    players = {side: "" if name == PERSON else name for side, name in table.players.items()}
    return {
        "name": game.name,
        "turns": game.turns,
        "phases": [phase.name for phase in scenario.rules.data.phases if set(phase.does) - {"supply"}],
        "hasScores": scenario.victory.by_points or bool(scenario.victory.sudden),
        "hasSupply": scenario.rules.data.supply is not None,
        "hasZones": scenario.rules.data.zones is not None,
        "sides": side_records(game.sides, players, scenario.colours),
        "grid": grid_record(game.board),
    }


def sheet(table: Table) -> Json:
    seen = table.seen()
    scene = scene_of(seen)
    scene = replace(scene, board=with_picture_beside(scene.board, table.save.path))
    points = {label: plain(worth) for label, worth in seen.objectives.items()}
    return {
        "key": _sheet_key(seen, scene),
        "svg": map_svg(scene),
        "notes": hex_notes(scene, points),
        "legend": legend_svg(scene, 640),
    }


def snapshot(table: Table) -> Json:
    game = table.game
    common = {
        "revision": table.revision,
        "turn": game.turn,
        "deciding": game.sides.index(game.side),
        "agentIsDue": table.agent_is_due,
        "agentTrouble": table.agent_trouble,
        "handingOver": table.handing_over,
    }
    if table.handing_over:
        return common
    seen, viewer = table.seen(), table.viewer
    state, scene = position_of(seen), scene_of(seen)
    acting = not (seen.over or table.agent_is_due)
    options = other_than_moves(seen) if acting else []
    return common | {
        "viewer": seen.sides.index(viewer),
        "phasing": seen.sides.index(seen.phasing_side),
        "phase": seen.phase,
        "marching": state.phase.marches and not state.phase.exploits,
        "conditions": agenda.conditions(seen),
        "verdict": verdict_text(seen.verdict, seen.sides),
        "winner": state.winner,
        "fogged": table.fogged,
        "mayUndo": table.may_undo,
        "savedIn": str(table.save.path),
        "saveTrouble": table.save_trouble,
        "scores": [None if table.fogged and s != viewer else decimal(n) for s, n in seen.score.items()],
        "sheet": _sheet_key(seen, scene),
        "control": by_hex(seen.board, seen.control),
        "supplied": by_hex(seen.board, seen.supply_map(viewer)),
        "zones": by_hex(seen.board, seen.zones(viewer)),
        "units": [_unit(seen, counter, acting) for counter in scene.counters],
        "arrivals": [_unit(seen, counter, acting) for counter in _arrivals(seen, options) if acting],
        "building": list(_building(seen, viewer)),
        "objectives": list(seen.objectives),
        "places": place_names(seen.board),
        "duelling": state.scenario.rules.data.duel is not None,
        "must": question(seen) if acting else "",
        "circumstances": circumstances(state) if acting else "",
        "hint": agenda.hint(state) if acting else "",
        "owed": agenda.hexes_owed(state) if acting else [],
        "declared": agenda.declared(seen),
        "debt": debt(table.game) if acting else None,
        "options": options,
        "closed": closed_orders(seen) if acting else [],
        "entries": _journal(table, seen, viewer),
    }


def _sheet_key(seen: Questions, scene: Scene) -> str:
    layers = [*seen.board.terrain.values(), seen.board.present if scene.explored is None else scene.explored]
    return blake2b(b"".join(layer.tobytes() for layer in layers), digest_size=8).hexdigest()


def _unit(seen: Questions, counter: Counter, acting: bool) -> Json:
    task = position_of(seen).task  # which may be to steer an enemy's retreat
    is_concerned = counter.side == seen.side or bool(task and task.kind != Due.OPEN_BATTLE)
    return {
        "id": counter.id,
        "at": counter.at,
        "side": seen.sides.index(counter.side),
        "face": face(counter, seen.sides, position_of(seen).scenario.colours),
        "title": " · ".join(filter(None, (counter.id, counter.name))),
        "ready": acting and is_concerned and len(seen.legal_actions(counter.id)) > 0,
    }


def _arrivals(seen: Questions, options: list[Json]) -> list[Counter]:
    """The reinforcements that are due, and the units that may be rebuilt, as they would come back."""
    state = position_of(seen)
    records = [counter_record(state, unit) for unit in due(state) if state.phase.places and not state.task]
    actions = [option["action"] for option in options]
    for id, hex in {each["unit"]: each["hex"] for each in actions if each["action"] == "replace"}.items():
        if id not in seen.units:
            records.append(counter_record(position_of(rehearse(seen, Replace(id, hex))[0]), state.index[id]))
    return [counter_of(record, at="") for record in records]


def _building(seen: Questions, viewer: str) -> Iterator[Json]:
    state = position_of(seen)
    for label, (type, done) in seen.building.items():
        cell = seen.board.cell(label)
        if state.control[cell] == seen.sides.index(viewer):
            yield {"hex": label, "words": f"{caption(type)}, {build_time(state, cell, type, done)}"}


def _journal(table: Table, seen: Questions, viewer: str) -> list[Json]:
    """The last turns' entries, from the events that the viewer has learnt of."""
    opening = opening_of(table.game)
    assert opening
    sides, turn = seen.sides, 1
    units = [
        counter_record(opening, unit) | {"at": opening.label(opening.at[unit])}
        for side, force in zip(sides, opening.forces, strict=True)
        if side == viewer or not table.fogged
        for unit in force
    ]
    landmarks = dict.fromkeys(seen.objectives, "") | place_names(seen.board)
    held = {
        opening.label(cell): side
        for number, side in enumerate(() if table.fogged else sides)
        for cell in holdings_of(opening, number)
    }
    narrator = Narrator(sides, units, landmarks, opening.scenario.rules.data.duel is not None, held)
    first_turn = max(1, seen.turn - _TURNS_RETOLD + 1)
    entries = []
    if first_turn == 1:
        mover = sides[opening.phasing]
        is_untold = opening.task or (table.fogged and mover != viewer)
        notes = [change.note for change in opening.scenario.changes_on(1) if change.note]
        entries = narrator.opening(mover, None if is_untold else opening.phase.name, notes)
    for decision in table.game.history:
        narrator.begin(decision.action.kind, decision.rolls)
        for event in decision.events:
            if table.fogged and viewer not in event.get("seen_by", sides):
                continue
            turn = event["turn"] if event["event"] == "turn" else turn
            if turn < first_turn:
                narrator.follow(event)
            elif entry := narrator.retell(event, decision.side):
                entries.append(entry)
    if not position_of(seen).task:
        narrator.settle()
    return entries
