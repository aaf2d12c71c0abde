from tests.cli.conftest import hexsim

__all__ = ["hexsim"]
