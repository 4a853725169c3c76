import pytest


@pytest.fixture(autouse=True)
def fonts(qapp):
    """Measuring text needs an application."""
