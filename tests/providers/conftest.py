import pytest

from tests.loopback import Loopback
from tot_gui.providers import keys, pacing, quirks
from tot_gui.session import dispatch


@pytest.fixture
def server(monkeypatch):
    """Shouts each prompt back. Ports are reused, so what was learnt about one is forgotten."""
    monkeypatch.setattr(dispatch, "FIRST_WAIT", 0.001)
    with Loopback(str.upper) as started:
        yield started
    quirks._known.clear()
    keys._until_exit.clear()
    pacing.pace_of.cache_clear()
