"""What can be chosen about an exported image. Importing this loads no Qt."""

from typing import Literal

from msgspec import Struct

from tot_gui.errors import InputError

IMAGE_ENDINGS = (".png", ".svg", ".pdf")
SMALLEST_SCALE, LARGEST_SCALE = 0.25, 8.0

Theme = Literal["light", "dark", "transparent"]
Pruned = Literal["show", "fold", "hide"]


class ImageOptions(Struct, frozen=True):
    scale: float = 2.0  # pixels of a PNG for each pixel of the canvas at 100%
    subtree: str | None = None  # a thought's id, label or text
    best_path: bool = False
    theme: Theme = "light"
    pruned: Pruned = "show"
    top_down: bool = False
    full_text: bool = False
    title: bool = True
    legend: bool = True
    weights: bool = True

    def __post_init__(self) -> None:
        if not SMALLEST_SCALE <= self.scale <= LARGEST_SCALE:
            raise InputError(
                f"The scale is {self.scale:g}, "
                f"but must be from {SMALLEST_SCALE:g} to {LARGEST_SCALE:g}."
            )
