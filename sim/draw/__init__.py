"""Pictures of boards and of what stands on them. Takes plain data and knows no rules."""

from sim.draw.counters import counter_svg, side_colours
from sim.draw.layout import geometry
from sim.draw.looks import Looks, parse_looks
from sim.draw.picture import legend_svg, map_svg, svg_text, write_image
from sim.draw.scene import Counter, Scene

__all__ = [
    "Counter",
    "Looks",
    "Scene",
    "counter_svg",
    "geometry",
    "legend_svg",
    "map_svg",
    "parse_looks",
    "side_colours",
    "svg_text",
    "write_image",
]
