"""Puts a step's requests to the provider."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from tot_gui.errors import InputError
from tot_gui.session.ledger import Ledger
from tot_gui.thoughts.calls import Call, Reply, Request
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.settings import Settings
from tot_gui.thoughts.task import Task


def run_calls(
    requests: Sequence[Request], settings: Settings, task: Task, ledger: Ledger, control: Control
) -> list[Reply]:
    """The replies in the order of their requests, each logged and carrying its call's id."""
    if not settings.is_simulated:
        raise InputError("No model is chosen for this session.")
    calls = [
        Call(
            id_, settings.proposer, request, replace(task.simulate(request), call=id_), time.time()
        )
        for id_, request in zip(ledger.reserve_ids(len(requests)), requests, strict=True)
    ]
    ledger.enter(calls)
    count = len(calls)
    control.report(Progress(f"{count} of {count} calls", count, count, usage=ledger.usage))
    return [call.reply for call in calls]
