"""A reader that stops early, as `head` does, costs no file."""

import io
import sys
from pathlib import Path

import pytest

from sim.cli import main
from sim.core.atomic import write_atomically


class ReaderGone(Exception):
    pass


class Closed(io.StringIO):
    def write(self, text):
        raise ReaderGone


@pytest.mark.parametrize(
    "command",
    [
        "batch river-crossing --games 2 --workers 1 --agent passive --html out.html",
        "run river-crossing --agent passive --log out.jsonl",
        "route river-crossing 5-div Hokow --json --image out.svg",
        "reach river-crossing 5-div --image out.svg",
        "route river-crossing 5-div 0801 --image out.svg",
        "supply river-crossing 5-div --image out.svg",
        "supply river-crossing --image out.svg",
        "map generate --size 12 --out out.toml",
    ],
)
def test_files_are_written_before_anything_is_printed(command, tmp_path, monkeypatch):
    arguments = command.split()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(ReaderGone):
        main(arguments)
    assert (tmp_path / arguments[-1]).stat().st_size


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(monkeypatch, capsys):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert main(["list"]) == 1
    assert capsys.readouterr().err == "error: No space left on device\n"


def test_no_standard_output_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["list"]) == 1
    assert capsys.readouterr().err == "error: standard output is closed\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_file_is_written_through_its_link_and_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)
