"""Optional dependencies."""

from importlib.util import find_spec

from sim.core.errors import MissingExtra


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say in one line what to install, unless every module is there."""
    if any(find_spec(module) is None for module in modules):
        raise MissingExtra(
            f'{purpose} needs the {extra} extra: in hexsim\'s folder, run pip install ".[{extra}]"'
        )
