import threading

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from tests.benchmarks.shapes import beam, bushy, chain
from tests.drawing.graphs import cards, searched
from tot_gui.drawing.boxes import FOLDED_STUB, PLACEHOLDER, PRUNED_STUB
from tot_gui.drawing.callouts import place_callouts
from tot_gui.drawing.palette import LIGHT
from tot_gui.search.reweighing import preview
from tot_gui.session.session import Session
from tot_gui.tasks.problem.starting import example_problem
from tot_gui.thoughts.control import Progress
from tot_gui.thoughts.thought import Thought
from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.features import build_window

NONE, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier
LEFT = Qt.MouseButton.LeftButton


class Hand:
    """Works the canvas by where things are on screen."""

    def __init__(self, ui):
        self.ui, self.view = ui, ui.window.findChild(Canvas)

    def rest(self):
        self.ui.settle()
        self.view._glide.setCurrentTime(self.view._glide.duration())

    def open(self, record):
        self.ui.workspace.switch(lambda _: Session.from_snapshot(self.ui.workspace.log, record))
        self.rest()

    def rect(self, name):
        """Of a thought's card, or of a box given by number."""
        self.rest()
        frame = self.view.frame_now()
        box = frame.scene.card(self.ui.graph.find(name).id) if isinstance(name, str) else name
        return frame.camera.rect_to_pixels(frame.scene.rect(box))

    def click(self, name, held=NONE):
        QTest.mouseClick(self.view.viewport(), LEFT, held, self.rect(name).center().toPoint())
        self.rest()

    def send(self, event):
        QApplication.sendEvent(self.view.viewport(), event)

    def boxes(self, kind):
        return (self.view.drawn.boxes.kind == kind).nonzero()[0].tolist()

    def labels(self, ids):
        return [self.ui.graph.label(self.ui.graph[each]) for each in ids]

    @property
    def selected(self):
        return self.labels(self.ui.workspace.selection)

    @property
    def shown(self):
        return set(self.labels(cards(self.view.drawn)))

    def outline_of(self, name):
        rect = self.rect(name)
        return self.view.grab().toImage().pixelColor(int(rect.center().x()), int(rect.bottom()))


@pytest.fixture
def hand(ui):
    return Hand(ui)


@pytest.fixture
def auth(ui, hand):
    """A to C, of which A is pruned, and two more levels below B and C."""
    ui.create(example_problem("auth-refactor"))
    ui.workspace.do(lambda session, _: session.run())
    hand.rest()
    return hand


def test_each_step_keeps_the_whole_graph_in_view(ui, hand):
    for _ in range(3):
        ui.press("Space")
        assert all(hand.view.area.contains(hand.rect(each.id)) for each in ui.graph)
    assert hand.view.marks.lost == ui.graph.find("sayac").id


def test_clicks_and_arrows_select(ui, auth):
    auth.click("B2")
    auth.click("C", CTRL)
    assert auth.selected == ["B2", "C"]
    lit = [each.id for each, is_lit in zip(ui.graph, auth.view.lit, strict=True) if is_lit]
    assert auth.labels(lit) == ["", "B", "C", "B2"]
    auth.click("C", CTRL)
    for key, expected in (("Up", "B1"), ("Right", "B1.1"), ("Left", "B1"), ("Left", "B")):
        ui.press(key)
        assert auth.selected == [expected]
    ui.press("Shift+Down")
    assert auth.selected == ["B", "C"]
    ui.press("T", "Right")
    assert auth.selected == ["B", "C"]  # top-down, nothing is to the right of C
    ui.press("Down")
    assert auth.selected == ["C1"]
    assert auth.rect("C1").top() > auth.rect("C").bottom()


def test_a_right_click_selects_and_offers_the_thought_menu(ui, auth):
    at = auth.rect("C").center().toPoint()
    auth.send(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, auth.view.mapToGlobal(at)))
    menu = ui.dialog(QMenu)
    assert auth.selected == ["C"]
    assert {"Prune", "Bookmark"} <= {action.text() for action in menu.actions()}
    menu.close()


