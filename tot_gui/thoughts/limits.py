"""Sizes past which input is refused at once. All are far above real use."""

from tot_gui.errors import InputError

MAX_THOUGHTS = 2_000_000  # thoughts in a search, or rows in an imported database's table
MAX_TEXT_LENGTH = 1_000_000  # characters in a thought or a table's cell, or bytes in a template
MAX_FILE_BYTES = 1_000_000_000  # bytes in a trace or a table
MAX_NESTING = 100  # levels of nesting in JSON, XML or spans
MAX_BRANCHES = 1_000  # children asked of one thought in a step
MAX_DEPTH = 100_000  # levels of a search
MAX_THRESHOLD = 10**12  # the size of a threshold
MAX_SCORE = 1e100  # the size of a score, which leaves room to weigh and round it


def check_limit(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{what} is {size:,}, and the limit is {limit:,}.")
