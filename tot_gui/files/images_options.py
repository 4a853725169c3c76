"""What can be chosen about an exported image. Importing this loads no Qt."""

from typing import Literal

from msgspec import Struct

from tot_gui.errors import InputError
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import shorten

IMAGE_ENDINGS = (".png", ".svg", ".pdf")
WEB_PAGE = ".html"
SMALLEST_SCALE, LARGEST_SCALE = 0.25, 8.0
LONGEST_CAPTION = 1000

Theme = Literal["light", "dark", "transparent"]
Pruned = Literal["show", "fold", "hide"]
PageName = Literal["slide", "a4", "column"]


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
    page: PageName | None = None
    caption: str = ""
    colour_by: tuple[str, ...] = ()  # a measure, such as ("score",)

    def __post_init__(self) -> None:
        if not SMALLEST_SCALE <= self.scale <= LARGEST_SCALE:
            raise InputError(
                f"The scale is {self.scale:g}, "
                f"but must be from {SMALLEST_SCALE:g} to {LARGEST_SCALE:g}."
            )
        if len(self.caption) > LONGEST_CAPTION:
            raise InputError(
                f"The caption has {len(self.caption):,} characters, "
                f"and the limit is {LONGEST_CAPTION:,}."
            )


def diagnosis_caption(record: Snapshot) -> str:
    """Empty if the session has no diagnosis."""
    found = record.diagnosis
    return shorten(found.in_full, LONGEST_CAPTION) if found else ""
