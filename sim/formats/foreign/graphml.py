"""The movement graph as GraphML."""

import io
import os
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from sim.core.atomic import write_atomically
from sim.formats.foreign.xmltext import require_xml_text

if TYPE_CHECKING:
    import networkx


def write_graphml(graph: "networkx.DiGraph[Any]", path: str | os.PathLike[str]) -> None:
    """GraphML has no fractions, so an edge's exact `cost` is written as text such as "1/3"."""
    import networkx

    written = graph.copy()
    for _, _, step in written.edges(data=True):
        if "cost" in step:
            step["cost"] = str(Fraction(step["cost"]))
    content = io.BytesIO()
    networkx.write_graphml_xml(written, content)
    require_xml_text(content.getvalue().decode(), path)
    write_atomically(path, content.getvalue())