def test_a_tooltip_gives_the_reason_and_keeps_markup_as_text(ui, auth):
    ui.workspace.do(lambda session, _: session.add("B", [Thought("<b>bold</b>", overall=1)]))
    at = auth.rect("B4").center().toPoint()
    auth.send(QHelpEvent(QEvent.Type.ToolTip, at, auth.view.mapToGlobal(at)))
    assert "&lt;b&gt;bold" in QToolTip.text()
    assert "below 6" in QToolTip.text()
    QToolTip.hideText()


def test_wheel_pinch_two_fingers_and_drag(ui, auth):
    def wheel(pixels, angle, phase):
        return QWheelEvent(at, at, pixels, angle, Qt.MouseButton.NoButton, NONE, phase, False)

    view, at = auth.view, auth.rect("B").center()
    under, zoom = view.camera.to_scene(at), view.camera.zoom
    auth.send(wheel(QPoint(), QPoint(0, 120), Qt.ScrollPhase.NoScrollPhase))
    pinch, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    auth.send(QNativeGestureEvent(pinch, device, 2, at, at, at, 0.5, QPointF()))
    assert view.camera.zoom == pytest.approx(zoom * 1.2 * 1.5)
    assert view.camera.to_pixel(under).toPoint() == at.toPoint()

    auth.send(wheel(QPoint(0, -30), QPoint(0, -60), Qt.ScrollPhase.ScrollUpdate))
    QTest.mousePress(view.viewport(), LEFT, NONE, at.toPoint())
    QTest.mouseMove(view.viewport(), at.toPoint() + QPoint(40, 0))
    QTest.mouseRelease(view.viewport(), LEFT, NONE, at.toPoint() + QPoint(40, 0))
    assert view.camera.to_pixel(under).toPoint() == at.toPoint() + QPoint(40, -30)
    assert auth.selected == []
    ui.press("F")
    assert view.camera.zoom == pytest.approx(zoom)


def test_the_selected_card_holds_still_when_the_layout_changes(ui, auth):
    auth.click("B")
    ui.press("0")
    before = auth.rect("B")
    ui.press("H")
    assert "A" not in auth.shown
    assert auth.rect("B").topLeft().toPoint() == before.topLeft().toPoint()


def test_turning_top_down_during_a_glide(ui, hand):
    ui.press("Space", "Space", "T")
    hand.view.grab()
    assert hand.rect("abonelik").top() > hand.rect("root").bottom()
    assert not ui.banner


def test_folding_focus_and_showing_all(ui, auth):
    everything = auth.shown
    auth.click("B")
    ui.press("X")
    assert auth.shown == {each for each in everything if not each.startswith(("B1", "B2", "B3"))}
    assert "8 thoughts hidden" in ui.text()
    auth.click(auth.boxes(FOLDED_STUB)[0])
    assert auth.shown == everything
    ui.press("Z")
    assert auth.shown == {each for each in everything if each.startswith("B")}
    ui.click("Show all")
    assert auth.shown == everything


def test_revealing_a_thought_brings_it_out_of_any_fold(ui, hand):
    hand.open(chain(60))
    hidden = [each for each in ui.graph if hand.view.drawn.card(each.id) is None]
    ui.select("root")
    ui.press("X", "H")
    ui.workspace.reveal(hidden[-1].id)
    assert hand.view.area.contains(hand.rect(hidden[-1].id))
    ui.press("Shift+F", "F")
    hand.click(hand.boxes(PRUNED_STUB)[0])
    assert hand.view.drawn.card(hidden[0].id) is not None


def test_a_preview_marks_what_would_be_cut(ui, auth):
    ui.workspace.show_preview(preview(ui.graph, ui.graph.settings.changed(threshold=7)))
    assert auth.outline_of("C") == QColor(LIGHT.danger)
    ui.workspace.show_preview(None)
    assert auth.outline_of("C") != QColor(LIGHT.danger)


def test_a_slow_step_shows_placeholders_and_progress(ui, auth, qtbot):
    go_on, parent = threading.Event(), ui.graph.find("B2.1").id

    def slow(_, control):
        control.report(Progress("7 of 15 calls", expanding=(parent,)))
        go_on.wait(20)

    ui.workspace.do(slow)
    qtbot.waitUntil(lambda: bool(auth.boxes(PLACEHOLDER)))
    assert auth.view.marks.progress == "7 of 15 calls"
    go_on.set()
    auth.rest()
    assert not auth.boxes(PLACEHOLDER)


