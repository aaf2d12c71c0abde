"""What a battle is expected to cost is what it does cost."""

import sim
from tests.positions import position


def test_a_defender_retreats_freely_once_an_exchange_has_destroyed_the_attacker():
    def counter(id, side, at, **more):
        return {"id": id, "side": side, "type": "infantry", "at": at, "strength": 8, "reduced": 4, **more}

    units = [counter("a", "red", "0202", strength=16, reduced=8, damage=1), counter("d", "blue", "0102")]
    game = position("battle-for-moscow", (2, 4), units)
    while game.phase != "combat":
        game.apply(sim.EndPhase())
    battle = game.apply(sim.Attack(["a"], "0102"), [2])[0]
    while isinstance(game.legal_actions()[0], sim.Retreat):
        game.apply(game.legal_actions()[0])
    assert (battle["result"], "a" in game.units, game.units["d"].strength) == ("EX", False, 4)
    assert battle["losses"] == (8, 4)
