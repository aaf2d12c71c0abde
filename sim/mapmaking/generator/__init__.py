"""Maps from a seed, in the features of any ruleset's palette."""

from sim.mapmaking.generator.generate import generate_map

__all__ = ["generate_map"]
