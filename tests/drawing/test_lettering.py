from hypothesis import given, settings
from hypothesis import strategies as st

from tot_gui.drawing.lettering import BODY, printable, width_of
from tot_gui.drawing.wrapping import elide, wrap

PIECES = [
    "word ",
    "x" * 50,
    "汉字，",
    "مرحبا ",
    "👩‍👩‍👧",
    "\n",
    "\t",
    "\x00",
    "\u202e",
    "é",
    "ไทย",
    ".",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(derandomize=True, deadline=None)
@given(TEXTS, st.integers(60, 400), st.integers(1, 5))
def test_no_line_is_wider_than_its_room(text, width, most_lines):
    lines = wrap(text, BODY, width, most_lines)
    assert len(lines) <= most_lines
    assert all(width_of(line, BODY) <= width + 1 for line in (*lines, elide(text, BODY, width)))


@settings(derandomize=True, deadline=None)
@given(TEXTS, st.integers(60, 400), st.integers(1, 20))
def test_text_is_whole_or_says_that_it_is_not(text, width, most_lines):
    shown = "".join("".join(wrap(text, BODY, width, most_lines)).split())
    assert shown == "".join(printable(text).split()) or "…" in shown
