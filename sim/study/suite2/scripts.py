"""What the enemy does. Each type of unit follows a script, with no chance in it."""

from dataclasses import dataclass
from itertools import chain

from sim.study.suite2.field import Field, Hex, Hexes, each, first_of, nearest, union
from sim.study.suite2.task import MOVES, Counter, Step


@dataclass(slots=True)
class Skirmish:
    """A position. A lost unit's hex is 0, and `held` are the goals that the mover controls."""

    field: Field
    mover: str
    movers: list[Hex]
    counters: list[Counter]
    enemies: list[Hex]
    held: Hexes

    def copy(self) -> "Skirmish":
        return Skirmish(self.field, self.mover, self.movers[:], self.counters, self.enemies[:], self.held)

    def moves(self, unit: int) -> Hexes:
        """Where one of the mover's units may go, or stay."""
        field, here = self.field, self.movers[unit]
        if not here or (self.mover == "infantry" and here & field.terrain["goal"]):
            return here
        enemies = sum(self.enemies)
        return field.reach(here, MOVES[self.mover], enemies, field.beside(enemies)) & ~sum(self.movers) | here

    def take(self, step: Step) -> None:
        self.movers[step.unit] = step.to
        self.held |= step.to & self.field.terrain["goal"]

    def enemy_turn(self) -> None:
        was_cut = self.cut_off()
        for unit, here in enumerate(self.enemies):
            if here:
                self.enemies[unit] = self.enemy_move(unit)
                self.held &= ~self.enemies[unit]
        for here, counter in zip(self.enemies, self.counters, strict=True):
            if counter.type == "hunter" and (prey := self.prey(here)):
                self.movers[self.movers.index(prey)] = 0
        for hex in each(was_cut and was_cut & self.cut_off()):
            self.enemies[self.enemies.index(hex)] = 0

    def enemy_move(self, unit: int) -> Hex:
        field, here, type = self.field, self.enemies[unit], self.counters[unit].type
        if type == "outpost":
            return here
        movers, woods, goals = sum(self.movers), field.terrain["woods"], field.terrain["goal"]
        zones, closed = field.beside(movers), movers | (woods | goals if type == "hunter" else 0)
        moves = field.reach(here, MOVES[type], closed, zones) & ~sum(self.enemies) | here
        if type == "raider":
            ways = self.held & ~movers, field.land & ~movers, woods | zones
            return nearest(moves, chain(field.ripples(*ways, zones), field.ripples(*ways)), here)
        if type == "guard" and (relief := self._relief(unit, moves & zones)):
            return relief
        beside_them = field.beside(movers & ~goals) & field.land & ~closed
        return nearest(moves, field.ripples(beside_them, field.land & ~closed, woods), here)

    def prey(self, hunter: Hex) -> Hex:
        return first_of(self.field.beside(hunter) & sum(self.movers) & ~self.field.terrain["goal"])

    def cut_off(self) -> Hexes:
        """The outposts with no line to a depot. Any enemy unit cancels the zone in its own hex."""
        field, depots = self.field, self.field.terrain["depot"]
        if not depots:
            return 0
        movers = sum(self.movers)
        through = field.land & ~(movers | field.beside(movers) & ~sum(self.enemies))
        outposts = union(
            at for at, unit in zip(self.enemies, self.counters, strict=True) if unit.type == "outpost"
        )
        return outposts & ~field.joined(depots & through, through)

    def _relief(self, unit: int, moves: Hexes) -> Hex:
        """The hex in which a guard leaves the fewest outposts cut off, if its place makes a difference."""
        if not moves:
            return 0
        trial, cuts = self.copy(), {}
        trial.enemies[unit] = 0
        if not (without := trial.cut_off().bit_count()):
            return 0
        for trial.enemies[unit] in each(moves):
            cuts[trial.enemies[unit]] = trial.cut_off().bit_count()
        best = min(cuts, key=cuts.__getitem__)
        return best if cuts[best] < without else 0
