"""Which model is picked, and what is installed to serve one."""

import sys
from pathlib import Path

import pytest

from supervisor.errors import ModelError
from supervisor.models.choice import STARTER, Choice, choose_model
from supervisor.models.local import runtimes
from supervisor.models.local.weights import files_to_fetch
from supervisor.progress import Silent
from supervisor.settings import load_settings
from tests.support.model_server import ModelServer
from tests.support.models import HELLO, open_model


@pytest.fixture
def found(monkeypatch):
    other = ModelServer()
    other.models = ["nomic-embed-text", "llama3:latest", "qwen-coder:7b"]
    monkeypatch.setenv("COLDFRAME_MODEL_PORTS", str(other.port))
    yield other
    other.close()


def pick(name=None, **options):
    choice = choose_model(load_settings(), name, **options)
    return choice.origin, choice.name


def test_the_configured_server_comes_first(model, found):
    assert pick() == ("configured", "scripted")
    assert pick("an-alias") == ("configured", "an-alias")
    assert pick("owner/elsewhere") == ("served", "owner/elsewhere")


def test_a_dead_configured_server_is_an_error_and_nothing_stands_in(model, found):
    model.close()
    with pytest.raises(ModelError, match="does not answer"):
        pick(example=True)


def test_then_one_that_is_found(found):
    assert pick() == ("found", "qwen-coder:7b")
    assert pick("llama3") == ("found", "llama3:latest")
    with pytest.raises(ModelError, match="No running server offers") as raised:
        pick("lama3")
    assert "llama3:latest" in raised.value.remedy


def test_then_one_that_we_serve(tmp_path):
    assert pick(example=True) == ("served", STARTER)
    assert pick(str(tmp_path)) == ("served", str(tmp_path))
    assert choose_model(load_settings()).offer_gb > 1


def test_a_key_goes_to_the_configured_server_only(found, monkeypatch):
    for name in ("COLDFRAME_API_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "sk-private")
    settings = load_settings()
    with open_model(choose_model(settings), settings, Silent()) as opened:
        opened.reply(HELLO, lambda: False)
    assert found.requests
    assert "sk-private" not in str(found.headers)


def test_a_hosted_model_takes_a_provider_and_not_just_a_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    assert pick(example=True)[0] == "served"
    monkeypatch.setenv("COLDFRAME_PROVIDER", "openai")
    assert choose_model(load_settings()).address == "https://api.openai.com/v1"
    monkeypatch.setenv("COLDFRAME_PROVIDER", "anthropic")
    with pytest.raises(ModelError, match="needs a key"):
        pick()


@pytest.mark.parametrize(
    ("name", "tiny"),
    [
        (STARTER, True),
        ("qwen2.5-coder:1.5b", True),
        ("Qwen3-30B-A3B", False),
        ("Qwen2.5-7B-1M", False),
        ("gpt-5", False),
    ],
)
def test_tiny_models_are_known_by_their_names(name, tiny):
    assert Choice(origin="found", name=name).is_tiny == tiny


def test_which_files_are_downloaded():
    parts = ["m-q8_0-00001-of-00002.gguf", "m-q8_0-00002-of-00002.gguf"]
    ggufs = ["mmproj-q4_k_m.gguf", "m-Q4_K_M.gguf", *parts]
    assert files_to_fetch("m", ggufs, "") == ["m-Q4_K_M.gguf"]
    assert files_to_fetch("m", ggufs, "Q8_0") == parts
    plain = ["config.json", "model.safetensors"]
    assert files_to_fetch("m", [*plain, "model.bin", "onnx/a.json", "code.py"], "") == plain
    with pytest.raises(ModelError, match="no Q2 GGUF"):
        files_to_fetch("m", ggufs, "Q2")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has CUDA builds by default")
@pytest.mark.parametrize("tries", [1, 2, 3])
def test_without_a_gpu_the_full_build_of_torch_is_the_last_resort(monkeypatch, tries):
    asked, ways = [], ["+cpu", "--torch-backend cpu", "-m pip install torch=="]

    def run(*argv):
        asked.append(" ".join(map(str, argv)))
        if any(way in asked[-1] for way in ways[: tries - 1]):
            raise ModelError("not in this index", "")

    monkeypatch.setattr(runtimes, "has_gpu", lambda: False)
    monkeypatch.setattr(
        runtimes, "_installed", lambda n, p, install, *_: install(Path(), run) or Path()
    )
    runtimes.transformers(Path(), Silent())
    torch = [line for line in asked if "torch==" in line]
    assert all(way in line for way, line in zip(ways[:tries], torch, strict=True))
    assert "transformers" in asked[-1]
