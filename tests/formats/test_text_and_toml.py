import codecs
from pathlib import Path

import pytest

from sim.core.errors import InputError, InputWarning
from sim.core.report import Report
from sim.formats import bundled, limits
from sim.formats.text import read_bytes, read_text
from sim.formats.toml import check_format, read_toml


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_mark_or_utf8_outranks_the_encoding_key(saved, encoding):
    assert read_text(saved("北平\r\né\r".encode(encoding)), "cp1251") == "北平\né\n"


def test_the_encoding_key_outranks_windows_1252(saved):
    assert read_text(saved("北平".encode("gbk")), "gbk") == "北平"
    with pytest.warns(InputWarning, match="Windows-1252.*`encoding` key"):
        assert read_text(saved("Lô €".encode("cp1252"))) == "Lô €"


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", None, "not text, but a picture"),
        (b"RIFF\x81\x02\0\0WEBP", None, "other binary file$"),
        (b"a\n\x81 ", "gbk", ":2: cannot be read as gbk"),
        ("a = 1".encode("utf-16-le"), None, "UTF-16 with no byte-order mark"),
        (b"a\n\x1b[32m", None, ":2: .*control character"),
        (b"a\n\x81", None, ":2: cannot be read as cp1252"),
        (codecs.BOM_UTF8 + b"\xe9", None, "cannot be read as utf-8"),
        (b"\xe9", "gbx", "did you mean 'gbk'"),
        (b"\xe9", "ANSI", "depends on the computer"),
        (b"\xe9", "zlib", "unknown encoding"),
    ],
)
def test_what_is_not_text_is_refused(saved, content, encoding, message):
    with pytest.raises(InputError, match=message):
        read_text(saved(content), encoding)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-16-le", "UTF_16_BE", "latin-1", "Shift_JIS", "mac_roman", "cp850"])
@pytest.mark.parametrize("text", ["", "plain\n", "§ 5\n"])
def test_any_named_encoding_is_read(saved, encoding, text):
    assert read_text(saved(text.encode(encoding)), encoding) == text


def test_what_is_not_a_readable_file_is_refused(saved):
    path = saved("12345")
    for wrong, message in (
        (path.parent, "folder"),
        (path.with_stem("fil"), "mean 'file.toml'"),
        ("\0", "name"),
    ):
        with pytest.raises(InputError, match=message):
            read_text(wrong)
    with pytest.raises(InputError, match="too large"):
        read_bytes(path, limit=4)


def test_toml_may_name_its_own_encoding(saved):
    assert read_toml(saved('encoding = "gbk"\r\nname = "北平"'.encode("gbk")))[0]["name"] == "北平"


@pytest.mark.filterwarnings("error")
def test_xml_may_name_its_own_encoding(saved):
    text = '<?xml version="1.0" encoding="GBK"?><map name="北平"/>'
    assert read_text(saved(text.encode("gbk"))) == text


@pytest.mark.parametrize("text", ['<?xml version="1.0"?>', '{ "width": 3 }', "type octile", "Gg, Gg^Fp, Ww"])
def test_another_tools_map_is_sent_to_the_importer(saved, text):
    with pytest.raises(InputError, match="hexsim map import"):
        read_toml(saved(text))


def test_a_bundled_file_is_read_as_a_copy_of_it_would_be(saved):
    for kind in ("scenario", "map", "ruleset"):
        own = bundled.locate(kind, bundled.bundled_names(kind)[0])
        copy = saved(own.read_bytes())
        assert bundled.is_bundled(own) and not bundled.is_bundled(copy)
        assert read_toml(own)[0] == read_toml(copy)[0]


def test_accents_are_composed(saved):
    assert read_toml(saved('name = "Lo\u0302"'))[0] == {"name": "Lô"}


DOCUMENT = """\
title = "a [b] = # c"   # [not.a.table]
when = 1937-07-07 12:00:00.5
[map.hexes]
town = [
    "0101", # one, "two"
    ["a",
     'b'],
]
"odd.\\u006bey".inner = { x = 1.5, y = [{ z = 2 }] }
picture = '''
..
[]
'''
[[units]]
at = "x"
[[units]]
id = ""
[[units.steps]]
[[units.steps]]
size = 1
[units.more]
deep = true
"""


@pytest.mark.parametrize(
    ("place", "line"),
    [
        (("when",), 2),
        (("map",), 3),
        (("map", "hexes", "town", 0), 5),
        (("map", "hexes", "town", 1, 1), 7),
        (("map", "hexes", "odd.key", "inner", "y", 0, "z"), 9),
        (("map", "hexes", "picture", 1), 12),
        (("units", 0, "at"), 15),
        (("units", 1, "at"), 16),
        (("units", 1, "steps", 1, "size"), 20),
        (("units", 1, "more", "deep"), 22),
        (("absent",), None),
    ],
)
def test_places_have_lines(saved, place, line):
    assert read_toml(saved(DOCUMENT))[1].find_line(place) == line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b = flat", "put text in quotes"),
        ("b = [0101]", "labels and fractions in quotes"),
        ("b = “flat”", "straight quotes"),
        ('b = "C:\\maps"', "write a path with /"),
        ("b =\u00a01", "no-break"),
        ("Lô = 1", "key with spaces or accents"),
        ("a = 2", "only once"),
        ("b = [", "not valid TOML"),
        ("b = " + "[" * 5000, "nested too deeply"),
        ("b." * 5000 + "b = 1", "nested too deeply"),
        ("b." * 20 + "b = " + "[" * 20 + "]" * 20, "nested too deeply"),
        ("b = 0x" + "f" * 5000, "too many digits"),
    ],
    ids=lambda value: value[:20],
)
def test_syntax_errors_have_a_line_and_advice(saved, text, message):
    with pytest.raises(InputError, match=f"file.toml:2: .*{message}"):
        read_toml(saved(f"a = 1\n{text}\n"))


@pytest.mark.parametrize(("given", "message"), [(2, "upgrade hexsim"), (True, "be 1"), (None, "required")])
def test_other_formats_are_refused(given, message):
    report = Report()
    assert check_format({"format": 1}, report)
    assert not check_format({"format": given}, report)
    assert [message in problem.cause for problem in report.problems] == [True]


def test_names_are_bundled_and_all_else_is_a_path():
    folder = Path("games")
    for value, path in ("a.toml", "a.toml"), ("x/a", "x/a"), ("x\\a", "x/a"), (Path("a"), "a"):
        assert bundled.locate("map", value, folder) == folder / path
    name = bundled.bundled_names("map")[0]
    assert bundled.locate("map", name, folder).is_file()
    with pytest.raises(InputError, match=f"did you mean '{name}'"):
        bundled.locate("map", name + "x")


def test_limits_lie_above_real_use():
    assert limits.check_map_size(2048, 2048)
    assert limits.check_unit_count(20_000)
    with pytest.raises(InputError, match=r"big\.tmx: too many hexes"):
        limits.check_map_size(3000, 3000, "big.tmx")