def test_find_steps_through_the_matches(ui, auth):
    ui.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "TIME move")
    ui.settle()
    assert (auth.selected, "1 of 2" in ui.text()) == (["B1"], True)
    for keys, expected in (("Return", "B2"), ("F3", "B1"), ("Shift+F3", "B2")):
        ui.press(keys)
        assert auth.selected == [expected]
    ui.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "c1.2")
    ui.press("Shift", "Escape")
    assert auth.selected == ["C1.2"]
    assert auth.view.hasFocus()
    assert not auth.view.marks.found


def test_bookmarks_are_kept_with_the_session(ui, auth, log):
    for name in ("C1", "A"):
        auth.click(name)
        ui.press("B")
    ui.press("Shift+B")
    assert auth.selected == ["C1"]
    ui.press("B")
    assert auth.labels(log.load(ui.record.id).annotations.bookmarks) == ["A"]


def test_the_direction_is_remembered(ui, log):
    ui.press("T")
    again = build_window(log)
    assert again.findChild(Canvas).arrangement.top_down
    again.close()
    again.deleteLater()


def test_the_minimap_appears_when_needed_and_moves_the_view(ui, auth, qtbot):
    with pytest.raises(AssertionError):
        ui.find("Minimap")
    auth.view.zoom_to(3)
    minimap = ui.find("Minimap")
    qtbot.waitUntil(lambda: not minimap._picture.isNull())
    QTest.mouseClick(minimap, LEFT, NONE, QPoint(minimap.width() - 20, 15))
    assert auth.view.area.intersects(auth.rect("B1.1"))
    assert not auth.view.area.intersects(auth.rect("C"))


def test_the_outline_and_the_canvas_share_the_selection(ui, auth):
    ui.window.search_page.show_panel("outline")
    auth.click("A")
    outline = ui.find("Outline")
    spoken = outline.currentItem().data(0, Qt.ItemDataRole.AccessibleTextRole)
    assert spoken.startswith("A · score 4.10 · below 6: Rewrite")
    outline.setFocus()
    ui.press("Down", "Down")
    assert auth.selected == ["B1"]


def test_the_outline_reaches_the_end_of_a_deep_chain(ui, hand):
    hand.open(chain(3000))
    ui.window.search_page.show_panel("outline")
    last = ui.graph.thoughts[-1]
    ui.workspace.reveal(last.id)
    ui.settle()
    assert ui.find("Outline").currentItem().data(0, Qt.ItemDataRole.UserRole) == last.id


def test_two_hundred_thoughts_open_with_text(hand):
    hand.open(bushy(200))
    assert not hand.view.frame_now().shows_dots


def test_a_click_on_a_name_among_dots_selects_its_thought(ui, hand):
    hand.open(searched(0, 10, 3, 3))
    hand.view.fit(glide=False)
    name = place_callouts(hand.view.frame_now())[2]
    QTest.mouseClick(hand.view.viewport(), LEFT, NONE, name.rect.center().toPoint())
    assert ui.workspace.selection == (name.face.thought.id,)


def test_a_large_graph_goes_from_dots_to_cards(ui, hand, qtbot):
    hand.open(beam(6000))
    view, tip = hand.view, hand.view.drawn.standings.tip
    assert view.frame_now().shows_dots
    QTest.mouseDClick(view.viewport(), LEFT, NONE, hand.rect(tip.id).center().toPoint())
    hand.rest()
    assert not view.frame_now().shows_dots
    ui.workspace.reveal(tip.id)
    hand.rest()
    view.pan(QPointF(-5, 0))
    assert view.frame_now().is_hurried
    view.grab()
    qtbot.waitUntil(lambda: not view.frame_now().is_hurried)
    inside = hand.rect(tip.id).topLeft().toPoint() + QPoint(5, 30)
    assert view.grab().toImage().pixelColor(inside) == QColor(LIGHT.good_wash)
