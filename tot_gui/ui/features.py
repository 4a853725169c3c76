"""Puts the window together. A feature is one package with an `install`, and one entry here."""

from tot_gui.log.store import Log
from tot_gui.ui import (
    bench,
    canvas,
    exporting,
    log,
    manual,
    models,
    operations,
    panels,
    plugins,
    postmortem,
    problems,
    programs,
    progress,
    puzzles,
    reading,
    scores,
    scoring,
    starting,
    steering,
    tickets,
    tour,
    traces,
)
from tot_gui.ui.shell import standard_commands
from tot_gui.ui.shell.appearance import saved_theme
from tot_gui.ui.shell.window import Window
from tot_gui.ui.theme import apply_theme

# Pages, panels and strips appear in this order.
_FEATURES = (
    starting,
    tour,
    steering,
    panels,
    canvas,
    reading,
    progress,
    exporting,
    models,
    problems,
    scoring,
    operations,
    puzzles,
    plugins,
    programs,
    traces,
    log,
    scores,
    tickets,
    bench,
    postmortem,
    manual,
    standard_commands,
)


def build_window(store: Log) -> Window:
    apply_theme(saved_theme())
    window = Window(store)
    for feature in _FEATURES:
        feature.install(window)
    window.finish_building()
    return window
