"""A model's thinking in tags, which is kept for the inspector and out of the parsers."""

import re

_TAG = r"(?:think|thinking|reasoning)"
_THINKING = re.compile(rf"<({_TAG})>(.*?)(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THINKING_END = re.compile(rf"</{_TAG}>", re.IGNORECASE)


def split_thinking(text: str | None) -> tuple[str, str]:
    """The answer, and the thinking that came with it in tags, even if one tag is missing."""
    text = text or ""
    thinking = [found[2] for found in _THINKING.finditer(text)]
    *unopened, answer = _THINKING_END.split(_THINKING.sub("", text))
    return answer.strip(), "\n".join(part.strip() for part in (*unopened, *thinking)).strip()
