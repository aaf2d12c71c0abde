import json
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import tomli_w

from sim.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def hexsim(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])

    def run(line, exits=0):
        ran = Ran(main(shlex.split(line)), *capsys.readouterr())
        assert ran.code == exits, ran
        return ran

    return run


@pytest.fixture
def ford(hexsim):
    """Writes ford.toml, with any keys replaced: a corridor with a road, a river and one defended town."""

    def write(**changes):
        scenario = {
            "format": 1,
            "name": "Ford",
            "rules": "war-of-the-suns",
            "sides": ["red", "blue"],
            "turns": 2,
            "map": {
                "grid": "flat",
                "columns": 1,
                "rows": 7,
                "places": {"Bridgend": "0105"},
                "hexes": {"town": ["0105"]},
                "hexsides": {"road": ["0101-0102-0103"], "big-river": ["0104-0105"]},
            },
            "control": {"red": ["0101"]},
            "supply": {"red": {"unlimited": ["0101"]}},
            "victory": {"objectives": {"Bridgend": 3}},
            "units": [
                {"id": "r1", "side": "red", "type": "infantry", "strength": 8, "move": 4, "at": "0102"},
                {"id": "b1", "side": "blue", "type": "infantry", "strength": 2, "move": 4, "at": "0105"},
                {"id": "r2", "side": "red", "type": "infantry", "strength": 1, "move": 1, "at": "0107"},
            ],
        }
        Path("ford.toml").write_text(tomli_w.dumps(scenario | changes), encoding="utf-8")
        return scenario

    write()
    return write
