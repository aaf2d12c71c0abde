"""The state of a game, and the overlays that units and control put on the terrain."""
