"""How a session's facts are worded and marked, wherever sessions are listed."""

from datetime import datetime

from tot_gui.log.runs import Run
from tot_gui.log.summaries import Summary
from tot_gui.thoughts.languages import language_of
from tot_gui.thoughts.text import counted
from tot_gui.thoughts.thought import Thought

STATUSES = {each: each.capitalize() for each in ("open", "finished", "ended", "stuck", "stopped")}
OUTCOMES = {"worked": "Worked", "partly": "Partly worked", "failed": "Did not work"}
DIAGNOSES = {
    "solved": "Solved",
    "pruned": "Right answer pruned",
    "never_proposed": "Never proposed",
    "lost_final_pick": "Lost the last pick",
    "undetermined": "Undetermined",
}

# An icon's name and colour, by diagnosis or status.
MARKS = dict.fromkeys(DIAGNOSES, ("close-circle-outline", "danger")) | {
    "solved": ("check-circle", "good"),
    "undetermined": ("help-circle-outline", "dim_text"),
    "open": ("play-circle-outline", "accent"),
    "finished": ("flag-checkered", "dim_text"),
    "ended": ("history", "dim_text"),
    "stuck": ("alert-circle-outline", "warning"),
    "stopped": ("pause-circle-outline", "dim_text"),
    "running": ("progress-clock", "accent"),
    "paused": ("pause-circle-outline", "warning"),
    "failed": ("alert-circle-outline", "danger"),
    "lost": ("lan-disconnect", "warning"),
}


_PROGRAMS = {"running": "Running", "paused": "Waiting", "failed": "Failed", "lost": "Lost"}
RESULTS = DIAGNOSES | STATUSES | _PROGRAMS
_KINDS = {"tickets": "Batch of tickets", "bench": "Experiment"}


def mark(row: Summary | Run) -> tuple[str, str]:
    """Right or wrong, where that is known, says more than finished."""
    if isinstance(row, Run):
        return "folder-multiple-outline", "accent"
    return MARKS[row.diagnosis or row.state]


def result(row: Summary | Run) -> str:
    if not isinstance(row, Run):
        return RESULTS[row.diagnosis or row.state]
    if judged := sum(row.results.get(each, 0) for each in DIAGNOSES):  # the others have no label
        return f"{row.results.get('solved', 0):,} of {judged:,} solved"
    return f"{row.results.get('finished', 0):,} of {row.sessions:,} finished"


def answer(row: Summary) -> str:
    """The opening lines of a program are much the same in every session."""
    text = row.answer or ""
    if not language_of(Thought(text)):
        return text
    return f"A program of {counted(len(text.strip().splitlines()), 'line')}"


def kind(run: Run) -> str:
    return _KINDS.get(run.kind, run.kind.capitalize())


def size(run: Run) -> str:
    return f"{kind(run)} · {counted(run.sessions, 'session')}"


def when(moment: float) -> str:
    then, now = datetime.fromtimestamp(moment), datetime.now()
    if then.date() == now.date():
        return f"Today {then:%H:%M}"
    return f"{then.day} {then:%b %H:%M}" if then.year == now.year else f"{then.day} {then:%b %Y}"
