import tomllib

import pytest

from sim.core.errors import InputError
from sim.formats.foreign import import_map
from tests.foreign.maps import MOVINGAI, WESNOTH, layer, save, terrain, tmx

AWKWARD = '<tileset firstgid="1" name="a.b"><tile id="0" type="&quot;沼&quot; # \\"/></tileset>'


@pytest.mark.parametrize("text", [WESNOTH, MOVINGAI, tmx(layer([[1, 2, 3], [1, 2, 3]]), AWKWARD)])
def test_the_drafted_legend_lists_every_tile_and_changes_nothing(tmp_path, text):
    path = save(tmp_path, "a.map", text)
    first = import_map(path)
    assert tomllib.loads(first.legend_text) == {"format": 1, "tiles": {n: n for n in first.board.terrain}}
    second = import_map(path, save(tmp_path, "legend.toml", first.legend_text))
    assert terrain(second.board) == terrain(first.board)
    assert second.legend_text is None


def with_legend(folder, text):
    return import_map(save(folder, "a.map", MOVINGAI), save(folder, "legend.toml", text)).board


def test_a_tile_stands_for_any_number_of_names(tmp_path):
    tiles = '"." = []\n"@" = "hill"\nT = ["wood", "hill"]\nlower-t = "wood"\nunused = "sea"'
    board = with_legend(tmp_path, f"format = 1\n[tiles]\n{tiles}")
    assert terrain(board) == {"hill": [(0, 1), (0, 2)], "wood": [(0, 2), (1, 1)]}
    assert board.present.all()


def test_every_missing_tile_is_reported_with_the_nearest_key(tmp_path):
    with pytest.raises(InputError) as caught:
        with_legend(tmp_path, 'format = 1\n[tiles]\n"." = []\nT = []\nlowr-t = []')
    first, second = map(str, caught.value.problems)
    assert "legend.toml:2: tiles: no entry for '@', which a.map has at 0201" in first
    assert "'lower-t'" in second and "the nearest key is 'lowr-t'" in second


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[tiles]", "format"),
        ("format = 1\n[tile]", "did you mean 'tiles'"),
        ("format = 1\n[tiles]\nT = 3", ":3: tiles.T: should be a terrain name"),
        ('format = 1\n[tiles]\nT = ""', "should be a terrain name"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        with_legend(tmp_path, text)
