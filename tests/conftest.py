import gc
import subprocess
import sys

import pytest

# The planner's kernels are registered after the searches', so it skips those.
_COMPILE_PLANNER = """
from sim.paths import compiling
compiling._loaders.clear()
import sim.agents.search
compiling.warm_up()
"""


def pytest_configure(config):
    """Compile the kernels once, on two cores, before the workers start and would each do it."""
    if not hasattr(config, "workerinput"):
        from sim import paths

        with subprocess.Popen([sys.executable, "-c", _COMPILE_PLANNER], cwd=config.rootpath):
            paths.warm_up()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start the manual's pages first: they are the longest tests, and would otherwise finish last."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")


def pytest_collection_finish():
    """Keep the collector from walking every module and collected test again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
