"""`reach`, `route`, `supply`, `odds` and `sight`: questions about a position, answered with their reasons."""

from typing import Annotated

import typer

from sim.cli.common import BAD_INPUT, JsonOption, print_json, print_reasons, print_refusal, say, wrapped
from sim.cli.pictures import CropOption, ImageOption, WidthOption, picture_of
from sim.core.errors import IllegalAction, InputError

PositionArgument = Annotated[
    str,
    typer.Argument(metavar="SCENARIO", help="A bundled scenario, a file, or a log for its last position."),
]
UnitArgument = Annotated[str, typer.Argument(metavar="UNIT", help="A unit's id; 'hexsim show' lists them.")]
HexArgument = Annotated[str, typer.Argument(metavar="HEX", help="A label or a place name.")]
MoveOption = Annotated[
    list[str] | None,
    typer.Option("--move", metavar="UNIT=HEX", help="Make this move first, by the rules; may be repeated."),
]


def register(app: typer.Typer) -> None:
    for command in (reach, route, supply, odds, sight):
        app.command(command.__name__)(command)


def reach(
    scenario: PositionArgument,
    unit: UnitArgument,
    every_hex: Annotated[bool, typer.Option("--all", help="A line for each hex, however many.")] = False,
    image: ImageOption = None,
    crop: CropOption = None,
    width: WidthOption = None,
    as_json: JsonOption = False,
) -> None:
    """Where a unit can go, at what cost, and why."""
    picture = picture_of(scenario, image, crop, width)
    from sim.cli.answers.reach import print_reach, reach_answer, reach_scene
    from sim.cli.sources import open_game, view_of_unit

    view = view_of_unit(open_game(scenario), scenario, unit)
    answer = reach_answer(view, unit)
    if picture:
        picture.draw(reach_scene(view, answer))
    if as_json:
        print_json(answer)
    else:
        print_reach(view, answer, every_hex)


def route(
    scenario: PositionArgument,
    unit: UnitArgument,
    hex: HexArgument,
    image: ImageOption = None,
    crop: CropOption = None,
    width: WidthOption = None,
    as_json: JsonOption = False,
) -> None:
    """A unit's cheapest way to a hex, step by step."""
    picture = picture_of(scenario, image, crop, width)
    from sim.cli.answers import route as answers
    from sim.cli.sources import hex_label, open_game, view_of_unit

    view = view_of_unit(open_game(scenario), scenario, unit)
    goal = hex_label(view, scenario, hex)
    try:
        answer = answers.route_answer(view, unit, goal)
    except IllegalAction as refusal:
        if not (approach := answers.approach_answer(view, unit, goal)):
            raise
        if picture:
            picture.draw(answers.route_scene(view, approach))
        print_refusal(refusal, as_json, approach=approach)
        if not as_json:
            answers.print_approach(view, approach, goal)
        raise typer.Exit(BAD_INPUT) from None
    if picture:
        picture.draw(answers.route_scene(view, answer))
    if as_json:
        print_json(answer)
    else:
        answers.print_route(view, answer)


def supply(
    scenario: PositionArgument,
    unit: Annotated[str | None, typer.Argument(metavar="[UNIT]", help="By default, every unit.")] = None,
    side: Annotated[
        str | None,
        typer.Option("--side", metavar="SIDE", help="Only this side. A picture is by default of the first."),
    ] = None,
    move: MoveOption = None,
    image: ImageOption = None,
    crop: CropOption = None,
    width: WidthOption = None,
    as_json: JsonOption = False,
) -> None:
    """Who is in supply; or a unit's line, and what cuts it."""
    picture = picture_of(scenario, image, crop, width)
    if unit is not None and side is not None:
        raise InputError.of("give a unit or a side, not both", place="--side")
    from sim.cli.answers import supply as answers
    from sim.cli.sources import argument, open_game, view_of_unit

    game = open_game(scenario, move)
    if unit is None:
        with argument(scenario, "--side"):
            view = game.observe(game.sides[0] if side is None else side)
        units = answers.all_supply(game, side)
        if picture:
            picture.draw(answers.side_supply_scene(view))
        return print_json({"units": units}) if as_json else answers.print_all_supply(game, units)
    view = view_of_unit(game, scenario, unit)
    answer = answers.supply_answer(view, unit)
    if picture:
        picture.draw(answers.supply_scene(view, answer))
    return print_json(answer) if as_json else answers.print_supply(view, answer)


def odds(
    scenario: PositionArgument,
    hex: HexArgument,
    units: Annotated[list[str], typer.Argument(metavar="UNIT...", help="The attackers' ids.")],
    move: MoveOption = None,
    also: Annotated[
        list[str] | None,
        typer.Option("--also", metavar="HEX", help="Another hex in the battle; may be repeated."),
    ] = None,
    defender: Annotated[
        list[str] | None,
        typer.Option(
            "--defender", metavar="UNIT", help="Attack only this part of the stack; may be repeated."
        ),
    ] = None,
    column: Annotated[str | None, typer.Option("--column", metavar="ODDS", help="A lower column.")] = None,
    table: Annotated[str | None, typer.Option("--table", metavar="NAME", help="Another table.")] = None,
    as_json: JsonOption = False,
) -> None:
    """The exact chances of an attack on a hex, and why."""
    from sim.cli.answers.odds import odds_answer, print_odds
    from sim.cli.sources import hex_label, open_game, view_of_unit

    game = open_game(scenario, move)
    view, *_ = (view_of_unit(game, scenario, unit) for unit in units)
    hexes = [hex_label(view, scenario, each) for each in (hex, *(also or ()))]
    answer = odds_answer(view, units, hexes, column, table, defender or ())
    if as_json:
        print_json(answer)
    else:
        print_odds(view, answer)


def sight(
    scenario: PositionArgument,
    start: Annotated[str, typer.Argument(metavar="FROM", help="A label or a place name.")],
    end: Annotated[str, typer.Argument(metavar="TO", help="Likewise.")],
    as_json: JsonOption = False,
) -> None:
    """Whether one hex can be seen from another, and what blocks the line."""
    from sim.cli.answers.words import listed, place
    from sim.cli.sources import hex_label, open_game

    game = open_game(scenario)
    view = game.observe(game.side)
    ends = [hex_label(view, scenario, each) for each in (start, end)]
    line = view.line_of_sight(*ends)
    if as_json:
        return print_json(line)
    through = f", by way of {listed(line.hexes)}," if line.hexes else ""
    verdict = "clear" if line.clear else "blocked"
    say(wrapped(f"The line from {place(view, ends[0])} to {place(view, ends[1])}{through} is {verdict}."))
    return print_reasons(line.reasons)
