"""What differs on Windows, with its behaviour simulated."""

import errno
import sys
from pathlib import Path

import pytest

from tot_gui.errors import TotError
from tot_gui.paths import replacing
from tot_gui.shell_words import quote_word


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\Tools\tot.exe", r"C:\Tools\tot.exe"),
        (r"C:\Users\Ana Lee\log.db", r'"C:\Users\Ana Lee\log.db"'),
        (r"C:\R&D\log.db", r'"C:\R&D\log.db"'),
        ("C:\\My logs\\", '"C:\\My logs\\\\"'),
        ('size 13"=1', '"size 13""=1"'),
    ],
)
def test_a_word_is_quoted_as_cmd_reads_it(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert quote_word(word) == quoted


@pytest.mark.parametrize(
    ("number", "advice"),
    [(errno.EACCES, "If it is open"), (errno.ENOSPC, "Free some"), (errno.EROFS, "Choose another")],
)
def test_the_advice_on_a_failed_write_fits_its_cause(tmp_path, monkeypatch, number, advice):
    def refuse(*_):
        raise OSError(number, "Refused")

    (path := tmp_path / "tickets.xlsx").write_text("before")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(TotError, match=f"Refused. {advice}"), replacing(path):
        pass
    assert path.read_text() == "before"
