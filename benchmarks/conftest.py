import pytest

from sim.bench.contests import Course
from sim.bench.workloads import SETTINGS


def pytest_addoption(parser):
    parser.addoption("--map", action="append", help="a bundled map or a size; default: all four")


def pytest_generate_tests(metafunc):
    if "map_name" in metafunc.fixturenames:
        names = metafunc.config.getoption("--map") or [SETTINGS["real_map"], "64", "256", "1024"]
        metafunc.parametrize("map_name", names, scope="session")


@pytest.fixture(scope="session")
def course(map_name):
    return Course(map_name)
