"""A game told turn by turn, from its events."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from sim.cli.answers.words import listed, place, points
from sim.cli.common import say, wrapped
from sim.core.words import agreeing, counted
from sim.engine import ATTACKER_WINS, Event
from sim.game.game import Game
from sim.game.questions import position_of
from sim.rules.rules import Rules
from sim.web.english import at_column, condition_text, meaning_text, with_and

_MOST_BATTLES_TOLD = 3
_MOST_NAMED = 5


@dataclass
class Turn:
    """`battles` are by the side that attacked. `taken` (objectives) and `lost` (units) are by side too.

    `others` are units, by their side and what it did with them; the `late` ones followed its losses.
    `statuses` are units by their side and the change. `retaken` were won back from a side that plays later.
    `outcomes` are what the turn led to: points scored, and sides put out of the game.
    """

    number: int
    notes: list[str]
    battles: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))
    taken: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    retaken: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    lost: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    others: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    late: set[tuple[str, str]] = field(default_factory=set)
    statuses: dict[tuple[str, str], list[str]] = field(default_factory=lambda: defaultdict(list))
    outcomes: list[str] = field(default_factory=list)
    points: dict[str, int | str] = field(default_factory=dict)


def turns_of(game: Game) -> list[Turn]:
    state, objectives = position_of(game), game.objectives
    turns = [Turn(1, [change.note for change in state.scenario.changes_on(1) if change.note])]
    conditions = dict(state.scenario.conditions)
    starts = zip(state.scenario.units, state.scenario.deployments, strict=True)
    statuses = {unit.id: set(start.statuses) for unit, start in starts}
    untold = _passing_statuses(state.scenario.rules)
    for decision in game.history:
        for event in decision.events:
            turn = turns[-1]
            match event["event"]:
                case "turn":
                    turns.append(Turn(event["turn"], list(event["notes"])))
                case "battle" | "duel" | "attrition":
                    turn.battles[_side_of(game, event["attackers"][0])].append(event)
                case "control":
                    later = game.sides[game.sides.index(event["side"]) + 1 :]
                    for label in filter(objectives.__contains__, event["hexes"]):
                        for side, labels in turn.retaken.items():
                            if label in labels:  # and lost again
                                labels.remove(label)
                                turn.taken[side].append(label)
                        is_back = any(label in turn.taken[side] for side in later)
                        (turn.retaken if is_back else turn.taken)[event["side"]].append(label)
                case "eliminated":
                    turn.lost[_side_of(game, event["unit"])].append(event["unit"])
                case "exited":
                    turn.others[_side_of(game, event["unit"]), "leaves the map with"].append(event["unit"])
                case "placed" if event["cause"] == "replacement":
                    turn.others[event["unit"]["side"], "rebuilds"].append(event["unit"]["id"])
                    if event["unit"]["id"] in turn.lost[event["unit"]["side"]]:
                        turn.late.add((event["unit"]["side"], "rebuilds"))
                case "damage" if event["cause"] == "replacement":
                    turn.others[_side_of(game, event["unit"]), "restores a step to"].append(event["unit"])
                case "status":
                    id, held = event["unit"], set(event["status"])
                    for name in sorted((statuses.get(id, set()) ^ held) - untold):
                        change = f"now {name}" if name in held else f"no longer {name}"
                        turn.statuses[_side_of(game, id), change].append(id)
                    statuses[id] = held
                case "condition":
                    changed = [each for each in event["conditions"].items() if each not in conditions.items()]
                    conditions.update(changed)
                    turn.notes += [condition_text(*each) for each in changed]
                case "due":
                    turn.notes.append(
                        f"{listed(event['units'], _MOST_NAMED)} may now enter: {event['cause']}"
                    )
                case "points":
                    turn.outcomes.append(
                        _does(event["side"], f"scores {points(event['points'])}: {event['cause']}")
                    )
                case "war":
                    turn.notes.append(_does(event["side"], f"declares war on {event['region']}"))
                case "out":
                    turn.outcomes.append(_does(event["side"], "is out of the game"))
                case "score":
                    turn.points = event["points"]
    return turns


def _passing_statuses(rules: Rules) -> set[str]:
    """Those that only mark a way of moving."""
    moves = rules.data.special_move
    names = {name for move in moves for name in (move.status, move.assault_status) if name}
    return names | ({rules.data.exploitation.status} if rules.data.exploitation else set())


def _does(side: str, deed: str) -> str:
    return f"{side} {agreeing(side, deed)}"


def _side_of(game: Game, unit: str) -> str:
    state = position_of(game)
    return game.sides[state.units[state.index[unit]].side]


def print_story(game: Game, everything: bool) -> None:
    """A turn in which nothing was fought over, taken or lost is passed over."""
    for turn in turns_of(game):
        lines = [*turn.notes, *_deeds(game, turn, everything)]
        if lines:
            score = ", ".join(f"{side} {points(total)}" for side, total in turn.points.items())
            scored = position_of(game).scenario.victory.by_points and any(map(Fraction, turn.points.values()))
            say(f"\nTurn {turn.number}" + (f" (ends {score})" if scored else ""))
        for line in lines:
            say(wrapped(line, "  - "))


def _deeds(game: Game, turn: Turn, everything: bool) -> Iterator[str]:
    """Losses come last, as a side suffers them in the others' attacks too."""
    most = None if everything else _MOST_NAMED
    for side in game.sides:
        for (whose, verb), units in turn.others.items():
            if whose == side and (side, verb) not in turn.late:
                yield _does(side, f"{verb} {listed(units, most)}")
        yield from _attacks(game, side, turn.battles[side], everything)
        if taken := turn.taken[side]:
            yield _does(side, f"takes {_places(game, taken, most)}")
    yield from (
        _does(side, f"takes back {_places(game, taken, most)}")
        for side, taken in turn.retaken.items()
        if taken
    )
    for (side, change), units in turn.statuses.items():
        verb = "is" if len(set(units)) == 1 else "are"
        yield f"{listed(list(dict.fromkeys(units)), most)} ({side}) {verb} {change.replace('-', ' ')}"
    yield from (
        _does(side, f"loses {listed(turn.lost[side], most)}") for side in game.sides if turn.lost[side]
    )
    yield from (
        _does(side, f"{verb} {listed(turn.others[side, verb], most)}") for side, verb in sorted(turn.late)
    )
    yield from turn.outcomes


