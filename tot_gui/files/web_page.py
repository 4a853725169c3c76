"""A session as one HTML file to pan, zoom and read. Its policy lets it load nothing."""

import base64
import hashlib
import json
from dataclasses import asdict
from html import escape
from string import Template
from typing import Any

import numpy as np

from tot_gui.drawing.boxes import CARD
from tot_gui.drawing.decimals import count_decimals, format_with
from tot_gui.drawing.lettering import printable
from tot_gui.drawing.marks import Marks
from tot_gui.drawing.sheet import Sheet
from tot_gui.drawing.standings import Standings
from tot_gui.markup.diffs import Diff
from tot_gui.markup.pages import is_markdown, thought_html
from tot_gui.markup.syntax import INKS
from tot_gui.paths import resource
from tot_gui.thoughts.fields import format_figures
from tot_gui.thoughts.languages import language_of
from tot_gui.thoughts.text import shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.thoughts.titles import is_a_page, title_of
from tot_gui.thoughts.wording import reasons_of, verdict


def web_page(sheet: Sheet, svg: str, title: str, caption: str) -> str:
    """`svg` is the sheet, drawn."""
    folder, scene = resource("web-page"), sheet.scene
    script, style, page = (
        (folder / name).read_text("utf-8") for name in ("page.js", "page.css", "page.html")
    )
    boxes = np.flatnonzero(scene.boxes.kind == CARD)
    cards = [
        {"rect": rect, **_card(scene.standings, scene.owner(box), sheet.marks)}
        for box, rect in zip(
            boxes.tolist(), sheet.frame.rects(boxes).round(1).tolist(), strict=True
        )
    ]
    ids = [scene.owner(box).id for box in boxes.tolist()]
    first = next((ids.index(t) for t in (sheet.marks.lost, scene.standings.tip.id) if t in ids), 0)
    size = sheet.size
    content = {"cards": cards, "first": first, "size": [size.width(), size.height()]}
    colours = "".join(f"--{name}:{value};" for name, value in asdict(sheet.palette).items())
    inks = "".join(f".{ink}{{color:var(--{ink})}}" for ink in INKS)
    return Template(page).substitute(
        title=escape(printable(title) or "Thoughts"),
        caption=escape(printable(" ".join(filter(None, (caption, sheet.omissions))))),
        simulated="" if scene.graph.settings.is_simulated else "hidden",
        style=f":root{{{colours}}}{inks}{style}",
        svg=svg[svg.index("<svg") :],
        content=json.dumps(content).replace("<", "\\u003c"),  # no text can close its element
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _card(standings: Standings, thought: Thought, marks: Marks) -> dict[str, Any]:
    """All plain text, but for `html`."""
    graph, language, lost = standings.graph, language_of(thought), marks.lost
    decimals = count_decimals(thought.criteria.values())
    facts = {name: format_with(value, decimals) for name, value in thought.criteria.items()}
    facts |= format_figures(thought)
    parent = graph[thought.parents[0]] if thought.parents else None
    changes = None
    if parent and is_a_page(thought) and is_a_page(parent) and language == language_of(parent):
        rows = Diff(parent.text.splitlines(), thought.text.splitlines()).unified()
        changes = [(row.kind, row.text) for row in rows]
    data = None if thought.data is None else json.dumps(thought.data, indent=2, ensure_ascii=False)
    remarks = (
        "The right answer was lost here." if thought.id == lost else "",
        "It won, but it is the wrong answer." if thought.id == marks.wrong else "",
        "A failed attempt." if thought.failed else verdict(graph, thought),
        thought.gloss if thought.gloss != thought.title else "",
        *(f"{about}: {reason}" for about, reason in reasons_of(thought).items()),
    )
    return {
        "label": graph.label(thought) or "Start",
        "title": shorten(title_of(graph, thought), 200),
        "isTitled": bool(thought.title) or is_a_page(thought),
        "isLost": thought.id == lost,
        "score": standings.format_score(thought),
        "remarks": list(filter(None, remarks)),
        "facts": list(facts.items()),
        "html": thought_html(thought),
        "source": thought.text if is_markdown(thought) else None,
        "changes": changes,
        "data": data,
    }
