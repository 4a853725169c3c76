"""Sending colleagues a blank score sheet, and taking their replies in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tot_gui.errors import InputError
from tot_gui.files.options.blank_sheet import name_options, write_blank_sheet
from tot_gui.files.options.sheets import Cell, Cells, Sheet, read_sheet
from tot_gui.files.tables.reading import GRID_FILTER, is_table
from tot_gui.registry import task_for
from tot_gui.search.doubts import list_raters
from tot_gui.session.session import Session
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.ratings import spell_rating
from tot_gui.thoughts.text import file_stem, in_words
from tot_gui.ui.dialogs import ask_for_file
from tot_gui.ui.shell.banner import Offers, Tone
from tot_gui.ui.shell.window import SEARCH, Window
from tot_gui.ui.starting.table_page import open_table


def save_blank(window: Window) -> None:
    snapshot = window.workspace.record
    assert snapshot is not None

    def write(path: Path) -> None:
        said = f"Wrote {path}. Send it to your colleagues, and drop their replies on this window."
        window.jobs.start(
            lambda _: write_blank_sheet(snapshot, path), lambda _: window.banner.say(said, "good")
        )

    stem = file_stem(snapshot.title) or "decision"
    ask_for_file(
        window, "Save a blank score sheet", "Workbook (*.xlsx)", write, f"{stem}-scores.xlsx"
    )


def ask_for_sheets(window: Window) -> None:
    def take_all(names: Sequence[str]) -> None:
        window.banner.hide()
        for name in names:
            take_sheet(window, Path(name))

    dialog = QFileDialog(window, "Add colleagues' score sheets", "", GRID_FILTER)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(take_all)
    dialog.open()


def is_sheet(window: Window, is_dropped: bool, path: Path) -> bool:
    """Whether it rates the open decision. A table that is opened must have been a blank sheet."""
    snapshot = window.workspace.record
    if not (snapshot and task_for(snapshot.graph.settings).is_decision and is_table(path)):
        return False
    sheet = _read(snapshot.graph, path)
    return sheet is not None and (is_dropped or sheet.is_ours)


def take_sheet(window: Window, path: Path) -> None:
    def add(session: Session, _: Control) -> tuple[Sheet, dict[str, Cells]]:
        if (sheet := _read(session.graph, path)) is None:
            raise InputError(f"{path.name} does not name this decision's options and criteria.")
        sheet.check_names(may_lack=True)
        if not sheet.ratings:
            raise InputError(f"{path.name} has no scores.")
        known = list_raters(session.graph)
        earlier = {r: _list_cells(session.graph, r) for r in sheet.ratings if r in known}
        session.add_ratings(sheet.ratings)
        return sheet, earlier

    def announce(outcome: tuple[Sheet, dict[str, Cells]]) -> None:
        def keep_both(session: Session, _: Control) -> None:
            number = len(list_raters(session.graph)) + 1
            session.add_ratings(replaced | {f"{r} ({number})": sheet.ratings[r] for r in replaced})

        sheet, replaced = outcome
        said = f"Added the scores of {in_words([*sheet.ratings])}."
        if replaced:
            said = f"{path.name} replaced the earlier scores of {in_words([*replaced])}."
        if sheet.missing:
            said += f" It does not name {in_words(sheet.missing)}."
        offers = {"It is someone else": partial(window.workspace.do, keep_both)} if replaced else {}
        window.show_page(SEARCH)
        window.search_page.show_panel("scores")
        _say(window, said, "warning" if replaced or sheet.missing else "good", offers)

    def complain(error: Exception) -> None:
        offers = {"Open it as a new decision": partial(open_table, window, path)}
        _say(window, str(error), "danger", offers)

    window.workspace.do(add, announce, complain)


def _read(graph: ThoughtGraph, path: Path) -> Sheet | None:
    rubric = graph.settings.rubric
    return read_sheet(path, [*name_options(graph)], dict.fromkeys(rubric.names, rubric.scale.high))


def _list_cells(graph: ThoughtGraph, rater: str) -> Cells:
    return {
        (name, criterion): Cell(spell_rating(thought, criterion, rater), 0)
        for name, thought in name_options(graph).items()
        for criterion in (thought.ratings or {}).get(rater, ())
    }


def _say(window: Window, text: str, tone: Tone, offers: Offers) -> None:
    """Of several sheets that come together, one's success must not hide another's trouble."""
    banner = window.banner
    if banner.isVisible():
        text = f"{banner.message.text()} {text}"
    if banner.isVisible() and tone == "good":
        banner.message.setText(text)
    else:
        banner.say(text, tone, offers)
