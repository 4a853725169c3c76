from tot_gui.files.tables import Table
from tot_gui.ui.table_preview import TablePreview


def test_the_preview_shows_the_first_rows_as_plain_text(qtbot):
    preview = TablePreview()
    qtbot.addWidget(preview)
    rows = [(str(number), "<b>two\nlines</b>") for number in range(80)]
    preview.show_table(Table("t.csv", ("id", "text"), rows, notes=("Skipped 1 title row.",)))
    assert (preview.grid.rowCount(), preview.grid.item(0, 1).text()) == (50, "<b>two lines</b>")
    assert "&lt;b&gt;" in preview.grid.item(0, 1).toolTip()
    assert preview.caption.text().startswith("80 rows, 2 columns.")
    assert preview.caption.text().endswith("Skipped 1 title row.")