def _places(game: Game, labels: list[str], most: int | None) -> str:
    return listed([place(game, label) for label in dict.fromkeys(labels)], most)


def _attacks(game: Game, side: str, battles: list[Event], everything: bool) -> Iterator[str]:
    if everything or len(battles) <= _MOST_BATTLES_TOLD:
        yield from (_does(side, _battle(game, battle)) for battle in battles)
    else:
        results = Counter(_result(battle) for battle in battles).most_common()
        yield _does(side, f"attacks {len(battles)} times: ") + ", ".join(
            f"{n} {result}" for result, n in results
        )


def _battle(game: Game, event: Event) -> str:
    if event["event"] == "attrition":
        return (
            f"rolls attrition on {event['front']} with {counted(len(event['attackers']), 'unit')}: "
            f"{counted(event['counters'], 'counter')} and {counted(event['hexes'], 'hex')}"
        )
    attack = f"attacks {with_and([place(game, label) for label in event.get('hexes', [event['hex']])])}"
    if event["event"] == "duel":
        return f"{attack} with {event['attackers'][0]}: {_result(event)}"
    attacker, defender = [_side_of(game, event[role][0]) for role in ("attackers", "defenders")]
    meaning, firing = meaning_text(event, attacker, defender), event.get("firing", ())
    attack += " in an overrun" * event.get("overrun", False)
    attack += (
        " by fire alone" if len(firing) == len(event["attackers"]) else " with supporting fire" * bool(firing)
    )
    table = f" on the {event['table']}" if "table" in event else ""
    return f"{attack} {at_column(event['column'])}{table}: {_result(event)}" + f", {meaning}" * bool(meaning)


def _result(event: Event) -> str:
    if event["event"] == "attrition":
        return "by attrition"
    if event["event"] == "duel":
        return "won" if event["result"] == ATTACKER_WINS else "lost"
    countered = event["rounds"][-1]["counterattack"]
    return f"{event['result']}{' on the counterattack' * countered}"
