import gc
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.ui.driver import Driver
from tot_gui.tasks.demo.task import demo_problem
from tot_gui.ui.features import build_window


@pytest.fixture
def open_window(qtbot, log):
    """Opens real windows, and fails a test that leaks a thread or hides an exception."""
    drivers = []

    def open_on(log):
        window = build_window(log)
        window.resize(1400, 860)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        drivers.append(Driver(window, qtbot))
        return drivers[-1]

    gc.disable()  # as in the program: a collection on a worker thread could free widgets
    yield open_on
    for driver in drivers:
        driver.window.close()
        driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    assert not [each for each in threading.enumerate() if each.name.startswith("tot-gui_")]
    assert not [error for driver in drivers for error in driver.unexpected]


@pytest.fixture
def ui(open_window, log):
    """The real window on demo ticket 5003."""
    driver = open_window(log)
    driver.create(demo_problem(5003))
    return driver
