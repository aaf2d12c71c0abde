"""The rules behind each refusal of a battle."""

from itertools import chain

from sim.core.reasons import Reason
from sim.core.words import listed
from sim.engine.arrival import why_not_enter
from sim.engine.codes import Code, Refused
from sim.engine.combat.attackers import attack_refusals, fire_faults, may_pass
from sim.engine.combat.battle import Battle
from sim.engine.combat.line_of_sight import sight_line, sight_reasons
from sim.engine.procedures.obligations import duties
from sim.engine.procedures.overruns import cleared
from sim.engine.state.position import Position
from sim.engine.wording.arrival import arrival_reasons
from sim.rules.wording import row_text, tests_text


def battle_reasons(state: Position, refused: Refused) -> list[Reason]:
    data, about = state.scenario.rules.data, refused.about
    match refused.code:
        case "cannot-fire":
            return _fire_reasons(state, refused.unit, refused.cell)
        case "leaves-a-duty" | "duty-unmet" | "undeclared-duty" | "no-calling-off":
            return [data.combat.reason(_duty_text(state, refused.code, about.get("battle")))]
        case "wrong-table":
            return [
                about["table"].reason(
                    "only where "
                    f"{tests_text(getattr(about['table'], 'when', [])) or 'no other table applies'}"
                )
            ]
        case "no-overrun" | "overrun-apart" | "overrun-too-dear" if data.overrun:
            effects = {
                "no-overrun": "only by units that could enter the hex"
                + f", {row_text(data.overrun)}" * bool(data.overrun.tests),
                "overrun-apart": "the attackers stand together, beside the one hex",
                "overrun-too-dear": f"each attacker needs {data.overrun.cost} MP, and the cost of entering",
            }
            barriers = _barriers(state, about.get("battle")) if refused.code == "no-overrun" else []
            return [data.overrun.reason(effects[refused.code]), *barriers]
    effect = {
        "not-engaged": "a unit attacks only those that it is engaged with",
        "one-hex": "fire alone takes one hex" if data.combat.several_hexes else "a battle is for one hex",
        "whole-stack": "a stack defends whole"
        if not data.combat.part_of_stack
        else "only in a battle for one hex",
        "split-stack": "units in one hex attack together",
        "not-declared": "every battle is declared before the first is rolled",
        "battles-declared": "a declared battle must be fought",
        "wrong-column": "only a lower column may be chosen"
        if data.combat.lower_column
        else "no other column may be chosen",
    }.get(refused.code)
    return [data.combat.reason(effect)] if effect else []


def _barriers(state: Position, battle: Battle | None) -> list[Reason]:
    """What would keep an overrun's units out of the hex, even once it was empty."""
    if battle is None:
        return []
    cell, found = battle.cells[0], []
    field = cleared(state, cell)
    for unit in battle.attackers:
        if (code := why_not_enter(field, unit, state.at[unit], cell, "march")) and code != "enemy-held":
            found += arrival_reasons(field, code, unit, state.at[unit], cell, "march")
    return list(dict.fromkeys(found))


def _fire_reasons(state: Position, unit: int, cell: int) -> list[Reason]:
    profile, here, reasons = state.profile[unit], state.at[unit], []
    for row in state.scenario.rules.data.fire:
        distance, fault = state.terrain.grid.distance(here, cell), next(fire_faults(state, unit, cell, row))
        if fault == "ban":
            reasons += attack_refusals(state, profile, here, cell, unit=unit, firing=True)
        elif fault == "sight":
            reasons += sight_reasons(state, sight_line(state, here, cell))
        elif may_pass(row.when, profile):
            far = f"the range is {distance}, not from {row.least} to {row.hexes}"
            reasons.append(row.reason(far if fault == "range" else row_text(row)))
    return reasons


def _duty_text(state: Position, code: Code, battle: Battle | None) -> str:
    owing, (units, cells) = duties(state), battle[:2] if battle else ((), ())
    groups = {
        group: near.difference(cells) for group, near in owing.groups.items() if set(group).isdisjoint(units)
    }
    owed = owing.owed.difference(cells)
    if code != "leaves-a-duty":
        parts = [f"{listed(state.ids(chain(*groups)), 'and')} must attack"] if groups else []
        parts += [f"{listed(sorted(map(state.label, owed)), 'and')} must be attacked"] if owed else []
        return ", and ".join(parts)
    if idle := [unit for group, near in groups.items() if not near for unit in group]:
        return f"{listed(state.ids(idle), 'and')} would be left with nobody to attack"
    untouched = owed.difference(*groups.values()) or owed
    return f"nobody would be left to attack {listed(sorted(map(state.label, untouched)))}"
