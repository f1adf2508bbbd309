import pytest

from sandbox.image import find_image
from sandbox.packages import image_named
from tests.support.machine import missing
from tests.support.toolchains import TOOLCHAINS


@pytest.fixture
def toolchain(usual, monkeypatch):
    """On the engine that has it. The quick one would copy all of it to add a layer."""
    monkeypatch.setenv("DOCKER_HOST", usual.engine.url)

    def require(language):
        if not find_image(usual.engine, image_named(usual.image, TOOLCHAINS[language])):
            missing(f"The toolchain for {language}")

    return require
