from fractions import Fraction

import networkx
import pytest

from sim.core.errors import InputError
from sim.formats.foreign import write_graphml


def test_costs_stay_exact_and_the_graph_is_untouched(tmp_path):
    graph = networkx.DiGraph()
    graph.add_edge("0101", "A<&>", cost=Fraction(1, 3), weight=1 / 3)
    graph.add_edge("A<&>", "0101", cost=Fraction(2), weight=2.0)
    graph.add_node("0909")
    write_graphml(graph, tmp_path / "moves.graphml")
    back = networkx.read_graphml(tmp_path / "moves.graphml")
    assert list(back) == ["0101", "A<&>", "0909"]
    assert back["0101"]["A<&>"] == {"cost": "1/3", "weight": 1 / 3}
    assert back["A<&>"]["0101"] == {"cost": "2", "weight": 2.0}
    assert graph["0101"]["A<&>"]["cost"] == Fraction(1, 3)


def test_a_failure_leaves_the_old_file(tmp_path):
    path = tmp_path / "moves.graphml"
    path.write_text("old")
    with pytest.raises(InputError, match="XML cannot hold"):
        write_graphml(networkx.DiGraph([("a\a", "b")]), path)
    assert path.read_text() == "old"
