"""How big each box is: measured from its text, or in a large graph judged by its length."""

import math
from typing import NamedTuple

import numpy as np

from tot_gui.drawing.boxes import CARD, FOLDED_STUB, PLACEHOLDER, PRUNED_STUB, Boxes
from tot_gui.drawing.faces import words_of
from tot_gui.drawing.lettering import BODY, LABEL, SMALL, Style, width_of
from tot_gui.drawing.standings import Standings
from tot_gui.drawing.wrapping import elide, measure_widest_word, natural_width, one_line, wrap
from tot_gui.thoughts.columns import GLOSSED
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.limits import MAX_TEXT_LENGTH
from tot_gui.thoughts.rules import Floats
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import title_of
from tot_gui.thoughts.wording import cut_caption

PADDING = 11
HEADER = 27  # from a card's top to its text
FOOTER = 16  # from the text to the card's bottom; it holds the score's bar
MOST_MEASURED = 800  # boxes; beyond that, cards are sized by the length of their text
CHIP_LINE, CHIP_PADDING, CHIP_EDGES = 16.0, 6.0, 5.0
CHIP_STEP = 6  # of its text's width, so that zooming does not lay that out again for every frame

_FRAME = float(HEADER + FOOTER)
_STUB_WIDTH, _STUB_HEIGHT = 112, 32
_NARROWEST, _USUAL, _WIDEST, _WIDEST_IN_FULL = 164, 212, 252, 460
_LONG_TEXT = 3 * _USUAL  # a level with a text this wide takes wider cards
_HEADER_PARTS = 92  # the padding, icon, score and gaps around a label and caption
_NARROWEST_CHIP = 96
_CHIP_PARTS = 44
_ONE_LINE_CHIP = 22
_LINES, _ROOT_LINES, _GLOSS_LINES = 4, 9, 2
_LETTERS_A_LINE = 26


class Chips(NamedTuple):
    """Cards that say only their title and score."""

    widest: int
    rows: int  # of text, at most
    level_gap: float = 19.0


