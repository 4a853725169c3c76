"""The tour's hints. They follow the state of the search, so any order of gestures finds one."""

from collections.abc import Container
from typing import NamedTuple

from tot_gui.tasks.tour import MESSAGE, SUBJECT, tour_problem
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import format_score
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.winner import tip

STAGES = 6
LOG, IMAGE = "log", "image"  # what the user has seen, which leaves no trace in the session

_RIGHT_TEAM = "Billing"


class Hint(NamedTuple):
    stage: int  # from 1, and past `STAGES` when the tour is over
    title: str
    text: str
    target: str = ""  # the accessible name or the text of the control to use


def find_hint(record: Snapshot, seen: Container[str]) -> Hint:
    graph = record.graph
    if len(graph) == 1:
        text = (
            "This made-up ticket needs a category, called its code: first a team, then a "
            "problem.\n\n"
            "Press Space, or Step, to score the teams by their keywords."
        )
        return Hint(1, "Take a step", text, "Step")
    if not (record.diagnosis and record.diagnosis.kind == "solved"):
        return _suggest_repair(record)
    if graph.settings.rubric == tour_problem().settings.rubric:
        text = (
            f"That is the right code, but the {SUBJECT} still counts for too much.\n\n"
            f"Drag “{SUBJECT}” to the left, under Weights, and watch the scores."
        )
        return Hint(4, "Change a weight", text, f"{SUBJECT} slider")
    if LOG not in seen:
        text = (
            "That is the right code. Every step was saved as you went.\n\nOpen the Log to find it."
        )
        return Hint(5, "Find it again", text, "Log")
    if IMAGE not in seen:
        text = "Press Export to save the tree as an image, with what was pruned and why."
        return Hint(6, "Export an image", text, "Export")
    text = "Any search is stepped and steered like this one. Ctrl+K finds every command."
    return Hint(STAGES + 1, "That is the tour", text)


def _suggest_repair(record: Snapshot) -> Hint:
    graph = record.graph
    leader = record.winner or tip(graph)
    expected = record.annotations.expected or ""
    needed = (each for each in graph if each.data in (_RIGHT_TEAM, expected))
    if out := next((each for each in needed if each.dead_end or each.cut == "user"), None):
        return _suggest_reviving(out)
    if not leader.parents:
        return Hint(2, "Bring one back", "Every thought is pruned. Press Ctrl+Z to undo.", "Undo")
    team = graph.path(leader)[1]
    score = graph.score(team)
    if team.title != _RIGHT_TEAM:
        is_misled = team.criteria.get(SUBJECT, 0) > team.criteria.get(MESSAGE, 0)
        why = (
            f" with {format_score(score)} of 10, on words in the {SUBJECT}"
            if score and is_misled
            else ""
        )
        is_pointed_at = team is leader
        text = (
            f"{team.title} leads{why}. But the customer was charged twice, which is for "
            f"{_RIGHT_TEAM}.\n\n{'Press' if is_pointed_at else f'Click {team.title}, then press'} "
            f"Backtrack to give up on {team.title}."
        )
        return Hint(2, "Backtrack", text, "Backtrack")
    if record.status == "open":
        text = f"{_RIGHT_TEAM} leads now.\n\nPress Space to score its problems."
        return Hint(3, "Step again", text, "Step")
    if leader.criteria.get(SUBJECT) and leader.answer:
        text = (
            f"“{leader.title}” is wrong too, for the same reason: the {SUBJECT} counts for too "
            f"much.\n\nUnder Weights, drag “{SUBJECT}” to the left, past the small triangle."
        )
        return Hint(4, "Change a weight", text, f"{SUBJECT} slider")
    return Hint(4, "Go back", "That is not the right code. Press Ctrl+Z to undo.", "Undo")


def _suggest_reviving(thought: Thought) -> Hint:
    text = (
        f"{thought.title} was right, and is out of the search.\n\n"
        f"Right-click {thought.title} and choose Revive to bring it back."
    )
    return Hint(2, "Bring it back", text)
