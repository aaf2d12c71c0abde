import pytest


def pytest_configure(config):
    """Compile the kernels once, before the workers start and would each do it."""
    if not hasattr(config, "workerinput"):
        from sim import paths

        paths.warm_up()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Start the manual's pages first: they are the longest tests, and would otherwise finish last."""
    items.sort(key=lambda item: item.path.name != "test_docs.py")
