from fractions import Fraction

import pytest

from sim import InputError
from sim.formats.rulesetfile import read_rules
from tests.designer.games import assert_start, faults, game, step, unit, write

SUNS = 'extends = "war-of-the-suns"\n'


def extended(tmp_path, text):
    return read_rules(write(tmp_path, rules_toml=SUNS + text)).data


@pytest.mark.parametrize("name", ["war-of-the-suns", "world-at-war", "empire-deluxe"])
def test_extending_alone_changes_only_the_name(tmp_path, name):
    document = read_rules(write(tmp_path, mine_toml=f'extends = "{name}"')).document
    assert document == {**read_rules(name).document, "name": "mine"}


def test_rows_are_added_changed_and_removed_in_play(tmp_path):
    text = """remove = ["swamp-move"]
hexes.bamboo = {}
[[move]]
id = "road-cost"
set = "1/2"
[[move]]
row = "Bamboo"
when = { hex = "bamboo" }
group = "terrain"
add = 4
"""
    hexes, sides = {"bamboo": "0302", "swamp": "0303"}, {"road": "0202-0203", "railroad": "0202-0201"}
    played = game(write(tmp_path, rules_toml=SUNS + text), unit("r", "0202"), hexes=hexes, hexsides=sides)
    costs = [step(played, "r", "0202", end) for end in ("0302", "0303", "0203", "0201")]
    assert costs == [4, 1, Fraction(1, 2), Fraction(1, 3)]


def test_tables_merge_and_names_add_up(tmp_path):
    data = extended(tmp_path, 'traits = "guard"\ntypes.cavalry.move = 9\nzones.movement.leave = 1')
    assert set(data.traits) == {"guard", *read_rules("war-of-the-suns").data.traits}
    assert (data.types["cavalry"].move, data.types["cavalry"].tags) == (9, ["mounted"])
    assert (data.zones.movement.stop, data.zones.movement.leave) == (True, 1)


def test_a_new_effect_test_or_result_replaces_the_old(tmp_path):
    text = """allowance = [{ id = "unsupplied-move", add = -1 }]
special_move = [{ id = "sea", end = { hex = "town" } }]
table.results.DR = { defender = { steps = 1 } }
"""
    data = extended(tmp_path, text)
    assert (data.allowance[0].effect, data.table.results["DR"].fates[1].retreat) == ("add", None)
    assert dict(next(move for move in data.special_move if move.id == "sea").end[0].given()) == {
        "hex": ["town"]
    }


def test_a_leg_is_changed_where_it_stands(tmp_path):
    legs = extended(tmp_path, 'supply.legs = [{ id = "supply-overland", hexes = 9 }]').supply.legs
    assert [(leg.id, leg.hexes) for leg in legs] == [("supply-by-road", None), ("supply-overland", 9)]


def test_new_columns_bring_their_own_rows(tmp_path):
    (tmp_path / "t.csv").write_text("Die,1:1,2:1\n1-3,AR,DR\n")
    assert list(extended(tmp_path, 'table.sheet = "t.csv"').table.rows) == ["1", "2", "3"]
    assert extended(tmp_path, f"table.rows.7 = {['DE'] * 7}").table.entry(9, 0) == "DE"


def test_a_section_is_removed_by_its_id(tmp_path):
    assert extended(tmp_path, 'remove = "zones"').zones is None


def test_each_file_names_paths_from_its_own_folder(tmp_path):
    (tmp_path / "core").mkdir()
    write(tmp_path / "core", base_toml='chart = "c.csv"\ntypes.infantry = {}', c_csv="Terrain,MP\nClear,3")
    assert read_rules(write(tmp_path, rules_toml='extends = "core/base.toml"')).data.move[0].add == 3


def test_faults_point_at_the_file_that_has_them(tmp_path):
    base = 'types.infantry = {}\n[[ban]]\nrow = "Sea"\nbars = "move"\nwhen.hex = "sea"\n'
    base += '[[ban]]\nid = "a"\nrow = 3\nbars = "move"'
    own = 'extends = "base.toml"\nremove = ["b"]\n[[ban]]\nid = "aa"\n[[ban]]\nrow = "Ice"\nbars = "mov"'
    assert_start(
        faults(write(tmp_path, own_toml=own, base_toml=base)),
        "base.toml:6 unknown hex feature 'sea'",
        "base.toml:9 should be a valid string",
        "own.toml:3 unknown id 'b'",
        "own.toml:5 unknown id 'aa'; did you mean 'a'?",
        "own.toml:8 unknown value 'mov'",
    )


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (
            {"a_toml": 'extends = "b.toml"', "b_toml": 'extends = "a.toml"'},
            "a.toml extends b.toml extends a.toml",
        ),
        ({f"{n}_toml": f'extends = "{n + 1}.toml"' for n in range(12)}, "too deeply: the limit is 8"),
        ({"a_toml": 'extends = "war-of-the-sun"'}, "a.toml:2 unknown ruleset"),
        ({"a_toml": "extends = 3"}, "a.toml:2 should be a valid string"),
    ],
)
def test_a_bad_base_is_refused(tmp_path, files, fault):
    (found,) = faults(write(tmp_path, **files))
    assert fault in found


def test_a_trait_may_not_take_a_word_that_the_engine_keeps(tmp_path):
    with pytest.raises(InputError, match=r"'unsupplied' .* hexsim keeps that word for itself"):
        extended(tmp_path, 'traits = "unsupplied"')
