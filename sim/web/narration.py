"""Events, retold as the entries of a page's journal. It runs no rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sim.core.words import counted, percent
from sim.draw.markup import caption
from sim.engine import ATTACKER_WINS
from sim.web.figures import decimal, number, points, toll
from sim.web.pictures import Json

_VERBS = {
    "move": "moves to",
    "retreat": "retreats to",
    "advance": "advances into",
    "attrition": "moves into",
    "exploitation": "exploits from",
}
_SUPPLY = {"full": "is back in supply", "limited": "is in limited supply", "none": "is out of supply"}


class Narrator:
    """Knows of a unit only what it was given or has been told, so it can speak for one side under fog.

    `landmarks` has the hexes whose capture is news, each with its name or "".
    """

    def __init__(self, sides: Sequence[str], units: Iterable[Json], landmarks: Mapping[str, str]) -> None:
        self._sides = list(sides)
        self._landmarks = landmarks
        self._at: dict[str, str] = {}
        self._owner: dict[str, str] = {}
        for unit in units:
            self._at[unit["id"]], self._owner[unit["id"]] = unit["at"], unit["side"]

    def opening(self, side: str, phase: str | None) -> list[Json]:
        """The headings that no event gives, since set-up is no decision."""
        events: list[Json] = [{"event": "turn", "turn": 1, "notes": []}]
        events += [{"event": "phase", "side": side, "phase": phase}] if phase else []
        return [entry for event in events if (entry := self.retell(event, side))]

    def follow(self, event: Json) -> None:
        """Keep up with an event that is not to be retold."""
        if event["event"] == "move":
            self._at[event["unit"]] = event["hexes"][-1]
        elif event["event"] == "placed":
            unit = event["unit"]
            self._at[unit["id"]], self._owner[unit["id"]] = event["hex"], unit["side"]

    def retell(self, event: Json, phasing: str) -> Json | None:
        """None for an event that the map alone shows, or that a later release has added."""
        self.follow(event)
        teller: Callable[[Json], Json | None] | None = getattr(
            self, f"_tell_{event['event'].replace('-', '_')}", None
        )
        told = teller(event) if teller else None
        if told is None:
            return None
        unit = event.get("unit")
        owner = self._owner.get(unit["id"] if isinstance(unit, dict) else unit) if unit else phasing
        side = event.get("side", event.get("winner", owner))
        return {
            "kind": event["event"],
            "side": None if side is None else self._sides.index(side),
            "hex": event.get("hex"),
            "reasons": [str(reason) for reason in event.get("reasons", ())],
            **told,
        }

    def _hex(self, label: str) -> str:
        name = self._landmarks.get(label)
        return f"{name} ({label})" if name else str(label)

    def _origins(self, event: Json) -> list[str]:
        return sorted({self._at[unit] for unit in event["attackers"] if unit in self._at})

    def _tell_turn(self, event: Json) -> Json:
        return {"text": f"Turn {event['turn']}", "side": None, "lines": list(map(str, event["notes"]))}

    def _tell_phase(self, event: Json) -> Json:
        return {"text": f"{caption(event['side'])}: {event['phase']}"}

    def _tell_move(self, event: Json) -> Json:
        by, goal = event["by"], event["hexes"][-1]
        how = [] if by in _VERBS else [f"by {by.replace('-', ' ')}"]
        how += [f"{points(number(event['cost']))} MP"] if event.get("cost") else []
        how += [f"carrying {', '.join(event['carrying'])}"] if "carrying" in event else []
        text = ", ".join([f"{event['unit']} {_VERBS.get(by, 'goes to')} {self._hex(goal)}", *how])
        style = by if by in _VERBS else "special"
        return {"text": text, "hex": goal, "path": list(event["hexes"]), "style": style}

    def _tell_control(self, event: Json) -> Json | None:
        taken = [label for label in event["hexes"] if label in self._landmarks]
        if not taken:
            return None
        return {"text": f"{caption(event['side'])} takes {', '.join(map(self._hex, taken))}", "hex": taken[0]}

    def _tell_placed(self, event: Json) -> Json:
        verb = "is built in" if event["cause"] == "built" else "arrives at"
        return {"text": f"{event['unit']['id']} {verb} {self._hex(event['hex'])}"}

    def _tell_eliminated(self, event: Json) -> Json:
        cause, _, why = event["cause"].partition(": ")  # the engine writes any reasons after the cause
        return {"text": f"{event['unit']} is eliminated: {cause}", "reasons": why.split("; ") if why else []}

    def _tell_damage(self, event: Json) -> Json:
        left = counted(event["damage"], "hit") if event["damage"] else "no damage"
        return {"text": f"{event['unit']} now has {left}: {event['cause']}"}

    def _tell_supply(self, event: Json) -> Json:
        return {"text": f"{event['unit']} {_SUPPLY[event['level']]}", "hex": self._at.get(event["unit"])}

    def _tell_isolated(self, event: Json) -> Json:
        return {"text": f"{event['unit']} holds out, isolated for {counted(event['turns'], 'turn')}"}

    def _tell_stopped(self, event: Json) -> Json:
        by = f" by something hidden in {self._hex(event['before'])}" if "before" in event else ""
        return {"text": f"{event['unit']} is stopped in {self._hex(event['hex'])}{by}"}

    def _tell_barred(self, event: Json) -> Json:
        return {"text": f"Something hidden bars {event['unit']} from entering at {self._hex(event['hex'])}"}

    def _tell_war(self, event: Json) -> Json:
        return {"text": f"{caption(event['side'])} declares war on {caption(event['region'])}"}

    def _tell_building(self, event: Json) -> Json:
        return {"text": f"{self._hex(event['hex'])} starts building: {event['type']}"}

    def _tell_production_lost(self, event: Json) -> Json:
        return {"text": f"{self._hex(event['hex'])} loses its work in hand"}

    def _tell_called_off(self, event: Json) -> Json:
        return {"text": f"The attack on {self._hex(event['hex'])} is called off"}

    def _tell_occupation(self, event: Json) -> Json:
        return {"text": f"{event['unit']} takes {self._hex(event['hex'])} by attrition"}

    def _tell_breakthrough(self, event: Json) -> Json:
        able = ", ".join(event["units"]) or "no unit"
        return {"text": f"Breakthrough at {self._hex(event['hex'])}: {able} may exploit"}

    def _tell_out(self, event: Json) -> Json:
        return {"text": f"{caption(event['side'])} is out of the game"}

    def _tell_end(self, event: Json) -> Json:
        return {"text": event["verdict"][:1].upper() + event["verdict"][1:]}

    def _tell_battle(self, event: Json) -> Json:
        lost, expected = event["losses"], [decimal(number(each)) for each in event["expected"]]
        return {
            "text": f"Battle for {self._hex(event['hex'])}",
            "from": self._origins(event),
            "odds": event["column"],
            "forces": _forces(event),
            "rolls": [_round(each) for each in event["rounds"]],
            "result": event["result"],
            "lines": [
                *filter(None, [caption(event["meaning"])]),
                f"Losses (expected): attacker {lost[0]} ({expected[0]}), defender {lost[1]} ({expected[1]})",
            ],
        }

    def _tell_duel(self, event: Json) -> Json:
        taken, dealt = event["damage"]
        chance = percent(number(event["chance"]), 0)
        return {
            "text": f"Duel at {self._hex(event['hex'])}",
            "from": self._origins(event),
            "odds": chance,
            "forces": _forces(event),
            "rolls": [],
            "result": "Won" if event["result"] == ATTACKER_WINS else "Lost",
            "lines": [
                f"{caption(event['result'])}. The attacker's chance was {chance} ({event['chance']}); "
                f"it took {counted(taken, 'hit')} and dealt {dealt}"
            ],
        }

    def _tell_attrition(self, event: Json) -> Json:
        result = toll(event["counters"], event["hexes"])
        return {
            "text": f"Attrition: {caption(event['front'])}",
            "odds": f"{event['factors']} factors",
            "forces": [{"strength": event["factors"], "units": ", ".join(event["attackers"])}],
            "rolls": [{"roll": event["roll"], "text": f"{_modified(event)}{result}"}],
        }


def _forces(event: Json) -> list[Json]:
    return [
        {"strength": event["attack"], "units": ", ".join(event["attackers"])},
        {"strength": event["defense"], "units": ", ".join(event["defenders"]) or "the garrison"},
    ]


def _modified(throw: Mapping[str, Any]) -> str:
    return f"{throw['modifier']:+} = {throw['roll'] + throw['modifier']} → " if throw["modifier"] else "→ "


def _round(throw: Json) -> Json:
    if throw["roll"] is None:
        return {"roll": None, "text": f"No roll at {throw['column']} → {throw['result']}"}
    where = f"{'counterattack ' * bool(throw['counterattack'])}at {throw['column']}"
    return {"roll": throw["roll"], "text": f"{_modified(throw)}{throw['result']}, {where}"}
