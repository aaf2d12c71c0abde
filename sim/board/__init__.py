"""Terrain, hexside and region layers. What they do is the ruleset's business."""

from sim.board.board import Board

__all__ = ["Board"]
