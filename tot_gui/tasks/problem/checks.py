"""A way to verify each thought, under a template that has a `verify` prompt."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tot_gui.providers.reading import read_text
from tot_gui.tasks.asking import ask_and_read
from tot_gui.tasks.briefing import Briefing, object_schema, reply_form, text_schema
from tot_gui.thoughts.text import storable
from tot_gui.thoughts.thought import Thought

_LEAD = "Check: "
_MARKER = re.compile(r"(?<=[\s(])(?:check|(?:to )?verify) ?: ?", re.IGNORECASE)


def check_of(thought: Thought) -> str:
    """It is kept as the thought's subtitle, so that an edit of the text drops it."""
    return thought.gloss.removeprefix(_LEAD) if thought.gloss.startswith(_LEAD) else ""


def with_check_apart(thought: Thought) -> Thought:
    """Move a closing “Check: …” out of the text."""
    claim, *rest = _MARKER.split(thought.text, maxsplit=1)
    check = "".join(rest).removesuffix(")" if claim.endswith("(") else "").strip()
    claim = claim.rstrip(" \n(-–—;,")
    return replace(thought, text=claim, gloss=_LEAD + check) if claim and check else thought


def with_checks(briefing: Briefing, thoughts: Sequence[Thought]) -> list[Thought]:
    """Ask for the checks that are missing. Any thought may win once the weights change."""
    lacking = [each for each in thoughts if "verify" in briefing.prompts and not check_of(each)]
    requests = [
        briefing.request(
            "verify",
            [thought],
            reply_form("text"),
            object_schema({"text": text_schema(300)}),
            len(thought.calls),
            thought=thought.text,
            path=briefing.path(thought),
        )
        for thought in lacking
    ]
    readings = ask_and_read(briefing.step, requests, read_text)
    checked = {
        thought.id: replace(
            thought,
            gloss=_LEAD + storable(reading.value) if reading.value else thought.gloss,
            calls=thought.calls + reading.calls,
        )
        for thought, reading in zip(lacking, readings, strict=True)
    }
    return [checked.get(thought.id, thought) for thought in thoughts]
