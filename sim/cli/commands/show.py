"""`show`: a position or a map, as a picture or in words."""

from typing import Annotated

import typer

from sim.cli.common import JsonOption, print_json
from sim.cli.pictures import CropOption, ImageOption, WidthOption, picture_of
from sim.core.errors import InputError


def register(app: typer.Typer) -> None:
    app.command("show")(show)


def show(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO_OR_MAP", help="A bundled name, a file, or a log for its last position."
        ),
    ],
    image: ImageOption = None,
    side: Annotated[
        str | None, typer.Option("--side", metavar="SIDE", help="Only what this side knows, under fog.")
    ] = None,
    crop: CropOption = None,
    width: WidthOption = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Draw the terrain as the file has it, not the map's own picture.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Draw a scenario or a map, or list what is on it."""
    picture = picture_of(source, image, crop, width)
    from sim.board import Board
    from sim.cli.answers import contents, maps
    from sim.cli.sources import argument, open_game_or_map
    from sim.draw import Scene
    from sim.draw.scenes import scene_of

    found = open_game_or_map(source)
    if isinstance(found, Board):
        if side is not None:
            raise InputError.of("this is a map, which has no sides; give a scenario", source, "--side")
        if picture:
            picture.draw(Scene(found, title=found.name, plain=plain))
        if as_json:
            print_json(maps.map_record(found))
        elif not picture:
            maps.print_map(found)
        return
    with argument(source, "--side"):
        position = found if side is None else found.observe(side)
    if picture:
        picture.draw(scene_of(position, plain=plain))
    if as_json:
        print_json(contents.position_record(position))
    elif not picture:
        contents.print_position(position)
