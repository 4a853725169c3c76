"""One page of the manual. It loads the manual's own files, and nothing else."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from tot_gui.drawing.lettering import colour
from tot_gui.markup.manual import Manual
from tot_gui.markup.syntax import INKS
from tot_gui.ui.reading.code_view import fixed_font
from tot_gui.ui.theme import palette
from tot_gui.ui.widgets import named

_MARGIN = 24


class Browser(QTextBrowser):
    def __init__(self, manual: Manual) -> None:
        super().__init__(openLinks=False)
        named(self, "The page")
        self.setProperty("role", "page")
        self._manual = manual
        self._words: Sequence[str] = ()
        self._pictures: dict[QUrl, QImage] = {}  # of this page, at full size
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setIndentWidth(24)
        self.document().setDefaultStyleSheet(_make_style())
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(lambda: self.highlight(self._words))

    @property
    def page_name(self) -> str:
        return self.source().path()[1:]

    def follow(self, address: QUrl) -> None:
        if address.scheme() in ("http", "https"):
            QDesktopServices.openUrl(address)
        elif address.path()[1:] in self._manual.pages:
            self.setSource(address, QTextDocument.ResourceType.HtmlResource)

    def highlight(self, words: Sequence[str]) -> None:
        self._words, marks = words, []
        for word in (each for each in words if len(each) > 1):
            found = QTextCursor(self.document())
            while not (found := self.document().find(word, found)).isNull():
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = found
                mark.format.setBackground(colour(palette().warning_wash))
                mark.format.setForeground(colour(palette().warning))
        self.setExtraSelections(marks)

    def redraw(self) -> None:
        """Take up a new theme."""
        place = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(_make_style())
        self.reload()
        self.verticalScrollBar().setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for address in self._pictures:
            picture = self._fit_picture(address)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, address, picture)
        super().resizeEvent(event)

    def loadResource(self, kind: int, address: QUrl | str) -> str | QImage:
        name = QUrl(address).path()[1:]
        if name in self._manual.pages:
            self._pictures.clear()
            return self._manual.render(name)
        if QUrl(address).scheme() != "manual":
            return QImage()
        self._pictures[QUrl(address)] = QImage(self._manual.folder / name)
        return self._fit_picture(QUrl(address))

    def _fit_picture(self, address: QUrl) -> QImage:
        """Qt's own scaling drops the strokes of small letters."""
        picture, ratio = self._pictures[address], self.devicePixelRatioF()
        if picture.isNull():
            return picture
        width = min(picture.width(), max(100, self.viewport().width() - 2 * _MARGIN))
        mode = Qt.TransformationMode.SmoothTransformation
        fitted = picture.scaledToWidth(round(width * ratio), mode)
        fitted.setDevicePixelRatio(ratio)
        return fitted


def _make_style() -> str:
    colours = palette()
    inks = "".join(f".{ink} {{ color: {colours.named(ink)} }}" for ink in INKS)
    return f"""{inks}
        p, li, td, th {{ font-size: 14px }} p, li {{ line-height: 21px }} p {{ margin: 9px 0 }}
        h1 {{ font-size: x-large }} h2 {{ font-size: large; margin-top: 24px }}
        h3, h4 {{ font-size: medium; margin-top: 18px }}
        a {{ color: {colours.accent}; text-decoration: none }}
        blockquote {{ color: {colours.dim_text} }}
        pre, code {{ font-family: "{fixed_font().family()}"; font-size: 12px;
            background-color: {colours.canvas} }}
        pre {{ white-space: pre-wrap }}
        table {{ border-collapse: collapse; margin: 8px 0 }}
        td, th {{ border: 1px solid {colours.border}; padding: 5px 8px; text-align: left }}
        th {{ background-color: {colours.canvas} }}
    """
