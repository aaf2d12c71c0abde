"""The options of the commands that draw."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.common import check_outputs, tell
from sim.core.errors import InputError

if TYPE_CHECKING:
    from sim.draw import Scene

ImageOption = Annotated[
    Path | None, typer.Option("--image", metavar="FILE", help="Write a picture, as .svg or .png.")
]
CropOption = Annotated[
    list[str] | None,
    typer.Option("--crop", metavar="HEX", help="Crop the picture to these hexes or places; may be repeated."),
]

_SHOWN_WHOLE = 400  # hexes


def check_image(image: Path | None, source: str, crop: Sequence[str] | None = None) -> None:
    if crop and not image:
        raise InputError.of("there is no picture to crop: add --image FILE", place="--crop")
    check_outputs(image, inputs=[source], suffixes=(".svg", ".png"))


def draw(scene: "Scene", image: Path, source: str, crop: Sequence[str] | None = None) -> None:
    """A small map is shown whole, whatever the scene's focus, unless the user crops it."""
    from sim.cli.sources import argument
    from sim.draw import write_image

    with argument(source, "--crop"):
        for label in crop or ():
            scene.board.index(label)
    focus = crop or (scene.focus if scene.board.present.sum() > _SHOWN_WHOLE else ())
    with argument(source, ""):
        write_image(replace(scene, focus=focus), image)
    tell(f"Wrote {image}")
