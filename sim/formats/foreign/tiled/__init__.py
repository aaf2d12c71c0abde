"""Maps of the Tiled editor, as TMX or JSON."""
