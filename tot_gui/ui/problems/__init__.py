"""Open problems: starting one, its rubric and prompts, templates and the worked examples."""

from functools import partial

from tot_gui.thoughts.template import PROMPTS
from tot_gui.ui.late import late
from tot_gui.ui.problems.advice_strip import AdviceStrip
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.hooks import Example, NewPage, Starter
from tot_gui.ui.shell.window import Window

PLACE_IN_NEW = 20


def install(window: Window) -> None:
    workspace = window.workspace

    def make_page() -> NewPage:
        from tot_gui.ui.problems.new_page import ProblemPage

        return ProblemPage(window)

    def has_prompts() -> bool:
        record = workspace.record
        return bool(record and PROMPTS in record.graph.settings.inputs and workspace.can_generate)

    window.hooks.starters.append(
        Starter(
            PLACE_IN_NEW,
            "A problem",
            "head-question-outline",
            "A tree pays when there are real alternatives and a mistake is costly. For linear or "
            "routine work, one call is enough.",
            make_page,
        )
    )
    window.hooks.example_sources.append(_scripted_examples)
    window.search_page.add_hint(AdviceStrip(window))
    window.commands.add(
        Action(
            "search.rubric",
            "Criteria…",
            "Search",
            110,
            partial(late("problems.rubric_dialog:edit_rubric"), window),
            icon="playlist-edit",
            tip="Add, rename or remove criteria, and set veto floors",
            enabled=lambda: workspace.moment is None and not workspace.is_touring,
        ),
        Action(
            "search.prompts",
            "Prompts…",
            "Search",
            111,
            partial(late("problems.prompts_dialog:edit_prompts"), window),
            icon="text-box-edit-outline",
            tip="Change what the model is asked",
            enabled=lambda: has_prompts() and workspace.moment is None,
        ),
        Action(
            "search.save_template",
            "Save as a template…",
            "Search",
            112,
            lambda: late("problems.saving:SaveTemplateDialog")(window).open(),
            icon="content-save-outline",
            tip="Keep these criteria, rules and prompts for other problems",
            enabled=lambda: workspace.task.is_open_ended,
        ),
    )


def _scripted_examples() -> list[Example]:
    from tot_gui.tasks.problem.examples import scripts
    from tot_gui.tasks.problem.starting import example_problem

    return [
        Example(
            each.place, each.title, f"{each.description} Scripted.", partial(example_problem, name)
        )
        for name, each in scripts().items()
    ]
