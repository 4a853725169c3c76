"""The chart of a workbook's summary, as an image."""

from pathlib import Path

from tot_gui.drawing.bar_chart import BarChart
from tot_gui.files.images import write_picture
from tot_gui.files.images_sheets import start_qt
from tot_gui.files.tables.table import Summary

_PNG_SCALE = 2.0


def chart_of(summary: Summary) -> BarChart:
    start_qt()
    bars = [
        (str(name), float(count or 0), f"{count:,} · {share}")
        for name, count, share, *_ in summary.rows[: summary.charted]
    ]
    return BarChart(summary.chart_title, summary.title, bars)


def write_chart(summary: Summary, path: Path) -> str:
    """Returns a note on any characters that no font has."""
    return write_picture(chart_of(summary), path, _PNG_SCALE)
