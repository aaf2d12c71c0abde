"""Special moves whose terms meet in ways that no bundled ruleset has."""

import pytest

import sim
from tests.positions import chain, play_until, position, unit

TABLE = {"columns": ["1:9"], "faces": 2, "rows": {"1": ["X"], "2": ["X"]}, "results": {"X": {}}}
RULES = {
    "format": 1, "types": {"foot": {}}, "hexes": {"port": {}, "cliff": {}},
    "hexsides": {"track": {}, "wall": {}}, "side_values": {"range": 2}, "table": TABLE,
    "statuses": {"landing": {"assault": "adjacent", "until": "combat"}},
}  # fmt: skip
RAIL = {"id": "rail", "row": "Rail", "march": True, "ride": {"steps": {"across": "track"}}}
ASSAULT = RAIL | {"target": "enemy", "assault_status": "landing"}


def rides(game, id):
    """Each of which can be made."""
    listed = [a for a in game.legal_actions() if isinstance(a, sim.SpecialMove) and a.unit == id]
    for action in listed:
        game.copy().apply(action)
    return {action.hex for action in listed}


def test_the_start_that_serves_for_either_end_must_also_afford_the_zone():
    rail = RAIL | {"either": {"hex": "port"}, "ride": RAIL["ride"] | {"avoid": ["enemy-units"]}}
    rules = RULES | {"special_move": [rail], "zones": {"movement": {"enter": 1}}}
    for move, ends in ((1, {"0103"}), (2, {"0103", "0104"})):
        units = [unit("r", "foot", f"1-{move}", "0101"), unit("b", "foot", "1-1", "0105")]
        game = position(rules, (1, 5), units, hexes={"port": ["0102"]}, hexsides={"track": chain(1, 5)})
        assert rides(game, "r") - {"0102"} == ends


def test_an_assault_is_staged_from_the_start_that_has_the_target_in_range():
    assault = ASSAULT | {"start": {"hex": "port"}, "ride": RAIL["ride"] | {"range": "range"}}
    ban = {"row": "Cliff", "bars": "attack", "when": {"from": "cliff"}}
    units = [unit("r", "foot", "1-1", "0201"), unit("b", "foot", "1-1", "0203")]
    tracks = {"track": ["0201-0202-0203", "0102-0103-0104-0203"]}
    for cliffs, ends in ((["0202"], set()), ([], {"0203"})):
        rules = RULES | {"special_move": [assault], "ban": [ban]}
        hexes = {"cliff": cliffs, "port": ["0201", "0102"]}
        assert rides(position(rules, (2, 4), units, hexes=hexes, hexsides=tracks), "r") == ends


@pytest.mark.parametrize("action", [sim.SpecialMove("r", "0104", "rail"), sim.Exit("r", "0102")])
def test_a_march_that_goes_on_takes_no_step_that_would_end_the_move(action):
    wall = {"row": "Wall", "when": {"across": "wall"}, "stop": True}
    rules = RULES | {
        "special_move": [RAIL | {"start": {"hex": "port"}}],
        "move": [{"row": "Step", "add": 1}, wall],
    }
    rules["exit"] = [{"row": "Exit", "cost": 0}]
    sides = {"track": chain(2, 4), "wall": chain(1, 2)}
    game = position(
        rules, (2, 4), [unit("r", "foot", "1-2", "0101")], hexes={"port": ["0102"]}, hexsides=sides
    )
    assert game.apply(action)[0]["hexes"][:3] == ["0101", "0201", "0102"]


def test_a_friends_march_opens_an_assault_that_needs_it_near():
    ban = {"row": "Support", "bars": "attack", "unless": {"near": {"hexes": 1}}}
    units = [
        unit("r", "foot", "1-0", "0101"),
        unit("r2", "foot", "1-3", "0206"),
        unit("b", "foot", "1-1", "0104"),
    ]
    game = position(
        RULES | {"special_move": [ASSAULT], "ban": [ban]}, (2, 6), units, hexsides={"track": chain(1, 4)}
    )
    assert rides(game, "r") == set()
    game.apply(sim.Move("r2", "0203"))
    assert rides(game, "r") == {"0104"}


