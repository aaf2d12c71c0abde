"""The options of the commands that draw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
WidthOption = Annotated[
    int | None, typer.Option("--width", metavar="PIXELS", min=100, max=8000, help="The width of a PNG.")
]

_SHOWN_WHOLE = 400  # hexes


@dataclass(frozen=True)
class Picture:
    """A picture that was asked for, of what is in `source`."""

    source: str
    path: Path
    crop: Sequence[str]
    width: int | None

    def draw(self, scene: "Scene") -> None:
        """A small map is shown whole, whatever the scene's focus, unless the user crops it."""
        from sim.cli.sources import argument
        from sim.draw import write_image
        from sim.draw.backdrop import with_picture_beside

        scene = replace(scene, board=with_picture_beside(scene.board, self.source))
        with argument(self.source, "--crop"):
            for label in self.crop:
                scene.board.index(label)
        focus = self.crop or (scene.focus if scene.board.present.sum() > _SHOWN_WHOLE else ())
        with argument(self.source, ""):
            write_image(replace(scene, focus=focus), self.path, self.width)
        tell(f"Wrote {self.path}")


def picture_of(
    source: str, image: Path | None, crop: Sequence[str] | None = None, width: int | None = None
) -> Picture | None:
    """The options, checked before any work is done."""
    if crop and not image:
        raise InputError.of("there is no picture to crop: add --image FILE", place="--crop")
    if width and not (image and image.suffix.lower() == ".png"):
        raise InputError.of("only a PNG has a width: give --image FILE.png", place="--width")
    check_outputs(image, inputs=[source], suffixes=(".svg", ".png"))
    return Picture(source, image, crop or (), width) if image else None
