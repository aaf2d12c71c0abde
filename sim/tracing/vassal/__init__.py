"""VASSAL modules: a board's grid, labels and picture."""

from sim.tracing.vassal.importing import Chooser, import_module

__all__ = ["Chooser", "import_module"]
