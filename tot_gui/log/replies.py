"""The cache, which is nothing but the log's calls looked up by key."""

import time
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from tot_gui.log.store import Log
from tot_gui.thoughts.calls import Call

_read_call = msgspec.json.Decoder(Call).decode

# A call that is older than its session came with an import, and speaks for no model here.
_QUERY = """
select cast(calls.body as blob) from calls join sessions on sessions.id = calls.session_id
where cache_key = ? and calls.at between ? and ? and calls.at >= sessions.created_at
and json_valid(calls.body) and json_extract(calls.body, '$.cached_from') is null
and json_extract(calls.body, '$.reply.fault') is null
order by calls.at desc limit 1
"""


def recent_replies(log: Log, keys: Iterable[str], hours: float) -> dict[str, Call]:
    """For each key, the newest call that a model itself answered well within that time."""
    now = time.time()
    found = {}
    with log.file.reading() as db:
        for key in keys:
            for (body,) in db.execute(_QUERY, [key, now - hours * 3600, now]):
                with suppress(msgspec.DecodeError):
                    found[key] = _read_call(body)
    return found
