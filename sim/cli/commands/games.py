"""`run` and `replay`."""

import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import (
    AgentOption,
    JsonOption,
    ScenarioArgument,
    SeedOption,
    check_outputs,
    parse_agents,
    print_json,
    progress,
    say,
    tell,
    wrapped,
)
from sim.cli.pictures import Picture, picture_of
from sim.core.errors import IllegalAction, InputError

if TYPE_CHECKING:
    from sim.agents.playing import Result
    from sim.formats.log import Log
    from sim.game.game import Game

HtmlOption = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Write a page that replays the game.")
]
FinalImageOption = Annotated[
    Path | None, typer.Option("--image", metavar="FILE", help="Draw the last position, as .svg or .png.")
]
AllOption = Annotated[bool, typer.Option("--all", help="Tell every battle and every loss.")]
QuietOption = Annotated[bool, typer.Option("--quiet", help="Print only the result.")]

_MOST_FRAMES = 12
_SCENARIO_PARTS = (".toml", ".csv", ".tsv", ".xlsx", ".xls", ".ods")


def register(app: typer.Typer) -> None:
    app.command("run")(run)
    app.command("replay")(replay)


def run(
    scenario: ScenarioArgument,
    agent: AgentOption = None,
    seed: SeedOption = 0,
    log: Annotated[
        Path | None, typer.Option("--log", metavar="FILE", help="Save the game, as JSON Lines.")
    ] = None,
    html: HtmlOption = None,
    image: FinalImageOption = None,
    everything: AllOption = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play a game between agents, and say who won and why."""
    picture = picture_of(scenario, image)
    _check_files(scenario, log, html, image)
    from sim.cli.sources import is_log
    from sim.formats.log import log_of, write_log
    from sim.formats.scenariofile import load

    if is_log(scenario):
        raise InputError.of("this is a log, not a scenario; 'hexsim replay' reads it", scenario)
    game = load(scenario, seed)
    agents = parse_agents(agent, game.sides)
    result = _play(game, agents)
    if log:
        write_log(game, log, agents, forfeit=result.forfeit)
        tell(f"Wrote {log}")
    if html:
        _write_page(log_of(game, agents, result.forfeit), html, game)
    _draw_ending(game, picture)
    _report(result, agents, everything, quiet, as_json)


def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file that 'hexsim run --log' wrote.")],
    html: HtmlOption = None,
    image: FinalImageOption = None,
    everything: AllOption = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Verify a log against the rules, and tell its game."""
    picture = picture_of(str(log), image)
    _check_files(str(log), None, html, image)
    from sim.formats.log import read_log
    from sim.formats.replay import verify

    record = read_log(log)
    if html:  # viewing runs no rules, so a log that no longer verifies can still be watched
        _write_page(record, html)
    game = verify(record)
    _draw_ending(game, picture)
    agents = record.header.get("agents")
    _report(
        _logged_result(game, record), agents if isinstance(agents, dict) else {}, everything, quiet, as_json
    )
    if not as_json:
        ending = "" if record.result else " The log stops short of its result line."
        say(wrapped(f"Verified: every action, roll and event agrees with the rules.{ending}"))


def _check_files(source: str, log: Path | None, html: Path | None, image: Path | None) -> None:
    check_outputs(log, html, image, inputs=[source])
    for path, suffix in ((log, ".jsonl"), (html, ".html")):
        if path and path.suffix.lower() in _SCENARIO_PARTS:
            raise InputError.of(f"that is a name for part of a scenario; use one ending in {suffix}", path)


def _play(game: "Game", agents: Mapping[str, str]) -> "Result":
    from sim.agents import playing

    with progress("Turn", game.turns) as reached, redirect_stdout(sys.stderr):  # an agent may print
        result = playing.run(game, agents, lambda game: reached(game.turn - 1))
    if result.forfeit and not isinstance(error := result.forfeit.error, IllegalAction):
        frames = traceback.extract_tb(error.__traceback__)[1:][-_MOST_FRAMES:]
        tell(f"warning: {agents[result.forfeit.side]} forfeits: {result.forfeit.reason}")
        for frame in frames:
            tell(f"  at {frame.filename}:{frame.lineno}, in {frame.name}: {frame.line}")
    return result


def _logged_result(game: "Game", log: "Log") -> "Result":
    from sim.agents.playing import Forfeit, Result

    if log.forfeit is None:
        return Result.of(game)
    side, reason = log.forfeit["side"], log.forfeit["reason"]
    return Result.forfeited(game, Forfeit(side, reason, RuntimeError(reason)))  # a log keeps no exception


def _write_page(log: "Log", path: Path, game: "Game | None" = None) -> None:
    from sim.web.replay_page import write_replay_page

    write_replay_page(log, path, None if game is None else game.board.image)
    tell(f"Wrote {path}")


def _draw_ending(game: "Game", picture: Picture | None) -> None:
    if picture:
        from sim.draw.scenes import scene_of

        picture.draw(scene_of(game))


def _report(
    result: "Result", agents: Mapping[str, str], everything: bool, quiet: bool, as_json: bool
) -> None:
    from sim.cli.answers.story import print_story
    from sim.core.words import counted
    from sim.formats.log import result_record

    game = result.game
    if as_json:
        score = {side: Fraction(points) for side, points in game.score.items()}
        about = {"scenario": game.name, "seed": game.seed, "agents": agents}
        ending = {"winner": result.winner, "verdict": result.verdict, "score": score}
        print_json({**about, **result_record(game, result.forfeit), **ending})
        return
    if not quiet:
        players = " against ".join(
            f"{side} ({agents[side]})" if side in agents else side for side in game.sides
        )
        say(wrapped(f"{game.name}: {players}, seed {game.seed}"))
        print_story(game, everything)
        say()
    standing = f"unfinished: turn {game.turn} of {game.turns}, {game.phasing_side} {game.phase}"
    say(wrapped(result.verdict or standing, "Result: "))
    say(f"{counted(game.turn, 'turn')}, {counted(game.decisions, 'decision')}, digest {game.digest}")
