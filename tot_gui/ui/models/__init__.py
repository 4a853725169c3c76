"""Choosing and setting up models, and seeing what their calls cost."""

from tot_gui.ui.late import late
from tot_gui.ui.models.estimate import Estimate
from tot_gui.ui.models.paste_dialog import offer_copy_and_paste
from tot_gui.ui.models.remedies import Remedies
from tot_gui.ui.models.similar import SimilarStrip
from tot_gui.ui.models.toolbar import ModelButton
from tot_gui.ui.models.waiting import UnfinishedStrip, WaitingStrip
from tot_gui.ui.shell.actions import Action
from tot_gui.ui.shell.window import Window


def install(window: Window) -> None:
    workspace = window.workspace
    window.commands.add(
        Action(
            "models.choose",
            "Models for this session…",
            "Search",
            300,
            lambda: late("models.choosing:ModelsDialog")(window).open(),
            icon="robot-outline",
            tip="Which model proposes, and which scores",
            enabled=lambda: workspace.can_take_model,
        ),
        Action(
            "models.budget",
            "Budget…",
            "Search",
            301,
            lambda: late("models.budget:BudgetDialog")(window).open(),
            icon="gauge",
            tip="Limits on this session's calls, tokens and money",
            enabled=lambda: workspace.can_generate and workspace.can_take_model,
        ),
        Action(
            "models.calls",
            "All calls…",
            "Search",
            302,
            lambda: late("models.calls:CallsDialog")(window).open(),
            icon="swap-horizontal",
            tip="Every prompt and reply, with retries, cache hits and cost",
            enabled=lambda: bool(workspace.record and workspace.record.calls),
        ),
        Action(
            "models.settings",
            "Model settings…",
            "Search",
            303,
            lambda: late("models.settings_dialog:open_settings")(window),
            icon="server-outline",
            tip="Servers, keys, prices and the cache",
            anywhere=True,
        ),
    )
    window.search_page.model_slot.addWidget(ModelButton(window))
    window.statusBar().addWidget(Estimate(window))
    window.search_page.add_hint(SimilarStrip(window))
    window.search_page.below_canvas.insertWidget(0, UnfinishedStrip(window))
    window.search_page.below_canvas.insertWidget(0, WaitingStrip(window))
    Remedies(window)
    offer_copy_and_paste(window)
