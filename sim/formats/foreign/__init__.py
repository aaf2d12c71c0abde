"""Other tools' maps: Tiled, Battle for Wesnoth and Moving AI in; Tiled and GraphML out."""

from sim.formats.foreign.graphml import write_graphml
from sim.formats.foreign.importing import Imported, import_map
from sim.formats.foreign.tiled.export import export_tiled

__all__ = ["Imported", "export_tiled", "import_map", "write_graphml"]
