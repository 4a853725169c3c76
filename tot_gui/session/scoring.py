"""Scoring apart from searching: which scores are stale, redoing them, and what that costs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace as with_fields

from msgspec.structs import replace

from tot_gui.providers.tokens import likely_tokens
from tot_gui.registry import task_for
from tot_gui.search import engine
from tot_gui.session.writer import reading_step
from tot_gui.tasks.catalogue import with_defaults
from tot_gui.tasks.prompts import stored_prompts
from tot_gui.thoughts.calls import AWAITED, Reply, Request, Usage
from tot_gui.thoughts.draft import Draft
from tot_gui.thoughts.graph import ThoughtGraph
from tot_gui.thoughts.history import History
from tot_gui.thoughts.ratings import rate_as_own
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.task import Step
from tot_gui.thoughts.thought import Thought

SCORER_PROMPTS = {"rubric": "score", "vote": "vote", "logprob": "promising"}

_REPLY_TOKENS = 60  # and half as many again for each criterion


def score_afresh(draft: Draft, step: Step, thoughts: Sequence[Thought]) -> None:
    """By the session's own scorer."""
    task = engine.task_of(draft)

    def score(blank: Sequence[Thought]) -> None:
        if task.can_generate:
            engine.score(draft, task, step, blank)
        else:  # a recording, an import or typed options, which have no scorer of their own
            from tot_gui.tasks.judging import score_thoughts  # its readers would slow every start

            draft.put_all(score_thoughts(step, blank))

    replace_scores(draft, thoughts, score)


def replace_scores(
    draft: Draft, thoughts: Sequence[Thought], score: Callable[[Sequence[Thought]], object]
) -> None:
    """`score` puts its results in the draft. A thought with none is unscored, and has a `fault`.

    A task passes over a thought that is cut, so it is not shown the cut.
    """
    blank = [replace(forget_score(each), cut=None) for each in thoughts]
    draft.put_all(blank)
    score(blank)
    for before in thoughts:
        after = draft[before.id]
        is_passed_over = draft.score(after) is None and not (after.cut or after.fault)
        fault = "The scorer gave it no score." if is_passed_over else after.fault
        if before.ratings and after.criteria:
            after = rate_as_own(before, after, after.criteria)
        draft.put(replace(after, cut=after.cut or before.cut, fault=fault))


def forget_score(thought: Thought, fault: str = "") -> Thought:
    return replace(
        thought, criteria={}, overall=None, rationale=None, stale_score=False, fault=fault
    )


def list_scored(graph: ThoughtGraph, level: int | None = None) -> list[Thought]:
    """Find the thoughts that a scorer has judged. Where it has judged none, all that it could."""
    able = [
        each
        for each in graph.thoughts[1:]
        if not (each.verified or each.failed or each.cut in ("invalid", "duplicate"))
    ]
    scored = [each for each in able if graph.score(each) is not None or each.fault] or able
    return [each for each in scored if level in (None, each.level)]


def mark_stale(
    draft: Draft,
    history: History,
    load: Callable[[str], bytes],
    renamed: Mapping[str, str],
) -> None:
    """Mark the scores that the draft's settings would no longer give. The user's own stand."""
    before, after = history.graph.settings, draft.settings
    if not task_for(after).scores_by_model:
        return
    old, new = (_describe_scorer(each, load) for each in (before, after))
    asked = {renamed.get(each.name, each.name): each.description for each in before.rubric.criteria}
    if old == new and all(
        asked.get(each.name) == each.description for each in after.rubric.criteria
    ):
        return
    typed = _find_typed(history)
    draft.put_all(
        replace(each, stale_score=True)
        for each in list_scored(draft)
        if (each.criteria or each.overall is not None) and each.id not in typed
    )


def list_requests(step: Step, score: Callable[[Step], object]) -> list[Request]:
    """What `score` would ask, with no call made."""
    asked: list[Request] = []

    def note(requests: Sequence[Request]) -> list[Reply]:
        asked.extend(requests)
        return [AWAITED] * len(requests)

    score(with_fields(step, ask=note))
    return asked


def estimate_scoring(requests: Iterable[Request], settings: Settings) -> Usage:
    """Equal requests are sent once."""
    from tot_gui.session.forecast import add_cost, recall_thinking  # slow to import

    prompts = [prompt for prompt, _ in {(each.prompt, each.sample) for each in requests}]
    reply = _REPLY_TOKENS + _REPLY_TOKENS * len(settings.rubric.criteria) // 2
    usage = Usage(len(prompts), sum(likely_tokens(each) + reply for each in prompts))
    alone = settings.changed(proposer=settings.scorer or settings.proposer, scorer=None)
    return add_cost(usage, alone, recall_thinking(alone))


def estimate_afresh(
    record: Snapshot, ids: Iterable[str], settings: Settings | None = None
) -> Usage:
    draft = record.start_draft()
    draft.settings = settings or draft.settings
    thoughts, step = [draft[each] for each in ids], with_fields(reading_step(record), graph=draft)
    requests = list_requests(step, lambda noting: score_afresh(draft, noting, thoughts))
    return estimate_scoring(requests, draft.settings)


def _describe_scorer(settings: Settings, load: Callable[[str], bytes]) -> tuple[object, ...]:
    """All that a score depends on, but for the criteria."""
    model, prompts = settings.scorer or settings.proposer, stored_prompts(settings, load)
    if task_for(settings).is_open_ended or not task_for(settings).can_generate:
        prompts = with_defaults(prompts)
    prompt = prompts.get(SCORER_PROMPTS[settings.scoring])
    return model.provider, model.model, settings.scoring, prompt, settings.rubric.scale


def _find_typed(history: History) -> set[str]:
    """The ids of the thoughts whose latest scores the user typed."""
    typed: set[str] = set()
    for event in history.line_to(history.head):
        typed.update(
            t.id for t in event.added if t.by_user and (t.criteria or t.overall is not None)
        )
        patched = (p.ids for p in event.patches if {"criteria", "overall"}.intersection(p.fields))
        changed = set[str]().union(*patched)
        if event.kind == "edit" and not event.by_program:
            typed |= changed | {each.id for each in event.changed}
        elif event.kind == "score":
            typed -= changed
    return typed
