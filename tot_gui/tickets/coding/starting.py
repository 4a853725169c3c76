"""From tickets to the problems that sessions start from."""

import zlib
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from tot_gui.errors import InputError, ProviderError
from tot_gui.providers import embeddings
from tot_gui.providers.forwarding import refresh_forwarded
from tot_gui.tasks.templates import load_template
from tot_gui.thoughts.control import Control
from tot_gui.thoughts.problem import Problem
from tot_gui.thoughts.rubric import Criterion, Rubric
from tot_gui.thoughts.settings import LOCAL, SIMULATOR, ModelChoice, Settings
from tot_gui.thoughts.template import prompt_inputs
from tot_gui.thoughts.text import same_meaning_key, shorten
from tot_gui.thoughts.thought import Thought
from tot_gui.tickets.coding.categories import CategoryTree, CodePath, code_text
from tot_gui.tickets.coding.desk import Desk
from tot_gui.tickets.coding.local.evidence import DESCRIPTIONS, Fit
from tot_gui.tickets.coding.local.scorer import KEYWORDS_ONLY, scorer_for
from tot_gui.tickets.coding.masking import masked

TEMPLATE = "ticket"
# Marks in the root's data.
UNFAMILIAR = "unfamiliar"  # unlike every example
TAUGHT = "taught"  # the user has corrected this very text, and the scorer knows it

_THOUGHTS_A_TICKET = 32  # readable on the canvas, and about 15 kB in the log
_FEWEST_BRANCHES = 5
_LONGEST_TITLE, _SURE_OF_A_NAME = 80, 40


class Ticket(NamedTuple):
    text: str
    name: str = ""  # its key, or its row
    label: CodePath = ()  # the right code, for diagnosis only


class Method(Struct, frozen=True):
    """How tickets are coded."""

    settings: Settings
    weights: dict[str, float] = {}  # with none, the local scorer fits its own
    mask: bool = False

    @property
    def is_local(self) -> bool:
        return self.settings.proposer.provider == LOCAL

    @property
    def is_masked(self) -> bool:
        """The local scorer gets a text whole, to know it among the examples and leave it out."""
        return self.mask and not self.is_local

    def as_scored(self, text: str) -> str:
        return masked(text) if self.is_masked else text


def ticket_settings(desk: Desk, choice: ModelChoice) -> Settings:
    if choice.provider == SIMULATOR:
        raise InputError(
            "The simulator knows only the demo's tickets.", "Choose local, or a language model."
        )
    settings = load_template(TEMPLATE).settings
    return settings.changed(
        proposer=choice,
        levels=("Ticket", *desk.tree.levels),
        depth=desk.tree.depth,
        branches=_branches(desk.tree, settings) if choice.provider == LOCAL else settings.branches,
    )


def _branches(tree: CategoryTree, settings: Settings) -> int:
    """Enough for every category, unless the tree is wide. Then Sample more brings the rest."""
    widths: list[list[int]] = [[] for _ in range(tree.depth)]
    for path in tree.spans:
        if not tree.is_code(path):
            widths[len(path)].append(len(tree.children(path)))

    def thoughts(branches: int) -> float:
        return sum(
            min(len(level), settings.keep_at(depth) or len(level))
            * fmean(min(width, branches) for width in level)
            for depth, level in enumerate(widths)
        )

    widest = min(max(map(max, widths)), _THOUGHTS_A_TICKET)
    tried = range(widest, _FEWEST_BRANCHES, -1)
    return next((each for each in tried if thoughts(each) <= _THOUGHTS_A_TICKET), _FEWEST_BRANCHES)


def within_reach(choice: ModelChoice, control: Control) -> tuple[ModelChoice, str]:
    """Fetch the local scorer's model. If the usual one cannot be had: keywords alone, and why.

    Of a server, find out whether it would pass the tickets on.
    """
    refresh_forwarded(choice)
    if choice.provider != LOCAL or choice.model == KEYWORDS_ONLY:
        return choice, ""
    try:
        embeddings.fetch(choice.model, control)
    except ProviderError as error:
        if embeddings.source_of(choice.model) != embeddings.DEFAULT_MODEL:
            raise
        notice = f"Scoring is by keywords alone, which is less accurate. {error.message}"
        return ModelChoice(LOCAL, KEYWORDS_ONLY), notice
    return choice, ""


def ticket_problems(
    desk: Desk, method: Method, tickets: Sequence[Ticket], control: Control
) -> list[Problem]:
    """For the local scorer this fits it if need be, since the weights come from the fit."""
    settings, inputs = method.settings, desk.inputs
    texts = [method.as_scored(each.text) for each in tickets]
    if method.is_local:
        starts = _local_starts(desk, method, texts, control)
    else:
        inputs = desk.masked_inputs if method.mask else inputs
        inputs = inputs | prompt_inputs(load_template(TEMPLATE).prompts)
        settings = settings.changed(rubric=settings.rubric.with_weights(method.weights))
        starts = [(Thought(text), settings) for text in texts]
    names = [mask_name(each.name) if method.is_masked else each.name for each in tickets]
    return [
        Problem(
            root,
            settings,
            inputs,
            title=ticket_title(name, root.text),
            expected=code_text(desk.tree.find(ticket.label) or ticket.label) or None,
        )
        for ticket, name, (root, settings) in zip(tickets, names, starts, strict=True)
    ]


def ticket_title(name: str, text: str) -> str:
    return shorten(f"{name}: {text}", _LONGEST_TITLE) if name else ""


def mask_name(name: str) -> str:
    """A thread may be named by an address or a subject.

    The tag tells masked names apart, so that a review keeps to its ticket. It is too short to
    give a name back.
    """
    hidden, tag = masked(name), zlib.crc32(name.encode(errors="replace")) % 2**16
    return name if hidden == name else f"#{tag:04x} {hidden}"


def name_in(title: str) -> str:
    """As much of a ticket's name as any of its titles has."""
    return title.partition(":")[0][:_SURE_OF_A_NAME]


def _local_starts(
    desk: Desk, method: Method, texts: Sequence[str], control: Control
) -> list[tuple[Thought, Settings]]:
    choice = method.settings.proposer
    appraisals = scorer_for(desk, choice).appraise_all(texts, control)
    fits = {id(each.fit): each.fit for each in appraisals}
    settings = {
        key: method.settings.changed(rubric=_rubric(fit, method.weights))
        for key, fit in fits.items()
    }
    corrected = {same_meaning_key(each.text) for each in desk.corrections}
    starts = []
    for text, appraisal in zip(texts, appraisals, strict=True):
        marks = {
            UNFAMILIAR: appraisal.is_unfamiliar,
            TAUGHT: bool(corrected) and same_meaning_key(text) in corrected,
        }
        remarks = {
            "Scored by keywords alone": choice.model == KEYWORDS_ONLY,
            "Perhaps none of these codes": appraisal.is_unfamiliar,
        }
        root = Thought(
            text,
            gloss=" · ".join(remark for remark, applies in remarks.items() if applies),
            data={mark: True for mark, applies in marks.items() if applies} or None,
        )
        starts.append((root, settings[id(appraisal.fit)]))
    return starts


def _rubric(fit: Fit, weights: Mapping[str, float]) -> Rubric:
    fitted = zip(fit.witnesses.kinds, fit.weights.tolist(), strict=True)
    criteria = (Criterion(kind, round(share, 2), DESCRIPTIONS[kind]) for kind, share in fitted)
    return Rubric(tuple(criteria)).with_weights(weights)
