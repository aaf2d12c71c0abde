"""A log's events, applied to its opening position: the steps of a replay. It runs no rules."""

from collections.abc import Mapping, Sequence

from sim.draw.scenes import counter_of
from sim.engine import ATTACKER_WINS
from sim.formats.log import Line
from sim.web.cards import Battle
from sim.web.english import does
from sim.web.figures import number
from sim.web.narration import Narrator
from sim.web.pictures import Json, face

_STANDINGS = ("points", "strength")


class Chronicle:
    """Each of `steps` holds what changed. The first is the set-up, which has the first turn's `notes`."""

    def __init__(
        self,
        opening: Json,
        colours: Mapping[str, str],
        control: dict[str, str],
        narrator: Narrator,
        notes: Sequence[str],
    ) -> None:
        self.steps: list[Json] = []
        self.faces: dict[str, int] = {}
        self._colours = colours
        self._sides = sides = list(colours)
        self._control = control
        self._units: dict[str, Json] = {unit["id"]: dict(unit) for unit in opening["units"]}
        self._narrator = narrator
        self._battles: list[tuple[list[Json], Battle]] = []  # each with its step's luck
        self._moment: Json = {
            "turn": 1,
            "side": self._sides.index(opening["side"]),
            "phase": str(opening["phase"]),
        }
        strengths = [
            sum(number(unit["strength"]) for unit in opening["units"] if unit["side"] == side)
            for side in sides
        ]
        self.standings: list[Json] = [{"turn": 0, "strength": list(map(float, strengths)), "points": None}]
        self._begin_step()
        for unit in self._units:
            self._change(unit)
        self._step["entries"] = self._narrator.opening(opening["side"], opening["phase"], notes)
        self._end_step()

    def add(self, decision: Line) -> None:
        """What happens between phases gets a step of its own, apart from the phase that follows."""
        self._begin_step()
        self._narrator.begin(decision["action"]["action"], decision.get("rolls", ()))
        for event in decision["events"]:
            if event["event"] in ("turn", "phase") and self._step["units"]:
                self._end_step()
                self._begin_step()
            self._apply(event)
            self._retell(event)
            if event["event"] == "battle" and self._narrator.battle:
                self._battles.append((self._step["luck"], self._narrator.battle))
        self._end_step()

    def close(self, forfeit: Line | None) -> None:
        """Reckon each battle's luck, now that its losses are known, and say so if the log stops short."""
        for luck, battle in self._battles:
            luck += self._battle_luck(battle)
        for step in self.steps:
            if not step["luck"]:
                del step["luck"]
        entries = self.steps[-1].setdefault("entries", [])
        if not any(entry["kind"] == "end" for entry in entries):
            text = "The log stops here, with the game unfinished"
            if forfeit:
                text = f"{does(forfeit['side'], 'forfeits')}: {forfeit['reason']}"
            entries.append({"kind": "unfinished", "side": None, "hex": None, "reasons": [], "text": text})

    def _begin_step(self) -> None:
        self._step: Json = {"units": [], "control": [], "explored": [], "entries": [], "luck": []}

    def _end_step(self) -> None:
        if changes := {key: items for key, items in self._step.items() if items}:
            self.steps.append(self._moment | changes | {"luck": self._step["luck"]})

    def _retell(self, event: Json) -> None:
        if entry := self._narrator.retell(event, self._sides[self._moment["side"]]):
            for label in (entry["hex"], *entry.get("path", ())):
                if label is not None:
                    self._known(label)
            self._step["entries"].append(entry)

    def _known(self, label: str) -> str:
        if label not in self._control:
            raise ValueError(f"hex {label!r} is not on the map")
        return label

    def _apply(self, event: Json) -> None:
        match event["event"]:
            case "turn":
                self._moment = {"turn": int(event["turn"]), "side": 0, "phase": ""}
            case "phase":
                side = self._sides.index(event["side"])
                self._moment = {"turn": int(event["turn"]), "side": side, "phase": str(event["phase"])}
            case "move":
                for unit in (*event.get("carrying", ()), event["unit"]):
                    self._change(unit, at=event["hexes"][-1])
            case "placed":
                self._units[event["unit"]["id"]] = dict(event["unit"])
                self._change(event["unit"]["id"], at=event["hex"])
            case "eliminated" | "exited":
                self._step["units"].append({"id": self._units[event["unit"]]["id"], "at": None})
            case "damage":
                self._change(event["unit"], **{key: event[key] for key in ("damage", "strength", "defense")})
            case "status":
                self._change(event["unit"], status=event["status"])
            case "supply":
                self._change(event["unit"], supply=event["level"])
            case "control" | "explored" as kind:
                side, hexes = self._sides.index(event["side"]), list(map(self._known, event["hexes"]))
                self._step[kind].append({"side": side, "hexes": hexes})
                if kind == "control":
                    self._control.update(dict.fromkeys(hexes, str(side)))
            case "score":
                rows = {key: [float(number(event[key][s])) for s in self._sides] for key in _STANDINGS}
                self.standings.append({"turn": int(event["turn"]), **rows})
            case "duel" | "attrition":
                self._step["luck"] += self._luck(event)

    def _change(self, id: str, **changes: object) -> None:
        unit = self._units[id]
        unit.update(changes)
        drawn = face(counter_of(unit), self._sides, self._colours)
        self._step["units"].append({
            "id": id, "at": self._known(unit["at"]), "side": self._sides.index(unit["side"]),
            "face": self.faces.setdefault(drawn, len(self.faces)),
            "title": " · ".join(filter(None, (id, unit["name"], unit["type"]))),
        })  # fmt: skip

    def _battle_luck(self, battle: Battle) -> list[Json]:
        return [
            {
                "side": self._sides.index(own.side), "measure": measure,
                "got": float(each.lost), "expected": float(each.expected),
            }
            for own, other in (battle.casualties, battle.casualties[::-1])
            for measure, each in (("inflicted", other), ("suffered", own))
        ]  # fmt: skip

    def _luck(self, event: Json) -> list[Json]:
        """What each side got from a throw of the dice, beside what it could expect."""
        attacker, defender = self._moment["side"], self._defender(event)
        rows: list[tuple[int | None, str, object, object]]
        if event["event"] == "duel":
            won, chance = int(event["result"] == ATTACKER_WINS), number(event["chance"])
            rows = [(attacker, "duels", won, chance), (defender, "duels", 1 - won, 1 - chance)]
        else:
            rolled = zip(("counters", "hexes"), event.get("expected", ()), strict=False)
            rows = [(attacker, measure, event[measure], expected) for measure, expected in rolled]
        return [
            {"side": side, "measure": measure, "got": float(number(got)), "expected": float(number(expected))}
            for side, measure, got, expected in rows
            if side is not None
        ]

    def _defender(self, event: Json) -> int | None:
        if event.get("defenders"):
            return self._sides.index(self._units[event["defenders"][0]]["side"])
        holder = self._control.get(event.get("hex", ""), ".")
        return None if holder == "." else int(holder)
