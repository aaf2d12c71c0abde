import json
import math

import pytest

import sim
from sim.bench import contests, peers, play
from sim.bench.movingai import run_queries
from sim.bench.timing import Trial, best_times
from sim.cli import main
from sim.game.questions import position_of
from tests.shared_data import DATA, needs_data


def benchmark_files(folder, rows, queries):
    size = f"height {len(rows)}\nwidth {len(rows[0])}"
    (folder / "small.map").write_text(f"type octile\n{size}\nmap\n" + "\n".join(rows) + "\n")
    lines = ["\t".join(map(str, (0, "small.map", len(rows[0]), len(rows), *query))) for query in queries]
    (folder / "small.map.scen").write_text("\n".join(["version 1", *lines]) + "\n")
    return folder / "small.map.scen"


@pytest.mark.parametrize(
    ("rows", "length"),
    [
        (["..", ".."], math.sqrt(2)),
        ([".S", "G."], math.sqrt(2)),
        ([".@", ".."], 2),
        (["..", "T."], 2),
        ([".W", ".."], 2),
        (["WW", "WW"], math.sqrt(2)),
    ],
)
def test_a_diagonal_cuts_no_corner(tmp_path, rows, length):
    result = run_queries(benchmark_files(tmp_path, rows, [(0, 0, 1, 1, length)]))
    assert (result.queries, result.matched) == (1, 1)


def test_a_wrong_length_and_no_way_are_misses(tmp_path, capsys):
    path = benchmark_files(tmp_path, ["..O."], [(0, 0, 1, 0, 1), (0, 0, 1, 0, 1.02), (0, 0, 3, 0, 3)])
    assert main(["bench", "movingai", str(path), "--json"]) == 1
    result = json.loads(capsys.readouterr().out)
    assert (result["queries"], result["matched"]) == (3, 1)
    assert [(miss["query"], miss["found"]) for miss in result["misses"]] == [(2, 1), (3, None)]


def test_an_unknown_character_is_refused(tmp_path):
    with pytest.raises(sim.InputError, match=r"small\.map.*'#'"):
        run_queries(benchmark_files(tmp_path, [".#"], [(0, 0, 1, 0, 1)]))


@needs_data
@pytest.mark.parametrize("name", ["arena", "den312d", "Berlin_0_256"])
def test_published_lengths(name):
    result = run_queries(DATA / "movingai" / f"{name}.map.scen")
    assert result.matched == result.queries > 100


def test_a_peer_that_answers_differently_stops_the_benchmark(monkeypatch):
    monkeypatch.setattr(contests, "installed_peers", lambda: ["networkx"])
    assert ("networkx", "Dijkstra") in contests.Course("32").distances.trials

    course = contests.Course("32")
    course.edges.ticks[:] += 1
    for work in ("distances", "route"):
        with pytest.raises(contests.Disagreement, match=work):
            getattr(course, work)


@pytest.mark.parametrize(
    "library", [name for name in ("networkx", "scipy") if name in peers.installed_peers()]
)
def test_a_wrong_reach_of_the_last_unit_is_caught_by_each_method(library):
    course = contests.Course("32")
    course.nodes[-1] = course.nodes[0]
    for method, search in peers.make_peer(library, course.edges).reach.items():
        course.peers = {library: peers.Peer({method: search}, {}, {})}
        with pytest.raises(contests.Disagreement, match="reach_all"):
            _ = course.reach_all


def test_the_move_before_a_supply_map_works_nothing_out_for_it():
    trial = contests.supply_contest("32").trials[contests.OURS]
    trial.run(trial.prepare())
    assert not [
        key
        for on, shelf in position_of(trial.prepare())._shelves.items()
        for key in shelf
        if key == ("zone set", 1)
    ]


def test_a_run_of_decisions_holds_as_many_as_its_yardstick(monkeypatch):
    monkeypatch.setattr(contests, "installed_peers", lambda: ["networkx"])
    ours, yardstick = play.decision_contest(contests.Course("32")).trials.values()
    for _ in range(2):
        assert len(ours.run(ours.prepare())) == ours.count == yardstick.count


def test_the_first_routes_start_with_nothing_prepared(monkeypatch):
    monkeypatch.setattr(contests, "installed_peers", list)
    trial, prepared = contests.Course("32").first_routes.trials[contests.OURS], []
    monkeypatch.setattr("sim.paths.field.stripes_if_quicker", lambda *_: prepared.append(1))
    for runs in (1, 2):
        game = trial.prepare()
        assert len(prepared) == runs - 1
        assert len(trial.run(game)) == trial.count == 200
        assert len(prepared) == runs


def test_networkx_is_always_a_peer():
    assert "networkx" in peers.installed_peers()


def test_every_run_gets_its_own_preparation():
    prepared, seen = iter(range(1000)), []
    best_times({"only": Trial(seen.append, prepare=lambda: next(prepared))}, 0)
    assert seen == list(range(len(seen))) != []
