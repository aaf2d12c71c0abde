"""Imported by the process that workers are forked from, so that each starts with its kernels loaded."""

import io
from contextlib import redirect_stderr, suppress
from importlib import import_module

from sim.core.errors import InputError
from sim.paths import warm_up

import_module("pebble")
import_module("sim.study.host")
import_module("sim.agents.search")
# The command itself says when kernels are being compiled, or why they cannot be.
with redirect_stderr(io.StringIO()), suppress(InputError):
    warm_up()
