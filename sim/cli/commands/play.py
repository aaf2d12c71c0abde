"""`hexsim play`."""

import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from sim.cli.common import AgentOption, NoBrowserOption, PortOption, check_outputs, parse_agents, say, tell
from sim.core.extras import require_extra


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    source: Annotated[
        str, typer.Argument(metavar="SCENARIO_OR_LOG", help="A scenario to start, or a log to go on with.")
    ],
    side: Annotated[
        list[str] | None,
        typer.Option(
            "--side", metavar="SIDE", help="A side that a person plays. Default: the first free one."
        ),
    ] = None,
    agent: AgentOption = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="Fixes the dice. Default: new ones each game.")
    ] = None,
    port: PortOption = 0,
    log: Annotated[
        Path | None,
        typer.Option("--log", metavar="FILE", help="Where to save. Default: named after the scenario."),
    ] = None,
    no_browser: NoBrowserOption = False,
) -> None:
    """Play in the browser, against an agent or taking turns."""
    require_extra("web", "playing in the browser", "starlette", "uvicorn")
    from sim.cli.sources import is_log
    from sim.web.saving import Save
    from sim.web.seating import choose_players, new_game, resumed_game
    from sim.web.server import address, listen, serve
    from sim.web.table import Table

    check_outputs(log)
    start = resumed_game(Path(source), seed) if is_log(source) else new_game(source, seed)
    game = start.game
    players = choose_players(start, side or [], *_agents(agent, game.sides))
    with listen(port) as listener:
        table = Table(game, players, lambda: Save.begin(game, players, log, start.log), tell)
        say(f"{game.name}: {', '.join(f'{each} ({player})' for each, player in players.items())}")
        say(f"Play at {address(listener)}")
        say(f"The game is saved in {table.save.path} after each action. Ctrl+C stops the server.")
        sys.stdout.flush()
        try:
            serve(table, listener, open_browser=not no_browser)
        finally:
            say(f"\n{table.save_trouble or _how_to_go_on(table.save.path, players, table.game.over)}")


def _how_to_go_on(log: Path, players: Mapping[str, str], over: bool) -> str:
    if over:
        return f"To watch the game again: {shlex.join(['hexsim', 'replay', str(log), '--html', 'game.html'])}"
    own_code = [f"--agent={side}={name}" for side, name in players.items() if ":" in name.split(",")[0]]
    return f"To go on with this game: {shlex.join(['hexsim', 'play', str(log), *own_code])}"


def _agents(options: list[str] | None, sides: tuple[str, ...]) -> tuple[dict[str, str], str | None]:
    """The agents given to a side by name, and any given bare for the other sides."""
    every = parse_agents(options, sides)
    named = {option.partition("=")[0].strip() for option in options or ()} & set(sides)
    others = [every[side] for side in sides if side not in named and len(options or ()) > len(named)]
    return {side: every[side] for side in named}, others[0] if others else None
