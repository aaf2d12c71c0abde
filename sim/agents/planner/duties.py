"""Sharing out compulsory attacks: who makes the real ones, and who soaks off the other hexes."""

from collections.abc import Sequence
from functools import cache

from sim.agents.planner.appraisal import IMPOSSIBLE, appraise
from sim.agents.planner.plans import Planned
from sim.agents.planner.stakes import Stakes
from sim.engine import NONE, duties, why_not_join

Group = tuple[int, ...]


class _Sharing:
    """Each group of units is given one hex. A hex left over joins a battle whose attackers all touch it."""

    def __init__(self, stakes: Stakes) -> None:
        self.stakes, self.duties = stakes, duties(stakes.state)
        self.options = {group: sorted(cells) for group, cells in self.duties.groups.items() if cells}
        self.options |= {group: [NONE, *sorted(cells)] for group, cells in self.duties.helpers.items()}
        self.units, self.worth = cache(self._units), cache(self._worth)

    def _units(self, groups: tuple[Group, ...], cells: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([u for group in groups for u in group if not why_not_join(self.stakes.state, u, cells)])

    def _worth(self, groups: tuple[Group, ...], cells: tuple[int, ...]) -> float:
        units = self.units(groups, cells)
        return appraise(self.stakes, units, cells)[0] if units else IMPOSSIBLE

    def battles(self, targets: dict[Group, int]) -> tuple[float, dict[tuple[Group, ...], tuple[int, ...]]]:
        """Their value, and the hexes of each."""
        bound, aimed = self.duties.groups, sorted(set(targets.values()) - {NONE})
        found = {tuple([g for g in targets if targets[g] == cell]): (cell,) for cell in aimed}
        battles: dict[tuple[Group, ...], tuple[int, ...]] = dict(found)
        value = 0.0
        for cell in sorted(self.duties.owed.difference(aimed)):
            hosts = [
                groups
                for groups in (battles if self.duties.several_hexes else ())
                if {cell in bound[group] for group in groups if group in bound} == {True}
            ]
            if hosts:
                host = max(
                    hosts, key=lambda g: self.worth(g, (*battles[g], cell)) - self.worth(g, battles[g])
                )
                battles[host] += (cell,)
            else:
                value += IMPOSSIBLE
        return value + sum(self.worth(*battle) for battle in battles.items()), battles

    def improved(self, targets: dict[Group, int]) -> dict[Group, int]:
        """One group changes its hex at a time, or two that could attack the same hex exchange theirs."""
        best, is_better = self.battles(targets)[0], True
        while is_better:
            is_better = False
            for group, cells in self.options.items():
                for cell in cells:
                    others = [
                        g for g in targets if targets[g] == cell != NONE and targets[group] in self.options[g]
                    ]
                    changes = [{group: cell}, *({group: cell, other: targets[group]} for other in others)]
                    for change in changes if cell != targets[group] else ():
                        if (value := self.battles(targets | change)[0]) > best + 1e-6:
                            best, targets, is_better = value, targets | change, True
                            break
        return targets


def share_duties(stakes: Stakes, wanted: Sequence[Planned]) -> list[Planned]:
    """Starting from the battles that are `wanted`. The best come first, while their flanks are closed."""
    sharing, state = _Sharing(stakes), stakes.state
    aims = {unit: battle.cells[0] for battle in wanted for unit in battle.units}
    targets = {
        group: next((aims[unit] for unit in group if aims.get(unit) in cells), cells[0])
        for group, cells in sharing.options.items()
    }
    found = []
    for groups, cells in sharing.battles(sharing.improved(targets))[1].items():
        if units := sharing.units(groups, cells):
            found.append(
                Planned(sharing.worth(groups, cells), cells, units, tuple([state.at[unit] for unit in units]))
            )
    return sorted(found, reverse=True)
