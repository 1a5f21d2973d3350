import independent
import pytest


@pytest.fixture
def met():
    """Other tests compare it with what the sample datasets have."""
    before = set(independent.met)
    independent.met.clear()
    yield independent.met
    independent.met.clear()
    independent.met.update(before)
