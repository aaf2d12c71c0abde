"""A reader that stops early, as `head` does, costs no file."""

import io
import sys

import pytest

from sim.cli import main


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
