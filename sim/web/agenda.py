"""What the phase is for, and what is still owed or left in it."""

from itertools import chain

from sim.core.words import counted
from sim.draw.markup import caption
from sim.engine import Position, Verb, due, duties, has_rolled, is_declaring, replacement_points, why_not
from sim.game.actions import Attack
from sim.game.questions import Questions, position_of
from sim.web.attacks import attack_of, battles_declared
from sim.web.english import condition_text, with_and
from sim.web.pictures import Json


def hint(state: Position) -> str:
    phase, data, hints = state.phase, state.scenario.rules.data, []
    if phase.builds:
        hints.append("Choose what each ringed place builds.")
    if phase.places and due(state):
        hints.append("To bring on a unit, choose it here, then a yellow hex.")
    if phase.replaces and (left := replacement_points(state)) > 0:
        hints.append(f"You have {counted(left, 'replacement point')}.")
        hints.append("Restore a step, or choose a lost unit here and then a yellow hex.")
    if phase.exploits:
        hints.append("Marked units may exploit, then move and attack.")
    elif phase.marches:
        hints.append("Click a unit to see where it can go.")
        hints += ["Only some units may move in this phase."] * bool(phase.row.units)
        hints += ["Some may overrun an enemy beside them, which is then ringed."] * bool(data.overrun)
    elif phase.rides:
        hints.append("Marked units may redeploy.")
    elif is_declaring(state):
        before = "Click a ringed enemy to see the odds. Declare every battle before you roll for the first."
        hints.append("Roll for each declared battle." if has_rolled(state) else before)
    elif phase.fights:
        hints.append("Click a ringed enemy to see the odds.")
    return " ".join(hints + ["An orange ring must be attacked."] * bool(hexes_owed(state)))


def hexes_owed(state: Position) -> list[str]:
    """Those that must still be attacked."""
    is_bound = state.scenario.rules.data.combat.compulsory and state.phase.wears_down and not state.task
    if not (is_bound and why_not(state, Verb.END_PHASE) and duties(state).can_meet_any()):
        return []
    return sorted(map(state.label, duties(state).owed))


def declared(seen: Questions) -> list[Json]:
    state = position_of(seen)
    return [_declared(seen, attack_of(state, battle)) for battle in battles_declared(state)]


def _declared(seen: Questions, attack: Attack) -> Json:
    hexes = [attack.hex] if isinstance(attack.hex, str) else attack.hex
    return {
        "units": attack.units,
        "hexes": hexes,
        "defenders": attack.defenders,
        "words": f"{with_and(attack.units)} against {with_and(attack.defenders or hexes)}",
    }


def conditions(seen: Questions) -> list[str]:
    """Those that change in the course of the game, such as the weather. One that is off or 0 is left out."""
    scenario = position_of(seen).scenario
    changing = {*scenario.rules.settable, *chain(*(change.conditions for change in scenario.changes))}
    return [
        caption(name) if value is True else caption(condition_text(name, value, ": "))
        for name, value in seen.conditions.items()
        if name in changing and value
    ]
