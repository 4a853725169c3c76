"""What a card says, and the signs it says it with. No state is told by colour alone."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tot_gui.drawing.decimals import format_with
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.standings import Standings
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.text import counted, format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import subtitle_of, title_of
from tot_gui.thoughts.wording import cut_caption


@dataclass(frozen=True, eq=False)
class Sign:
    title: str
    icon: str
    ink: str  # the name of a colour in the palette
    outline: Literal["solid", "dashed", "dotted"] = "solid"


PROBLEM = Sign("Problem", "flag-variant", "dim_text")
OPEN = Sign("Open", "circle-outline", "dim_text")
EXPANDED = Sign("Expanded", "circle-slice-8", "dim_text")
WINNER = Sign("Winner, or ahead so far", "trophy", "good")
WRONG = Sign("Won, but is wrong", "thumb-down", "danger")
CLOSE = Sign("Ahead, but too close to call", "scale-balance", "warning")
PRUNED = Sign("Pruned", "content-cut", "dim_text", "dashed")
DEAD_END = Sign("Dead end", "close-octagon", "danger", "dashed")
MUTED = Sign("Muted by a cut above", "minus-circle-outline", "faint_text", "dotted")
CRASHED = Sign("Failed attempt", "flash-alert", "danger")
ARRIVING = Sign("Just proposed", "timer-sand", "dim_text", "dashed")
LEADERS = (WINNER, WRONG, CLOSE)
STATES = (OPEN, EXPANDED, *LEADERS, PRUNED, DEAD_END, MUTED, CRASHED)

VERIFIED = Sign("Verified", "check-decagram", "good")
FAILED = Sign("Failed call", "alert", "danger")
FALLBACK = Sign("Fallback", "lifebuoy", "warning")
STALE = Sign("Stale after an edit", "clock-alert-outline", "warning")
STALE_SCORE = Sign("Stale score", "timer-sand", "warning")
BY_USER = Sign("Added by you", "account", "dim_text")
NOTED = Sign("Has a note", "note-text-outline", "dim_text")
BOOKMARKED = Sign("Bookmark", "bookmark", "warning")
UNSCORED = Sign("Unscored", "help-circle-outline", "faint_text")
BADGES = (VERIFIED, UNSCORED, FAILED, FALLBACK, STALE, STALE_SCORE, BY_USER, NOTED, BOOKMARKED)

TRAIL_INK = "merge"

_OPERATIONS = {"aggregate": "merged", "distill": "distilled", "refine": "refined", "split": "part"}


@dataclass(slots=True)
class Face:
    graph: ThoughtGraph
    thought: Thought
    title: str
    subtitle: str
    state: Sign
    caption: str
    badges: tuple[Sign, ...]
    score: str  # empty when there is none
    fraction: float
    is_live: bool
    is_best: bool  # on the best path
    visits: str  # with the value, in a Monte Carlo tree
    is_on_trail: bool
    shade: int  # a step of the colouring, or -1
    is_lost: bool  # the right answer was lost here

    @property
    def label(self) -> str:
        """Only when asked for, as the first in a deep graph names all above it."""
        return self.graph.label(self.thought) or "Start"

    @property
    def ink(self) -> str:
        """Of the state's icon."""
        is_plain = self.state in (PROBLEM, OPEN, EXPANDED)
        return "accent" if self.is_best and is_plain else self.state.ink


def words_of(graph: ThoughtGraph, thought: Thought, full_text: bool = False) -> tuple[str, str]:
    """A card's main text, and the smaller one beneath it."""
    if not full_text:
        return title_of(graph, thought), subtitle_of(graph, thought)
    texts = dict.fromkeys(filter(None, (thought.title, thought.text, thought.gloss)))
    first, *rest = texts or [""]
    return first, "\n".join(rest)


def face_of(standings: Standings, row: int, marks: Marks, full_text: bool = False) -> Face:
    graph = standings.graph
    thought = graph.thoughts[row]
    score = graph.score(thought)
    state = _state(standings, thought, marks)
    caption = cut_caption(graph, thought)
    if thought.id in marks.arriving and state in (OPEN, WINNER, CLOSE):
        state, caption = ARRIVING, "not yet scored" if score is None else ""
    if state is WINNER:
        caption = "winner" if marks.is_finished else "ahead"
    elif state is WRONG:
        caption = "wrong answer"
    elif state is CLOSE:
        caption = "close call"
    elif state is CRASHED:
        caption = "failed"
    elif not caption:
        caption = "call failed" if thought.fault else _OPERATIONS.get(thought.operation, "")
    is_scorable = thought.parents and thought.operation != "split" and not thought.failed
    applies = {
        VERIFIED: thought.verified,
        FAILED: thought.fault,
        FALLBACK: thought.fallback,
        STALE: thought.stale,
        STALE_SCORE: thought.stale_score,
        BY_USER: thought.by_user,
        NOTED: thought.id in marks.noted,
        BOOKMARKED: thought.id in marks.bookmarked,
        UNSCORED: score is None and is_scorable and state is not ARRIVING,
    }
    return Face(
        graph,
        thought,
        *words_of(graph, thought, full_text),
        state,
        caption,
        tuple(sign for sign, is_so in applies.items() if is_so),
        "" if score is None else format_with(score, standings.decimals),
        0.0 if score is None else graph.settings.rubric.scale.fraction(score),
        graph.is_live(thought),
        marks.can_win and bool(standings.on_best_path[row]),
        _visits(thought, score),
        thought.id in standings.trail,
        int(marks.shading.steps(np.array([row]))[0]) if marks.shading else -1,
        thought.id == marks.lost,
    )


def _visits(thought: Thought, score: float | None) -> str:
    if thought.visits is None and thought.value is None:
        return ""
    if thought.visits is None and format_score(thought.value) == format_score(score):
        return ""
    visits = "" if thought.visits is None else counted(thought.visits, "visit")
    value = "" if thought.value is None else f"value {_two_places(thought.value)}"
    return " · ".join(filter(None, (visits, value)))


def _two_places(value: float) -> str:
    return f"{value:.2f}" if value == 0 or 0.1 <= abs(value) < 1 else format_score(value)


def find_winners_sign(standings: Standings, marks: Marks) -> Sign:
    winner = standings.winner
    if winner and (winner.id == marks.wrong or winner.truth == "wrong"):
        return WRONG
    return CLOSE if standings.is_too_close else WINNER


def _state(standings: Standings, thought: Thought, marks: Marks) -> Sign:
    if thought.dismissed:
        return DEAD_END if thought.dead_end else PRUNED
    if not thought.parents:
        return PROBLEM
    if thought.failed:
        return CRASHED
    if standings.graph.is_muted(thought):
        return MUTED
    if marks.can_win and standings.winner and thought.id == standings.winner.id:
        return find_winners_sign(standings, marks)
    return EXPANDED if standings.graph.is_expanded(thought) else OPEN
