import pytest

from sim.bench.contests import Course
from sim.bench.movement import DEFAULT_SIZES, MAIN_SIZE, maps_for


def pytest_addoption(parser):
    parser.addoption("--map", action="append", help="a bundled map, a size or 'patchwork'; default: all five")
    parser.addoption("--release", help="a checkout of the release, for test_release.py to measure against")


def map_names(config):
    return config.getoption("--map") or maps_for(DEFAULT_SIZES)


def pytest_generate_tests(metafunc):
    if "map_name" in metafunc.fixturenames:
        metafunc.parametrize("map_name", map_names(metafunc.config), scope="session")


@pytest.fixture(scope="session")
def sizes(pytestconfig):
    return [int(name) for name in map_names(pytestconfig) if name.isdigit()] or [MAIN_SIZE]


@pytest.fixture(scope="session")
def course(map_name):
    return Course(map_name)
