"""From a picture of a map to a board. The modules here need the `images` extra."""
