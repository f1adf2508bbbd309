import pytest


@pytest.fixture
def sandbox(usual, monkeypatch):
    """In this tier, the engine runs as a person's does."""
    monkeypatch.setenv("DOCKER_HOST", usual.engine.url)
    return usual
