"""Quotes a word of a command that is shown for the user's own shell."""

import re
import shlex
import sys


def quote_word(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w@+=:./\\-]+", word):
        return word
    # cmd knows only double quotes, and the backslashes before one are doubled.
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'
