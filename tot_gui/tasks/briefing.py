"""Turning the state of a search into a request: the problem, the path and the dead ends."""

from collections.abc import Mapping, Sequence
from typing import Any

from tot_gui.tasks.catalogue import catalogue, with_defaults
from tot_gui.tasks.prompts import fill, numbered, prompts_of
from tot_gui.thoughts.calls import Request
from tot_gui.thoughts.task import Step
from tot_gui.thoughts.text import format_score, shorten
from tot_gui.thoughts.thought import Thought

# Room for a model that thinks before it answers.
_REPLY_TOKENS = 1024
_MOST_DEAD_ENDS = 20
_SCORER_PURPOSES = ("score", "vote", "promising", "select")


class Briefing:
    """Writes the requests of one phase of a step. `prompts` stand in for the session's."""

    def __init__(self, step: Step, prompts: Mapping[str, str] | None = None) -> None:
        self.step = step
        self.prompts = with_defaults(prompts_of(step) if prompts is None else prompts)
        rubric = step.settings.rubric
        self._shared = {
            "problem": step.problem,
            "dead_ends": part("dead_ends", _dead_ends(step)),
            "criteria": "\n".join(
                f"- {each.name}: {each.description}".removesuffix(": ") for each in rubric.criteria
            ),
            "low": format_score(rubric.scale.low),
            "high": format_score(rubric.scale.high),
        }

    def request(
        self,
        name: str,
        about: Sequence[Thought],
        form: str,
        schema: dict[str, Any] | None,
        sample: int = 0,
        extra_tokens: int = 0,
        **values: object,
    ) -> Request:
        """The named prompt, filled with `values` and followed by the form of its reply."""
        prompt = fill(self.prompts[name], **(self._shared | values))
        return Request(
            "propose" if name == "extend" else name,
            f"{prompt}\n\n{form}",
            "scorer" if name in _SCORER_PURPOSES else "proposer",
            sample,
            _REPLY_TOKENS + extra_tokens,
            schema,
            data=self._stand_in_data(about, values) if self.step.settings.is_simulated else None,
        )

    def path(self, thought: Thought, *, inclusive: bool = False) -> str:
        steps = self.step.graph.path(thought)[1 : None if inclusive else -1]
        return part("path", numbered(each.text for each in steps))

    def _stand_in_data(
        self, about: Sequence[Thought], values: Mapping[str, object]
    ) -> dict[str, Any]:
        return {
            "problem": self.step.problem,
            "thoughts": [thought.text for thought in about],
            "criteria": self.step.settings.rubric.names,
            "count": values.get("count", 1),
        }


def part(name: str, items: str) -> str:
    """A block of a prompt under its heading, or nothing when it has no items."""
    return items and fill(catalogue().parts[name], items=items)


def reply_form(name: str) -> str:
    return catalogue().forms[name]


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def text_schema(longest: int) -> dict[str, Any]:
    """The bound ends a small model's rambling before the token cap spoils its JSON."""
    return {"type": "string", "maxLength": longest}


def list_schema(item: Mapping[str, Any], count: int) -> dict[str, Any]:
    return {"type": "array", "items": dict(item), "minItems": count, "maxItems": count}


def _dead_ends(step: Step) -> str:
    reasons = step.dead_end_reasons
    # When there are too many for a small context, those that the user explained are kept.
    dead_ends = sorted((t for t in step.graph if t.dead_end), key=lambda t: t.id in reasons)
    return "\n".join(
        f"- {shorten(each.text, 300)}"
        + (f" (why: {shorten(reasons[each.id], 1000)})" if each.id in reasons else "")
        for each in dead_ends[-_MOST_DEAD_ENDS:]
    )
