"""Events, retold as the entries of a page's journal. It runs no rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from sim.core.words import counted
from sim.draw.markup import caption
from sim.engine import ATTACKER_WINS
from sim.web.cards import Battle, Faces, attrition_card, dice_card, duel_card
from sim.web.english import condition_text, does, means, readable, sentence, verdict_text, with_and
from sim.web.figures import decimal, number, points
from sim.web.pictures import Json

_VERBS = {
    "move": "moves to",
    "retreat": "retreats to",
    "advance": "advances into",
    "attrition": "moves into",
    "exploitation": "exploits from",
    "overrun": "overruns",
}
_AFTERMATH = ("lose", "retreat", "advance", "decline")
_ARRIVALS = {"built": "is built in", "replacement": "is rebuilt in"}
_TAKING_A_STATUS = ("special-move", "exploit")
_SUPPLY = {"full": "is back in supply", "limited": "is in limited supply", "none": "is out of supply"}


class Narrator:
    """Knows of a unit only what it was given or has been told, so it can speak for one side under fog.

    `landmarks` has the hexes whose capture is news, each with its name or "".
    Damage is told in hits where units are `duelling`, and otherwise in steps.
    `holders` has the sides that hold places at set-up, whose garrisons a duel's event does not name.
    """

    def __init__(
        self,
        sides: Sequence[str],
        units: Iterable[Json],
        landmarks: Mapping[str, str],
        duelling: bool = False,
        holders: Mapping[str, str] | None = None,
    ) -> None:
        self._sides = list(sides)
        self._landmarks = landmarks
        self._duelling = duelling
        self._holders = dict(holders or {})
        self._units: dict[str, Json] = {unit["id"]: dict(unit) for unit in units}
        self._phasing = self._action = ""
        self._heading: tuple[str, str] | None = None  # the opening's, which an event may repeat
        self._untold: set[str] = set()  # statuses that go with a way of moving
        self._faces: Faces = iter(())
        self.battle: Battle | None = None  # the one whose result is being carried out
        self._last_attack: dict[str, Battle] = {}

    def opening(self, side: str, phase: str | None, notes: Sequence[str] = ()) -> list[Json]:
        """The headings that no event gives, since set-up is no decision."""
        events: list[Json] = [{"event": "turn", "turn": 1, "notes": notes}]
        events += [{"event": "phase", "side": side, "phase": phase}] if phase else []
        entries = [entry for event in events if (entry := self.retell(event, side))]
        self._heading = (side, phase) if phase else None
        return entries

    def begin(self, action: str, rolls: Iterable[int]) -> None:
        """Before the events of each decision."""
        self._faces, self._action = iter(rolls), action
        if action not in _AFTERMATH:
            self.settle()

    def settle(self) -> None:
        """The last battle has been carried out. An assault has a status until it lands or is lost."""
        if self.battle:
            fought = [
                self._units.get(id, {}) for id, last in self._last_attack.items() if last is self.battle
            ]
            self.battle.settle({unit["side"] for unit in fought if unit.get("status")})
        self.battle = None

    def follow(self, event: Json) -> None:
        """Keep up with an event that is not to be retold."""
        match event["event"]:
            case "move":
                for id in (event["unit"], *event.get("carrying", ())):
                    self._units.get(id, {})["at"] = event["hexes"][-1]
            case "placed":
                self._units[event["unit"]["id"]] = event["unit"] | {"at": event["hex"]}
            case "damage":
                self._units.get(event["unit"], {}).update(damage=event["damage"], strength=event["strength"])
            case "status":
                unit = self._units.get(event["unit"], {})
                if self._action in _TAKING_A_STATUS:
                    self._untold |= set(event["status"]).difference(unit.get("status", ()))
                unit["status"] = event["status"]
            case "control" if self._duelling:
                self._holders |= dict.fromkeys(event["hexes"], event["side"])
            case "phase" | "turn":
                self.battle, self._last_attack, self._heading = None, {}, None

    def retell(self, event: Json, phasing: str) -> Json | None:
        """None for an event that the map alone shows, or that a later release has added."""
        self._phasing = phasing
        teller: Callable[[Json], Json | None] | None = getattr(
            self, f"_tell_{event['event'].replace('-', '_')}", None
        )
        told = teller(event) if teller else None
        self.follow(event)
        if told is None:
            return None
        unit = event.get("unit")
        owner = self._owner(unit["id"] if isinstance(unit, dict) else unit) if unit else phasing
        side = event.get("side", event.get("winner", owner))
        told.setdefault("side", None if side is None else self._sides.index(side))
        told.setdefault("hex", event.get("hex"))
        told.setdefault("reasons", [str(reason) for reason in event.get("reasons", ())])
        told["kind"], told["text"] = event["event"], readable(told["text"])
        return told

    def _owner(self, unit: str) -> str | None:
        return self._units.get(unit, {}).get("side")

    def _hex(self, label: str) -> str:
        name = self._landmarks.get(label)
        return f"{name} ({label})" if name else str(label)

    def _origins(self, units: Iterable[str]) -> list[str]:
        return sorted({self._units[unit]["at"] for unit in units if unit in self._units})

    def _tell_turn(self, event: Json) -> Json:
        return {"text": f"Turn {event['turn']}", "side": None, "lines": list(map(str, event["notes"]))}

    def _tell_phase(self, event: Json) -> Json | None:
        if self._heading == (event["side"], event["phase"]):
            return None
        return {"text": f"{caption(event['side'])}: {event['phase'].replace('-', ' ')}"}

    def _tell_move(self, event: Json) -> Json:
        by, goal = event["by"], event["hexes"][-1]
        how = [] if by in _VERBS else [f"by {means(by)}"]
        how += [f"{points(number(event['cost']))} MP"] if event.get("cost") else []
        how += [f"carrying {', '.join(event['carrying'])}"] if "carrying" in event else []
        displaced = by == "retreat" and self.battle and event["unit"] not in self.battle.units
        verb = "is displaced to" if displaced else _VERBS.get(by, "goes to")
        text = ", ".join([f"{event['unit']} {verb} {self._hex(goal)}", *how])
        style = by if by in _VERBS else "special"
        return {"text": text, "hex": goal, "path": list(event["hexes"]), "style": style}

    def _tell_control(self, event: Json) -> Json | None:
        taken = [label for label in event["hexes"] if label in self._landmarks]
        if not taken:
            return None
        return {"text": f"{does(event['side'], 'takes')} {', '.join(map(self._hex, taken))}", "hex": taken[0]}

    def _tell_placed(self, event: Json) -> Json:
        verb = _ARRIVALS.get(event["cause"], "arrives at")
        return {"text": f"{event['unit']['id']} {verb} {self._hex(event['hex'])}"}

    def _tell_eliminated(self, event: Json) -> Json:
        cause, _, why = event["cause"].partition(": ")  # the engine writes any reasons after the cause
        self._count(event, 0, Fraction(0))
        return {"text": f"{event['unit']} is eliminated: {cause}", "reasons": why.split("; ") if why else []}

    def _tell_damage(self, event: Json) -> Json:
        id, unit = event["unit"], self._units.get(event["unit"], {})
        if self._duelling:
            change = f"now has {counted(event['damage'], 'hit') if event['damage'] else 'no damage'}"
        else:
            steps = event["damage"] - unit.get("damage", 0)
            verb = "loses" if steps > 0 else "regains"
            change = f"{verb} {counted(abs(steps), 'step')}, and has strength {event['strength']}"
            if steps > 0:
                self._count(event, steps, number(event["strength"]))
        return {"text": f"{id} {change}: {event['cause']}", "hex": unit.get("at")}

    def _tell_status(self, event: Json) -> Json | None:
        unit = self._units.get(event["unit"], {})
        before, after = (set(each) - self._untold for each in (unit.get("status", ()), event["status"]))
        changes = [f"now {name}" for name in sorted(after - before)]
        changes += [f"no longer {name}" for name in sorted(before - after)]
        if not changes or self._action in _TAKING_A_STATUS:
            return None
        return {"text": f"{event['unit']} is {with_and(changes).replace('-', ' ')}", "hex": unit.get("at")}

    def _tell_supply(self, event: Json) -> Json:
        at = self._units.get(event["unit"], {}).get("at")
        return {"text": f"{event['unit']} {_SUPPLY[event['level']]}", "hex": at}

    def _tell_isolated(self, event: Json) -> Json:
        return {"text": f"{event['unit']} holds out, isolated for {counted(event['turns'], 'turn')}"}

    def _tell_stopped(self, event: Json) -> Json:
        by = f" by something hidden in {self._hex(event['before'])}" if "before" in event else ""
        return {"text": f"{event['unit']} is stopped in {self._hex(event['hex'])}{by}"}

    def _tell_barred(self, event: Json) -> Json:
        return {"text": f"Something hidden bars {event['unit']} from entering at {self._hex(event['hex'])}"}

    def _tell_war(self, event: Json) -> Json:
        return {"text": f"{does(event['side'], 'declares')} war on {caption(event['region'])}"}

    def _tell_building(self, event: Json) -> Json:
        return {"text": f"{self._hex(event['hex'])} starts building: {event['type'].replace('-', ' ')}"}

    def _tell_production_lost(self, event: Json) -> Json:
        return {"text": f"{self._hex(event['hex'])} loses its work in hand"}

    def _tell_called_off(self, event: Json) -> Json:
        return {"text": f"The attack on {self._hex(event['hex'])} is called off"}

    def _tell_occupation(self, event: Json) -> Json:
        return {"text": f"{event['unit']} takes {self._hex(event['hex'])} by attrition"}

    def _tell_breakthrough(self, event: Json) -> Json:
        able = ", ".join(event["units"]) or "no unit"
        return {"text": f"Breakthrough at {self._hex(event['hex'])}: {able} may exploit"}

    def _tell_declared(self, event: Json) -> Json:
        hexes = with_and(list(map(self._hex, event["hexes"])))
        text = f"{does(self._phasing, 'declares')} an attack on {hexes} by {with_and(event['attackers'])}"
        return {"text": text, "hex": event["hexes"][0]}

    def _tell_exited(self, event: Json) -> Json:
        why = "" if self._action == "exit" else f": {event['cause']}"
        return {"text": f"{event['unit']} leaves the map from {self._hex(event['hex'])}{why}"}

    def _tell_due(self, event: Json) -> Json:
        return {"text": f"{with_and(event['units'])} may now enter: {event['cause']}", "side": None}

    def _tell_condition(self, event: Json) -> Json:
        changes = [condition_text(name, value) for name, value in event["conditions"].items()]
        return {"text": sentence(with_and(changes)), "side": None}

    def _tell_points(self, event: Json) -> Json:
        won = number(event["points"])
        verb = "scores" if won >= 0 else "loses"
        return {"text": f"{does(event['side'], verb)} {decimal(abs(won))} VP: {event['cause']}"}

    def _tell_roll(self, event: Json) -> Json:
        if origins := self._origins(event["units"]):
            return dice_card(event, self._faces) | {"hex": origins[0]}
        return dice_card(event, self._faces) | {"side": None}

    def _tell_out(self, event: Json) -> Json:
        return {"text": f"{does(event['side'], 'is')} out of the game"}

    def _tell_end(self, event: Json) -> Json:
        return {"text": verdict_text(event["verdict"], self._sides)}

    def _tell_battle(self, event: Json) -> Json:
        attacker, defender = self._opponents(event)
        hexes = event.get("hexes", [event["hex"]])
        self.battle = Battle(
            event, attacker, defender or "", with_and(list(map(self._hex, hexes))), self._faces
        )
        self._last_attack |= dict.fromkeys(event["attackers"], self.battle)
        self.battle.card |= {"from": self._origins(event["attackers"]), "hexes": hexes}
        return self.battle.card

    def _tell_duel(self, event: Json) -> Json:
        attacker, defender = self._opponents(event)
        winner = attacker if event["result"] == ATTACKER_WINS else defender
        return duel_card(event, attacker, defender, self._hex(event["hex"])) | {
            "from": self._origins(event["attackers"]),
            "winner": None if winner is None else self._sides.index(winner),
        }

    def _tell_attrition(self, event: Json) -> Json:
        return attrition_card(event, self._phasing, self._faces)

    def _opponents(self, event: Json) -> tuple[str, str | None]:
        """Under fog an enemy unit may be a stranger, but then the event says which two sides saw it."""
        attacker = self._owner(event["attackers"][0]) or self._phasing
        others = [
            *map(self._owner, event["defenders"]),
            *event.get("seen_by", [self._holders.get(event["hex"])]),
        ]
        return attacker, next((side for side in others if side and side != attacker), None)

    def _count(self, event: Json, steps: int, left: Fraction) -> None:
        """Put some steps, or with 0 the whole unit, on its battle's card.

        A failed assault is lost only when the phase ends.
        """
        id = event["unit"]
        battle = self._last_attack.get(id) if "assault" in event["cause"] else self.battle
        if battle and (unit := self._units.get(id)):
            battle.count(unit["side"], id, steps, number(unit["strength"]) - left)
