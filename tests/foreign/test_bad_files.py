"""Damaged files raise nothing but InputError, and oversized ones are refused before memory is taken."""

import base64
import json
import random
import re
import tracemalloc
from contextlib import suppress

import pytest

from sim.core.errors import InputError
from sim.formats.foreign import export_tiled, import_map
from sim.formats.foreign.movingai import read_movingai_queries
from sim.formats.mapfile import read_map, write_map
from tests.foreign import maps
from tests.foreign.maps import json_layer, layer, save, tmj, tmx

pytestmark = pytest.mark.filterwarnings("ignore::sim.core.errors.InputWarning")

ROUNDS = 80
GIDS = [[1, 2, 0], [3, 1, 2]]
POINT = '<group><objectgroup><object name="a" x="9" y="9"><point/></object></objectgroup></group>'
CHUNK = f'<chunk x="-3" y="-2" width="3" height="2">{maps.packed(GIDS, "zstd")}</chunk>'
SEEDS = {
    "csv": tmx(layer(GIDS) + POINT),
    "chunks": tmx(layer(GIDS, f'<data encoding="base64" compression="zstd">{CHUNK}</data>'), infinite=1),
    "json": tmj(
        json_layer([1] * 6), json_layer(maps.packed(GIDS, "gzip"), encoding="base64", compression="gzip")
    ),
    "wesnoth": "border_size=1\n" + maps.WESNOTH,
    "movingai": maps.MOVINGAI,
}
ODD = [
    "", "0", "-1", "1", "7", "1.5", "1e999", "nan", "4294967295", "2147483647", "9" * 5000, "null", "true",
    "[]", "{}", '""', "[[]]", "\n", " ", ",", "é", "²", "\\ud800", "\\u0000", "&#0;", "tile", "data", "group",
]  # fmt: skip


def mutated(text, generator):
    """Mostly a word or a number is changed, so that the damage gets past the syntax."""
    for _ in range(generator.randint(1, 2)):
        words = list(re.finditer(generator.choice([r"[\w.-]+", r"-?\d+", r'"[^"]*"', r"(?s).{1,9}"]), text))
        if words:
            word = generator.choice(words)
            other = generator.choice([generator.choice(ODD), generator.choice(words)[0]])
            text = text[: word.start()] + other + text[word.end() :]
    return text


def survivors(text, path, read):
    """How many mutants were read. Whatever is not an InputError fails the test."""
    generator, count = random.Random(path.name), 0
    for _ in range(ROUNDS):
        path.write_bytes(mutated(text, generator).encode())
        with suppress(InputError):
            read(path)
            count += 1
    return count


def import_and_save(path):
    board = import_map(path).board
    try:
        write_map(board, path.with_suffix(".toml"))
        assert maps.where(read_map(path.with_suffix(".toml")).present) == maps.where(board.present)
    except InputError as error:
        pytest.fail(f"an imported map does not load: {error}")


@pytest.mark.parametrize("name", SEEDS)
def test_mutated_maps(tmp_path, name):
    assert 0 < survivors(SEEDS[name], tmp_path / name, import_and_save) < ROUNDS


@pytest.mark.parametrize("name", ["ours.tmx", "ours.tmj"])
def test_mutated_exports(tmp_path, name):
    export_tiled(maps.full_board(), tmp_path / name)
    assert 0 < survivors((tmp_path / name).read_text(), tmp_path / name, import_map) < ROUNDS


def test_mutated_legends_tilesets_and_queries(tmp_path):
    little = save(tmp_path, "little.map", maps.MOVINGAI)
    tiled = save(tmp_path, "a.tmx", tmx(layer(GIDS), '<tileset firstgid="1" source="a.tsx"/>'))
    legend = import_map(little).legend_text
    assert 0 < survivors(legend, tmp_path / "legend.toml", lambda path: import_map(little, path)) < ROUNDS
    assert 0 < survivors(maps.TILESET, tmp_path / "a.tsx", lambda _: import_map(tiled)) < ROUNDS
    assert 0 < survivors(maps.QUERIES, tmp_path / "little.map.scen", read_movingai_queries) < ROUNDS


def swelling(packer):
    data = base64.b64encode(maps.PACKERS[packer](bytes(20_000_000))).decode()
    return tmj(json_layer(data, encoding="base64", compression=packer))


def far_apart():
    chunks = [{"x": at, "y": at, "width": 1, "height": 1, "data": [1]} for at in (-20_000, 20_000)]
    return tmj(json_layer(None, chunks=chunks), infinite=True)


def many_kinds():
    return tmj(json_layer(list(range(1, 2001)), width=2000, height=1), width=2000, height=500)


OVERSIZED = {
    "wide": (lambda: tmx("", width=40_000, height=40_000), "too many hexes"),
    "far apart": (far_apart, "too many hexes"),
    "many layers": (lambda: tmj(*[json_layer("", width=2000, height=2000)] * 20), "unpacks to more"),
    "many kinds": (many_kinds, "2,000 features.*limit"),
    "zlib": (lambda: swelling("zlib"), "more than the 6 tiles"),
    "gzip": (lambda: swelling("gzip"), "more than the 6 tiles"),
    "zstd": (lambda: swelling("zstd"), "more than the 6 tiles"),
    "deep xml": (lambda: tmx("<group>" * 5000 + "</group>" * 5000), "limit on nesting"),
    "deep json": (lambda: '{"layers":' + "[" * 50_000, "limit on nesting"),
    "deep groups": (lambda: tmj(json.loads('{"layers":[' * 40 + "]}" * 40)), "limit on nesting"),
    "entity": (lambda: '<!DOCTYPE map [<!ENTITY a "aaaa">]><map>&a;</map>', "entities"),
    "outside entity": (lambda: '<!DOCTYPE map [<!ENTITY a SYSTEM "a.txt">]><map>&a;</map>', "entities"),
    "movingai": (lambda: "type octile\nheight 9000\nwidth 9000\nmap\n", "too many hexes"),
    "wesnoth": (lambda: "Gg," * 3000 + "\nGg" * 3000, "too many hexes"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_limits_refuse_before_the_memory_is_taken(tmp_path, name):
    make, cause = OVERSIZED[name]
    path = save(tmp_path, "big", make())
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            import_map(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