def box_sizes(
    graph: ThoughtGraph, boxes: Boxes, full_text: bool, widest: int | None, top_down: bool
) -> tuple[Floats, Floats]:
    """Widths and heights. The cards of a level are equally wide."""
    if full_text or np.count_nonzero(boxes.kind == CARD) <= MOST_MEASURED:
        limits = np.full(boxes.level[-1] + 1, float(widest or math.inf))
        if top_down:  # the top card has its row to itself, and would only grow taller
            limits[0] = max(limits[0], _WIDEST)
        width, height = _measured(graph, boxes, full_text, limits)
    else:
        columns = graph.columns
        lines = np.minimum(columns.text_length // _LETTERS_A_LINE + 1, _LINES - 1)
        heights = lines * BODY.line_height + columns.having(GLOSSED) * SMALL.line_height
        width, height = np.full(len(boxes.kind), _USUAL, float), heights[boxes.owner] + _FRAME
    others = np.flatnonzero(boxes.kind != CARD)
    kind = boxes.kind[others]
    is_stub, is_placeholder = np.isin(kind, (PRUNED_STUB, FOLDED_STUB)), kind == PLACEHOLDER
    width[others] = is_stub * _STUB_WIDTH + is_placeholder * width[others]
    height[others] = is_stub * _STUB_HEIGHT + is_placeholder * (_FRAME + BODY.line_height)
    return width, height


def _measured(
    graph: ThoughtGraph, boxes: Boxes, full_text: bool, widest: Floats
) -> tuple[Floats, Floats]:
    cards = np.flatnonzero(boxes.kind == CARD)
    thoughts = [graph.thoughts[row] for row in boxes.owner[cards].tolist()]
    level_width = np.full(boxes.level[-1] + 1, float(_NARROWEST))
    np.maximum.at(level_width, boxes.level[cards], [_width(graph, t, full_text) for t in thoughts])
    if np.isfinite(widest).any():  # narrowed for a page, a card still holds its longest word
        words = [measure_widest_word(" ".join(words_of(graph, t))[:300], BODY) for t in thoughts]
        np.maximum.at(widest, boxes.level[cards], np.ceil(words) + 2 * PADDING + 1)
    width, height = level_width.clip(max=widest)[boxes.level], np.zeros(len(boxes.kind))
    height[cards] = [
        _height(graph, *pair, full_text)
        for pair in zip(thoughts, width[cards].tolist(), strict=True)
    ]
    return width, height


def chip_sizes(
    standings: Standings, boxes: Boxes, chips: Chips, top_down: bool
) -> tuple[Floats, Floats]:
    """Widths and heights."""
    graph, is_card, rows = standings.graph, boxes.kind == CARD, chips.rows
    titles = [one_line(title_of(graph, graph.thoughts[row])) for row in boxes.owner[is_card]]
    widest = np.full(boxes.level[-1] + 1, chips.widest)
    if top_down and rows == 1:  # the top one has its row to itself
        widest[0] = max(chips.widest, _WIDEST)
    widths = (chip_widths(standings, boxes) + CHIP_STEP).clip(max=widest)
    width, height = widths[boxes.level] * is_card, np.zeros(len(is_card))
    height[is_card] = [
        _ONE_LINE_CHIP
        if rows == 1
        else CHIP_EDGES + CHIP_LINE * (1 + max(1, len(fit_title(title, room, rows - 1)[0])))
        for title, room in zip(titles, (width[is_card] - 2 * CHIP_PADDING).tolist(), strict=True)
    ]
    return width, height


def fit_title(title: str, width: float, most_lines: int) -> tuple[tuple[str, ...], Style]:
    """A chip's lines. They are in small letters, if only those leave room for a long word."""
    width = width // CHIP_STEP * CHIP_STEP
    for style in (BODY, SMALL):
        if most_lines > 1:
            lines = wrap(title, style, width, most_lines, whole_words=True)
        else:
            lines = tuple(filter(None, [elide(title, style, width, whole_words=True)]))
        if len(lines) == most_lines or (lines and not lines[-1].endswith("…")):
            break
    return lines, style


def chip_widths(standings: Standings, boxes: Boxes) -> Floats:
    """For each level, the width at which its thoughts would each fit on one line."""
    widths = np.full(boxes.level[-1] + 1, float(_NARROWEST_CHIP))
    is_card = boxes.kind == CARD
    for row, level in zip(boxes.owner[is_card].tolist(), boxes.level[is_card], strict=True):
        thought = standings.graph.thoughts[row]
        width = width_of(one_line(title_of(standings.graph, thought)), BODY) + _CHIP_PARTS
        width += width_of(standings.format_score(thought), LABEL)
        widths[level] = max(widths[level], min(width, _WIDEST_IN_FULL))
    return widths


def _width(graph: ThoughtGraph, thought: Thought, full_text: bool) -> float:
    title, subtitle = words_of(graph, thought, full_text)
    text = max(natural_width(title, BODY), natural_width(subtitle, SMALL))
    if full_text and len(thought.text) > 300:
        return _WIDEST_IN_FULL
    widest = _WIDEST if text > _LONG_TEXT or text + 2 * PADDING < _WIDEST else _USUAL
    caption = natural_width(cut_caption(graph, thought), SMALL)
    header = _HEADER_PARTS + width_of(graph.label(thought), LABEL) + caption
    return math.ceil(max(min(text + 2 * PADDING + 1, widest), min(header, _WIDEST)))


def _height(graph: ThoughtGraph, thought: Thought, width: float, full_text: bool) -> float:
    lines, gloss_lines = (_LINES, _GLOSS_LINES) if thought.parents else (_ROOT_LINES, _ROOT_LINES)
    if full_text:
        lines = gloss_lines = MAX_TEXT_LENGTH
    title, subtitle = words_of(graph, thought, full_text)
    inner = width - 2 * PADDING
    text = max(1, len(wrap(title, BODY, inner, lines))) * BODY.line_height
    gloss = len(wrap(subtitle, SMALL, inner, gloss_lines)) * SMALL.line_height
    return _FRAME + text + gloss
