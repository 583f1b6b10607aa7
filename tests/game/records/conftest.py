import pytest

from game.records.store import Store


@pytest.fixture
def store(data_home):
    with Store(data_home) as opened:
        yield opened


@pytest.fixture
def other(tmp_path):
    """The records of another computer."""
    with Store(tmp_path / "l’autre ordinateur") as opened:
        yield opened
