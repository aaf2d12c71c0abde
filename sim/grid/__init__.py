"""Hex and square geometry, and the labels printed on a map."""

from sim.grid.geometry import Grid
from sim.grid.labels import Labels

__all__ = ["Grid", "Labels"]
