"""The plots as a figure for a page: always light, of one size, and with a caption."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from tot_gui.drawing.lettering import printable
from tot_gui.drawing.palette import LIGHT
from tot_gui.experiments.bench import report
from tot_gui.experiments.bench.results import Results
from tot_gui.files.images import write_picture
from tot_gui.ui.bench.plots import Plots

_WIDTH, _LEAST_HEIGHT, _ROW_HEIGHT = 1120, 340, 20
_MARGIN, _CAPTION_HEIGHT = 16, 44
_PNG_SCALE = 3.0


def write_figure(results: Results, path: Path) -> None:
    """PNG, SVG or PDF. It makes a widget, so call it on the UI thread."""
    plots = Plots()
    try:
        write_picture(_Figure(plots, results), path, _PNG_SCALE)
    finally:
        plots.close()
        plots.deleteLater()


class _Figure:
    def __init__(self, plots: Plots, results: Results) -> None:
        height = max(_LEAST_HEIGHT, 80 + _ROW_HEIGHT * len(results.rows))
        self.title = results.design.title
        self.size = QSizeF(_WIDTH + 2 * _MARGIN, height + _CAPTION_HEIGHT + 2 * _MARGIN)
        self._plots, self._area = plots, QRectF(_MARGIN, _MARGIN, _WIDTH, height)
        self._caption = printable(report.legend(results))
        plots.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plots.resize(_WIDTH, height)
        plots.show_results(results, LIGHT)
        plots.show()
        plots.grab()  # pyqtgraph lays its axes out when it first paints
        for panel in plots.panels:
            if panel.isVisible():
                panel.freeze()

    def paint(self, painter: QPainter, part: QRectF | None = None) -> None:
        painter.fillRect(QRectF(0, 0, self.size.width(), self.size.height()), QColor(LIGHT.panel))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._plots.render(painter, self._area, self._plots.viewport().rect())
        font = QApplication.font()
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setPen(QColor(LIGHT.dim_text))
        below = QRectF(_MARGIN, self._area.bottom() + 8, _WIDTH, _CAPTION_HEIGHT)
        painter.drawText(below, Qt.TextFlag.TextWordWrap, self._caption)
