"""Scoring a session's thoughts again: the command, and the strip that tells of stale scores."""

from tot_gui.thoughts.text import counted
from tot_gui.ui.late import late
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.banner import Banner
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    workspace = window.workspace

    def ask() -> None:
        late("scoring.dialog:ScoreAgainDialog")(window).open()

    def can_score() -> bool:
        record = workspace.record
        is_scored = record and len(record.graph) > 1 and workspace.task.scores_by_model
        return bool(is_scored) and workspace.moment is None

    window.commands.add(
        Action(
            "thought.score_again",
            "Score again…",
            "Thought",
            203,
            ask,
            icon="refresh",
            tip="Ask the scorer again about a thought, a level or all",
            enabled=can_score,
        )
    )
    strip, counting, said = Banner(), Latest(window.jobs, window), [0]
    strip.setAccessibleName("Stale scores")
    window.search_page.add_hint(strip)

    def tell(count: int) -> None:
        """Once dismissed, it returns only when the count changes."""
        if not count:
            strip.hide()
        elif count != said[0]:
            whose = f"{counted(count, 'score')} came from an earlier prompt, rubric or scorer"
            strip.say(f"{whose}, and still count.", "warning", {"Score again…": ask})
        said[0] = count

    def count_stale() -> None:
        thoughts = workspace.record.graph.thoughts if workspace.record else ()
        counting.start(lambda _: sum(each.stale_score for each in thoughts), tell)

    workspace.opened.connect(lambda: tell(0))
    workspace.changed.connect(count_stale)
