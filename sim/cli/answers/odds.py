"""The chances of an attack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sim.cli.answers.words import figure, listed, place
from sim.cli.common import print_reasons, print_table, say, wrapped
from sim.core.reasons import Reason
from sim.core.words import percent
from sim.game.game import View
from sim.game.questions import position_of

_LONGEST_FRACTION = 24
_FIGURES = frozenset({"Chance", "Exactly", "Attacker", "Defender"})


@dataclass(frozen=True)
class Loss:
    attacker: Fraction
    defender: Fraction
    chance: Fraction


@dataclass(frozen=True)
class OddsAnswer:
    """`outcomes` is the first roll and `final` the last. Losses are printed strength, or in a duel damage."""

    hex: str
    hexes: Sequence[str]
    attackers: Sequence[str]
    defenders: Sequence[str]
    attack: Fraction
    defense: Fraction
    column: str | None
    reasons: Sequence[Reason]
    outcomes: Mapping[str, Fraction]
    meanings: Mapping[str, str]
    final: Mapping[str, Fraction]
    losses: Sequence[Loss]
    expected_losses: Mapping[str, Fraction]


def odds_answer(
    view: View,
    units: Sequence[str],
    hexes: Sequence[str],
    column: str | None = None,
    table_name: str | None = None,
    picked: Sequence[str] = (),
) -> OddsAnswer:
    odds, state = view.odds(units, hexes, column, table_name, picked), position_of(view)
    data = state.scenario.rules.data
    table = data.tables.get(odds.table or "", data.table)
    losses = [Loss(*pair, chance) for pair, chance in sorted(odds.losses.items())]
    side = view.sides.index(view.observer)
    defenders = [unit for hex in hexes for unit in state.defenders(state.scenario.board.cell(hex), side)]
    damage = (
        sum((pair[role] * chance for pair, chance in odds.losses.items()), Fraction(0)) for role in (0, 1)
    )
    expected = odds.expected_losses if table else tuple(damage)
    return OddsAnswer(
        hex=hexes[0],
        hexes=hexes,
        attackers=units,
        defenders=picked or state.ids(defenders),
        attack=odds.attack,
        defense=odds.defense,
        column=odds.column,
        reasons=odds.reasons,
        outcomes=odds.outcomes,
        meanings={name: result.note for name, result in table.results.items()} if table else {},
        final=odds.final,
        losses=losses,
        expected_losses=dict(zip(("attacker", "defender"), expected, strict=True)),
    )


def print_odds(view: View, answer: OddsAnswer) -> None:
    defenders = f"{listed(answer.defenders)} in " if answer.defenders else ""
    hexes = listed([place(view, hex) for hex in answer.hexes])
    column = f", column {answer.column}" if answer.column else ""
    say(wrapped(f"{listed(answer.attackers)} against {defenders}{hexes}"))
    say(f"Attack {figure(answer.attack)}, defense {figure(answer.defense)}{column}")
    print_reasons(answer.reasons)
    say()
    _print_chances(answer.outcomes, answer.meanings)
    if dict(answer.final) != dict(answer.outcomes):
        say("\nOnce counterattacks are played out (in one, the defenders are the attackers):")
        _print_chances(answer.final, answer.meanings)
    duel = position_of(view).scenario.rules.data.duel
    say("\nDamage taken:" if duel else "\nPrinted strength lost, retreats aside:")
    rows = [(figure(loss.attacker), figure(loss.defender), *_chance(loss.chance)) for loss in answer.losses]
    print_table(("Attacker", "Defender", "Chance", "Exactly"), rows, right=_FIGURES)
    averages = ", ".join(f"{whose} {float(loss):.2f}" for whose, loss in answer.expected_losses.items())
    say(f"On average{'' if duel else ', with units that could not retreat or land'}: {averages}")


def _print_chances(chances: Mapping[str, Fraction], meanings: Mapping[str, str]) -> None:
    def meaning(result: str) -> str:
        return meanings.get(result) or meanings.get(result.removesuffix(" on the counterattack"), "")

    rows = [(result, *_chance(chance), meaning(result)) for result, chance in chances.items()]
    print_table(
        ("Result", "Chance", "Exactly", "Meaning" * any(row[-1] for row in rows)), rows, right=_FIGURES
    )


def _chance(chance: Fraction) -> tuple[str, str]:
    return percent(chance), str(chance) if len(str(chance)) <= _LONGEST_FRACTION else "see --json"
