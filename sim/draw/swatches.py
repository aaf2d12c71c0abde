"""A board's looks boiled down for another tool's tiles."""

from sim.draw.looks import HexLook, HexsideLook, resolve
from sim.draw.scene import Scene
from sim.draw.sheet import looks_of


def swatches(scene: Scene) -> tuple[dict[str, str], set[str]]:
    """One colour for each feature, and the hexside features that run across their hexsides."""
    overrides = looks_of(scene)
    hexes = resolve(HexLook, scene.board.terrain, overrides)
    hexsides = resolve(HexsideLook, scene.board.hexsides, overrides)
    colours = {name: look.colour for name, look in hexsides.items()}
    colours |= {name: look.fill or look.colour for name, look in hexes.items()}
    return colours, {name for name, look in hexsides.items() if look.course == "across"}
