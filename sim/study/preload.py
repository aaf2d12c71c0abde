"""Imported by the process that workers are forked from, so that each starts with its kernels loaded."""

import io
from contextlib import redirect_stderr
from importlib import import_module

from sim.paths import warm_up

import_module("sim.study.host")
with redirect_stderr(io.StringIO()):  # the command itself says when kernels are being compiled
    warm_up()
