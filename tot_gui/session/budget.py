"""A call is made only when the most that it can cost still fits in the session's budget."""

from collections.abc import Iterable
from typing import Literal

from tot_gui.errors import BudgetError
from tot_gui.thoughts.calls import Usage
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.text import counted

ONE_CALL = Usage(calls=1)

_HINT = "Raise the budget to go on; the replies so far are saved."


class OverBudgetError(BudgetError):
    def __init__(
        self, message: str, kind: Literal["calls", "tokens", "cost"], needed: float
    ) -> None:
        super().__init__(message, _HINT)
        self.kind = kind
        self.needed = needed  # the limit under which the next call would fit


def format_money(amount: float) -> str:
    """Enough decimals that a fraction of a cent does not read as nothing."""
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def shortfall(settings: Settings, used: Usage, claims: Iterable[Usage]) -> BudgetError | None:
    """The pause to make if the claims do not all fit on top of what is used."""
    calls, tokens, cost = (
        sum(each) for each in zip(*((c.calls, c.tokens, c.cost) for c in claims), strict=True)
    )
    if settings.max_calls is not None and used.calls + calls > settings.max_calls:
        message = f"Paused at the budget of {counted(settings.max_calls, 'call')}."
        return OverBudgetError(message, "calls", used.calls + calls)
    if tokens and settings.max_tokens is not None and used.tokens + tokens > settings.max_tokens:
        message = (
            f"Paused at the budget of {counted(settings.max_tokens, 'token')}: "
            f"{used.tokens:,} are used, and the next call could take up to {tokens:,}."
        )
        return OverBudgetError(message, "tokens", used.tokens + tokens)
    if cost and settings.max_cost is not None and used.cost + cost > settings.max_cost:
        message = (
            f"Paused at the budget of {format_money(settings.max_cost)}: {format_money(used.cost)} "
            f"is spent, and the next call could cost up to {format_money(cost)}."
        )
        return OverBudgetError(message, "cost", used.cost + cost)
    return None
