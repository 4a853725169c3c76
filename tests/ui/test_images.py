import pytest
from PySide6.QtGui import QGuiApplication, QImage

from tot_gui.ui.canvas.canvas import Canvas
from tot_gui.ui.exporting.dialog import ExportDialog


@pytest.fixture
def dialog(ui):
    ui.press("Space", "Space", "Space")
    ui.select("abonelik kayit")
    ui.press("Ctrl+E")
    return ui.dialog(ExportDialog)


def choose(ui, dialog, name, value):
    box = ui.find(name, dialog)
    box.setCurrentIndex(box.findData(value))
    ui.settle()


def export(ui, dialog, path):
    ui.click("Export…", dialog)
    ui.choose_file(path)


def test_the_file_is_what_the_preview_promised(ui, dialog, tmp_path):
    assert dialog.page.preview.image.pixelColor(2, 2).lightness() > 200
    choose(ui, dialog, "Colours", "dark")
    assert dialog.page.preview.image.pixelColor(2, 2).lightness() < 50
    promised = ui.text(dialog)
    export(ui, dialog, tmp_path / "tree.png")
    image = QImage(str(tmp_path / "tree.png"))
    assert f"{image.width():,} × {image.height():,} pixels" in promised
    assert "tree.png" in ui.banner
    ui.press("Ctrl+E")
    assert ui.find("Colours", ui.dialog(ExportDialog)).currentData() == "dark"


def test_the_dialog_names_characters_that_no_font_has(ui, dialog):
    ui.find("Caption", dialog).setText("🚀 สวัสดี")
    ui.settle()
    assert "No font" not in ui.text(dialog)
    ui.find("Caption", dialog).setText("\u0378")
    choose(ui, dialog, "Colours", "dark")
    assert "U+0378" in ui.text(dialog)


def test_the_selected_subtree_as_svg(ui, dialog, tmp_path):
    choose(ui, dialog, "Show", "subtree")
    choose(ui, dialog, "Format", ".svg")
    export(ui, dialog, tmp_path / "part.svg")
    svg = (tmp_path / "part.svg").read_text("utf-8")
    assert "abonelik kayit birinci" in svg
    assert "sayac" not in svg


def test_the_current_view_leaves_out_what_is_off_screen(ui, tmp_path):
    ui.press("Space", "Space", "Space")
    canvas = ui.window.findChild(Canvas)
    canvas.zoom_to(3, canvas.camera.to_pixel(canvas.drawn.rect(0).center()))
    ui.press("Ctrl+E")
    dialog = ui.dialog(ExportDialog)
    choose(ui, dialog, "Show", "view")
    export(ui, dialog, tmp_path / "view.svg")
    svg = (tmp_path / "view.svg").read_text("utf-8")
    assert "hesap" in svg
    assert "birinci" not in svg


def test_a_past_moment_is_exported_as_it_was(ui, tmp_path):
    ui.press("Space", "Space")
    ui.workspace.show_moment(2)
    ui.settle()
    ui.press("Ctrl+E")
    export(ui, ui.dialog(ExportDialog), tmp_path / "then.svg")
    svg = (tmp_path / "then.svg").read_text("utf-8")
    assert "sayac" in svg
    assert "abonelik kayit" not in svg


def test_one_image_for_each_step(ui, dialog, tmp_path):
    ui.find("One image for each step", dialog).setChecked(True)
    export(ui, dialog, tmp_path / "slide.png")
    assert len(list(tmp_path.glob("slide-0?.png"))) == 4
    assert "4 images" in ui.banner


def test_a_failed_write_keeps_the_dialog_open(ui, dialog, tmp_path):
    export(ui, dialog, tmp_path / "missing" / "tree.png")
    assert "cannot be written" in dialog.error.text()
    assert dialog.isVisible()
    assert dialog.ok.isEnabled()


def test_copying_puts_the_image_on_the_clipboard(ui):
    ui.press("Space", "Ctrl+Shift+C")
    image = QGuiApplication.clipboard().image()
    assert f"{image.width():,} × {image.height():,}" in ui.banner
    QGuiApplication.clipboard().clear()


def test_a_slide_with_the_diagnosis_as_its_caption_and_then_a_web_page(ui, dialog, tmp_path):
    choose(ui, dialog, "Page", "slide")
    ui.click("Use the diagnosis", dialog)
    assert "2,560 × 1,440 pixels" in ui.text(dialog)
    choose(ui, dialog, "Format", ".html")
    export(ui, dialog, tmp_path / "tree.html")
    assert "Pruned at level 1" in (tmp_path / "tree.html").read_text("utf-8")
    ui.press("Ctrl+E")
    assert ui.find("Caption", ui.dialog(ExportDialog)).text() == ""
