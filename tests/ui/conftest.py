import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.ui.driver import Driver
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.ui.features import build_window


@pytest.fixture
def ui(qtbot, log):
    """The real window on demo ticket 5003."""
    gc.disable()  # as in the program: a collection on a worker thread could free widgets
    window = build_window(log)
    window.resize(1400, 860)
    window.show()
    window.activateWindow()
    driver = Driver(window, qtbot)
    driver.create(demo_problem(5003))
    qtbot.waitUntil(window.isActiveWindow)
    yield driver
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [each for each in threading.enumerate() if each.name.startswith("tot-gui_")]
    assert not driver.unexpected
