"""How a results table leans: which way its die runs, and how it compares with the main one."""

from sim.engine import RULES, Fighter, Position, Round, last_rolls
from sim.rules.battle import Fate, Result, ResultsTable
from sim.rules.rules import Rules

_ELIMINATION, _STEP, _SHAKEN = 3.0, 1.5, 0.5  # times the harm of a retreat
_MOST_SHIFTS = 4
_FORCE = (Fighter(1, 1, (1, 0)),)


def pip_sign(state: Position) -> int:
    """-1 if low rolls favour the attacker. The planner counts all pips in the attacker's favour."""
    return state.cached(RULES, "pip sign", _pip_sign, state.scenario.rules)


def _pip_sign(rules: Rules) -> int:
    if (table := rules.data.table) is None or not rules.die.rows:
        return 1
    less, more = (sum(_favours(table, pips)) for pips in (-1, 1))
    return -1 if less > more else 1


def as_a_shift(state: Position, name: str) -> int:
    """The shift that makes the main table most like another; 0 if one goes by ratios and one does not."""
    rules = state.scenario.rules
    return state.cached(RULES, ("table shift", name), _as_a_shift, rules.tables[0], rules.data.tables[name])


def _as_a_shift(main: ResultsTable, other: ResultsTable) -> int:
    if main.by_ratio != other.by_ratio:
        return 0
    ours, theirs = _favours(main), _favours(other)
    columns = [other.column_for(odds, int(main.by_ratio)) for odds in main.thresholds]
    pairs = [(column, theirs[same]) for column, same in enumerate(columns) if same >= 0]

    def error(shift: int) -> float:
        shifted = [(ours[min(max(column + shift, 0), len(ours) - 1)], favour) for column, favour in pairs]
        return round(sum([(one - favour) ** 2 for one, favour in shifted]), 9)

    return min(sorted(range(-_MOST_SHIFTS, _MOST_SHIFTS + 1), key=abs), key=error)


def _favours(table: ResultsTable, pips: int = 0) -> list[float]:
    """By column: the mean harm to the defender, less that to the attacker."""

    def favour(last: Round, name: str) -> float:
        attacker, defender = _harms(table.results[name])[:: -1 if last.countering else 1]
        return defender - attacker

    openings = [Round(_FORCE, _FORCE, column, pips) for column in range(len(table.thresholds))]
    return [
        sum([float(chance) * favour(last, name) for last, name, chance in last_rolls(table, opening)])
        for opening in openings
    ]


def _harms(result: Result) -> list[float]:
    """The attacker's and the defender's. A status or a check is taken for a slight one."""
    shaken = {act.who for act in result.acts("") if act.key in ("status", "roll")}
    roles = zip(("attacker", "defender"), result.fates, strict=True)
    return [_harm(fate) or _SHAKEN * (role in shaken) for role, fate in roles]


def _harm(fate: Fate) -> float:
    steps = fate.steps + fate.steps_each + bool(fate.match) + bool(fate.culls)
    return _ELIMINATION if fate.eliminated else min(_STEP * steps + bool(fate.retreat), _ELIMINATION)
