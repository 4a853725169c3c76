"""The words that the canvas, panels and reports share: why a thought was cut, what it cost."""

from math import floor, log10

from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.text import counted, format_apart, format_score
from tot_gui.thoughts.thought import Thought


def fate_caption(graph: ThoughtGraph, thought: Thought) -> str:
    """For text, which has no colour to mark a failed attempt."""
    return cut_caption(graph, thought) or ("failed" if thought.failed else "")


def describe_choice(graph: ThoughtGraph, winner: Thought) -> str:
    """How it came to win, if not by its score. It can follow “It was”."""
    cursor = graph.cursor
    if cursor.chosen != winner.id:
        return ""
    if cursor.chosen_by_outcome:
        return "the winner when its outcome was recorded"
    return f"chosen by {'hand' if cursor.chosen_by_user else 'the search'}"


def cut_caption(graph: ThoughtGraph, thought: Thought) -> str:
    """A few words for a card; empty when the thought is neither pruned nor a dead end."""
    if thought.dead_end:
        return "dead end"
    settings = graph.settings
    match thought.cut:
        case None:
            return ""
        case "threshold" if settings.threshold is not None and thought.group:
            side = "above" if settings.rubric.scale.lower_is_better else "below"
            return f"{side} {format_apart(graph.score(thought), settings.threshold)[1]}"
        case "veto" if veto := settings.rubric.veto_against(thought):
            scores = (f"{name} {format_score(thought.criteria[name])}" for name in veto.at_most)
            return f"veto: {', '.join(scores)}"
        case "invalid" if thought.remark:
            return f"invalid: {thought.remark}"
        case reason:
            return CUT_CAPTIONS[reason]


def verdict(graph: ThoughtGraph, thought: Thought) -> str:
    """A sentence for the inspector."""
    if not thought.parents:
        return "The problem that the search starts from."
    if thought.dead_end:
        return "A dead end: the search backtracked from here."
    if thought.cut:
        return _SENTENCES[thought.cut].format(caption=cut_caption(graph, thought))
    if graph.is_muted(thought):
        cause = graph.first_out_above(thought)
        return f"Muted, because {graph.label(cause)} is out ({cut_caption(graph, cause)})."
    if thought.verified:
        return "Kept: an exact checker verified this answer."
    if thought.revived and thought.takes_slot:
        return "Kept in the place of the thought that you backtracked from."
    if thought.revived:
        return "Kept because you brought it back. It takes no slot from the others."
    if thought.id in graph.cursor.held_cuts:
        return "Not cut yet: a breakpoint has left its level to the next step."
    if graph.cursor.undecided and thought.group and not graph.has_children(thought):
        return "Not cut so far. Any rules are applied at the program's checkpoints."
    if graph.score(thought) is None:
        return "Kept: it has no score, and no rule cuts an unscored thought."
    if thought.group is None:
        return "Kept. Changing the weights will not cut it."
    return "Kept: no pruning rule cuts it."


def reasons_of(thought: Thought) -> dict[str, str]:
    """For its scores, by criterion or "overall". The user's own take the scorer's place."""
    return (thought.rationale or {}) | (thought.user_rationale or {})


def format_money(dollars: float) -> str:
    """Under ten cents, it has at least four decimals and two significant digits."""
    decimals = max(4, 1 - floor(log10(dollars))) if 0 < dollars < 0.1 else 2
    return f"${dollars:,.{decimals}f}"


def usage_facts(usage: Usage) -> list[str]:
    """Only what is not zero, such as "16 calls" and "817 tokens"."""
    facts = (
        (usage.calls, counted(usage.calls, "call")),
        (usage.tokens, counted(usage.tokens, "token")),
        (usage.failed, f"{usage.failed:,} failed"),
        (usage.cached, f"{usage.cached:,} from the cache"),
        (usage.cost, format_money(usage.cost)),
    )
    return [text for amount, text in facts if amount]


CUT_CAPTIONS = {
    "threshold": "missed the threshold",
    "beam": "outscored",
    "tie": "lost a tie",
    "veto": "vetoed",
    "duplicate": "duplicate",
    "invalid": "invalid",
    "not_picked": "not picked",
    "user": "pruned by you",
}

_SENTENCES = {
    "threshold": "Pruned by the threshold ({caption}).",
    "beam": "Pruned: better scores took all the slots.",
    "tie": "Pruned on a tie: an earlier thought with the same score took the last slot.",
    "veto": "Pruned whatever its total ({caption}).",
    "duplicate": "Pruned: it repeats an earlier sibling.",
    "invalid": "Pruned by the checker ({caption}).",
    "not_picked": "Pruned: the model picked others.",
    "user": "You pruned it.",
}