def test_a_friends_march_frees_a_unit_that_moves_only_from_its_sides_hexes():
    phase = {"name": "movement", "does": "move", "units": [{"controlled": True}, {"unit": "foot"}]}
    rules = RULES | {"types": {"foot": {}, "cart": {}}, "movement": {"takes_control": "foot"}}
    units = [unit("r", "cart", "1-1", "0101"), unit("r2", "foot", "1-2", "0101")]
    game = position(rules | {"phases": [phase, "combat"]}, (1, 3), units)
    game.apply(sim.Move("r", "0102"))
    play_until(game, "movement", turn=2)
    assert sim.Move("r", "0101") not in game.legal_actions()
    game.apply(sim.Move("r2", "0103"))
    assert sim.Move("r", "0101") in list(game.legal_actions())


def test_a_base_has_more_room_once_a_crippled_unit_there_is_weaker_still():
    types = {"plane": {"hits": 4, "strength": 4, "reduced": [3, 2, 1], "move": 1}}
    phase = {"name": "movement", "does": "move", "at_end": {"units": {"unit": "crippled"}, "steps": 1}}
    rules = {"format": 1, "types": types, "phases": [phase]}
    rules["basing"] = {"limits": [{"row": "Base", "pool": "plane", "limit": 5}]}
    game = position(
        rules, (1, 2), [unit("r", "plane", None, "0101"), unit("r2", "plane", None, "0102", damage=2)]
    )
    assert "0102" not in game.reach("r")
    game.apply(sim.EndPhase())
    assert "0102" in game.reach("r")


@pytest.mark.parametrize("formations", ["AB", "BA"])
def test_units_that_set_off_together_keep_their_own_targets(formations):
    assault = ASSAULT | {"march": False, "end": {"near": {"hexes": 1, "same_formation": True}}}
    units = [unit(f"r{name}", "foot", "1-1", "0104", formation=name) for name in formations]
    units += [unit("b1", "foot", "1-1", "0102"), unit("b2", "foot", "1-1", "0106")]
    for name, hex in (("A", "0101"), ("B", "0101"), ("B", "0107")):
        units.append(unit(f"r-{name}{hex}", "foot", "1-1", hex, formation=name))
    game = position(RULES | {"special_move": [assault]}, (1, 7), units, hexsides={"track": chain(1, 7)})
    assert (rides(game, "rA"), rides(game, "rB")) == ({"0102"}, {"0102", "0106"})


@pytest.mark.parametrize("is_listed", [False, True])
def test_a_ride_back_to_a_nearer_start_sets_off_from_the_nearest_that_leads_there(is_listed):
    rail = RAIL | {"ride": RAIL["ride"] | {"through": {"not": {"hex": "port"}}}}
    rules, units = RULES | {"special_move": [rail]}, [unit("r", "foot", "1-3", "0101")]
    game = position(rules, (1, 5), units, hexes={"port": ["0104"]}, hexsides={"track": chain(2, 4)})
    assert not is_listed or "0102" in rides(game, "r")
    event = game.apply(sim.SpecialMove("r", "0102", "rail"))[0]
    assert (event["hexes"], event["cost"]) == (["0101", "0102", "0103", "0102"], 2)


@pytest.mark.parametrize("first, second", [("0101", "0103"), ("0103", "0101")])
def test_riders_on_a_one_way_line_do_not_share_their_ends(first, second):
    rail = RAIL | {"march": False, "ride": {"bans": "move"}}
    ban = {"row": "Cliff", "bars": "move", "when": {"hex": "cliff", "from": "port"}}
    units = [unit(f"r{hex}", "foot", "1-1", hex) for hex in (first, second)]
    hexes = {"cliff": ["0102"], "port": ["0103"]}
    game = position(RULES | {"special_move": [rail], "ban": [ban]}, (1, 4), units, hexes=hexes)
    assert (rides(game, "r0101"), rides(game, "r0103")) == ({"0102", "0103", "0104"}, {"0104"})
