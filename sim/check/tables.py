"""Gaps in a results table."""

from itertools import pairwise

from sim.core.report import Report
from sim.rules.battle import DiceTable, ResultsTable
from sim.rules.rules import Rules


def check_tables(rules: Rules, report: Report) -> None:
    if attrition := rules.data.attrition:
        _check_rolls(attrition, True, True, report.under("attrition"))
    amounts = [row.amount() for row in rules.die.rows]
    lowers, raises = any(amount < 0 for amount in amounts), any(amount > 0 for amount in amounts)
    for table, place in zip(
        rules.tables, [("table",), *(("tables", name) for name in rules.data.tables)], strict=False
    ):
        _check_rolls(table, lowers, raises, report.under(*place))
        if table is rules.tables[0] or table.results != rules.tables[0].results:
            _check_results(table, rules.tables, report.under(*place))
        if missing := _missing_column(table):
            report.warn(
                f"there is no {missing} column, though the others go up one by one", *place, "columns"
            )


def _check_rolls(table: DiceTable, is_lowered: bool, is_raised: bool, report: Report) -> None:
    rows, natural = {int(roll): roll for roll in table.rows}, table.roll_chances
    dice = f"{table.dice}d{table.faces}"
    if missing := sorted(natural.keys() - rows.keys()):
        report.warn(f"no row for a roll of {_listed(missing)} on {dice}; the nearest row is used", "rows")
    low, high = min(natural), max(natural)
    idle = [
        roll for roll in sorted(rows) if (roll < low and not is_lowered) or (roll > high and not is_raised)
    ]
    if idle or max(rows) >= 2 * high:
        never = f"no modifier brings {dice} to {_listed(idle)}" if idle else f"the rows run to {max(rows)}"
        report.warn(f"{never}; are `dice` = {table.dice} and `faces` = {table.faces} right?", "rows")


def _listed(rolls: list[int]) -> str:
    is_run = len(rolls) > 2 and rolls[-1] - rolls[0] == len(rolls) - 1
    return f"{rolls[0]} to {rolls[-1]}" if is_run else ", ".join(map(str, rolls))


def _check_results(table: ResultsTable, tables: list[ResultsTable], report: Report) -> None:
    used = {
        entry for each in tables for entries in (*each.rows.values(), [each.below or ""]) for entry in entries
    }
    for name in table.results:
        if name not in used:
            report.warn(f"the result {name!r} is nowhere in the table", "results", name)


def _missing_column(table: ResultsTable) -> str | None:
    """Many tables take ever larger steps, so only a lone gap among steps of one is suspect."""
    if any(len(span) > 1 for span in table.spans):
        return None
    odds = [span[0] for span in table.spans]
    rungs = [(value - 1 if value >= 1 else 1 - 1 / value) for value in odds] if table.by_ratio else odds
    whole = [int(rung) for rung in rungs if rung.denominator == 1]
    gaps = [(low, high) for low, high in pairwise(whole) if high > low + 1]
    if len(whole) < 4 or len(gaps) != 1 or gaps[0][1] != gaps[0][0] + 2:
        return None
    rung = gaps[0][0] + 1
    if not table.by_ratio:
        return f"{rung:+}" if rung else "0"
    return f"{rung + 1}:1" if rung >= 0 else f"1:{1 - rung}"
