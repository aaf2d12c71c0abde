import json

import pytest

from sim.cli import main
from sim.study import running
from tests.study.executors import InThisProcess
from tests.study.scenarios import saved, skirmish


class Command:
    """Runs `hexsim` in this process. `out` and `err` are what the last run printed."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments, code=0):
        returned = main([str(argument) for argument in arguments])
        self.out, self.err = self._capsys.readouterr()
        assert returned == code, self.err
        return self.out

    def json(self, *arguments):
        """Less the time, which alone may differ between runs."""
        result = json.loads(self(*arguments, "--json"))
        self.seconds = result.pop("seconds", None)
        return result

    def refused(self, *arguments):
        self(*arguments, code=2)
        return self.err


@pytest.fixture
def hexsim(capsys):
    return Command(capsys)


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    """Starting workers costs more than most tests' games, which are played here until `workers()`."""
    real = running._executor
    monkeypatch.setattr(running, "_executor", InThisProcess)
    return lambda: monkeypatch.setattr(running, "_executor", real)


@pytest.fixture
def scenario(tmp_path):
    return saved(skirmish(), tmp_path / "skirmish.toml")
