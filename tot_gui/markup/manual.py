"""The manual's pages as HTML, with the anchors that code hosts give to headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urldefrag, urljoin, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tot_gui.markup.syntax import code_html

CONTENTS = "README.md"

_HEADING_WORTH = 20  # mentions in the text


@dataclass
class Section:
    page: str
    anchor: str
    heading: str
    text: str = ""


@dataclass
class Page:
    name: str  # its path below the manual's folder
    tokens: Sequence[Token]
    sections: list[Section] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # the pages that it leads to

    @property
    def title(self) -> str:
        return self.sections[0].heading if self.sections else self.name


class Manual:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._parser = MarkdownIt("commonmark", {"highlight": _highlight}).enable("table")
        names = (each.relative_to(folder).as_posix() for each in sorted(folder.rglob("*.md")))
        pages = {name: self._read_page(name) for name in names}
        first = [CONTENTS, *pages[CONTENTS].links] if CONTENTS in pages else []
        self.pages = {name: pages[name] for name in (*first, *pages) if name in pages}

    def render(self, name: str) -> str:
        parser = self._parser
        return str(parser.renderer.render(self.pages[name].tokens, parser.options, {}))

    def search(self, words: Sequence[str]) -> list[Section]:
        """Find the sections that hold every word, with those that are about them first."""
        patterns = [re.compile(re.escape(each), re.IGNORECASE) for each in words]

        def weigh(section: Section) -> int:
            counts = [
                _HEADING_WORTH * bool(each.search(section.heading))
                + len(each.findall(section.text))
                for each in patterns
            ]
            return sum(counts) if all(counts) else 0

        sections = (each for page in self.pages.values() for each in page.sections)
        # The generated reference, in its own folder, comes after the written pages.
        return sorted(filter(weigh, sections), key=lambda e: ("/" in e.page, -weigh(e)))

    def _read_page(self, name: str) -> Page:
        tokens = self._parser.parse((self.folder / name).read_text("utf-8"))
        page, seen = Page(name, tokens), Counter[str]()
        for before, token in zip([None, *tokens], tokens, strict=False):
            parts = token.children or [token]
            text = "".join(" " if each.type == "softbreak" else each.content for each in parts)
            if before and before.type == "heading_open":
                slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
                anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
                seen[slug] += 1
                before.attrSet("id", anchor)
                page.sections.append(Section(name, anchor, text))
            elif text and page.sections:
                page.sections[-1].text += f"{text} "
            for each in parts:
                self._resolve_address(page, each)
        return page

    def _resolve_address(self, page: Page, token: Token) -> None:
        """Start it from the manual's folder. A link to any other file is left as plain text."""
        key = {"link_open": "href", "image": "src"}.get(token.type)
        if not key or urlsplit(address := str(token.attrs[key])).scheme:
            return
        path, anchor = urldefrag(urljoin(f"/docs/{page.name}", address))
        name = path.removeprefix("/docs/")
        if name == path or (key == "href" and not name.endswith(".md")):
            del token.attrs[key]
        else:
            token.attrSet(key, make_address(name, anchor))
            page.links.append(name)


def make_address(name: str, anchor: str = "") -> str:
    return f"manual:/{name}" + f"#{anchor}" * bool(anchor)


def _highlight(code: str, language: str, _: str) -> str:
    return code_html(code, language)
