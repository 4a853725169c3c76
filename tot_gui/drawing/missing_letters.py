"""Says which of an image's characters no font has, as they are drawn as boxes."""

import unicodedata
from collections.abc import Iterable

from PySide6.QtGui import QTextLayout

from tot_gui.drawing.lettering import BODY, font
from tot_gui.thoughts.text import counted

_MOST_NAMED = 5


def describe_missing(letters: Iterable[str]) -> str:
    """Empty if none is missing. It gives code points, as the window cannot show them either."""
    missing = [each for each in letters if _is_visible(each) and not _has_glyph(each)]
    if not missing:
        return ""
    names = [f"{each} (U+{ord(each):04X})" for each in missing[:_MOST_NAMED]]
    more = f" and {len(missing) - len(names):,} more" if len(missing) > len(names) else ""
    script = unicodedata.name(missing[0], "").partition(" ")[0]
    script = script if script == "CJK" else script.title()
    example = f", such as Noto Sans for {script}" if script and missing[0].isalpha() else ""
    return (
        f"No font on this machine has {counted(len(missing), 'character')} of the image, which "
        f"will show as boxes: {', '.join(names)}{more}. Install one that does{example}."
    )


def _is_visible(letter: str) -> bool:
    is_selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return not (is_selector or letter.isspace() or unicodedata.category(letter) == "Cf")


def _has_glyph(letter: str) -> bool:
    """Asked of a layout, which goes through the same fallbacks as the painter."""
    layout = QTextLayout(letter, font(BODY))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    runs = layout.glyphRuns()  # where no font knows the script, Qt's stand-in has no name
    return bool(runs) and all(
        run.rawFont().familyName() and all(run.glyphIndexes()) for run in runs
    )
