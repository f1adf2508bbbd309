"""Actions, coordinates, and the limit of two operators."""

import json
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operators.actions import validate
from operators.coordinates import SIZE, extent, infer, preset, to_pixels
from operators.errors import OperatorError, Unreadable
from operators.roster import Operator, on_duty
from tests.support.fuzz import JSON, examples
from tests.support.operating import CALLS, KNOWN


@pytest.mark.parametrize(
    "returned",
    [
        {"action": "goto", "url": "file:///"},
        {"action": "click", "x": "1", "y": 2},
        {"action": "click", "x": True, "y": 2},
        {"action": "click", "x": float("nan"), "y": 2},
        {"action": "click", "x": -1, "y": 2},
        {"action": "scroll", "direction": "far"},
        ["done"],
    ],
    ids=str,
)
def test_the_host_validates_what_a_parser_returns(returned):
    with pytest.raises(Unreadable):
        validate(json.dumps(returned))


def test_presets_and_inference():
    names = [
        "Qwen2.5-VL-7B",
        "UI-TARS-1.5-7B",
        "qwen3-vl:8b",
        "UI-TARS-7B-DPO",
        "Molmo-7B",
        "other",
    ]
    assert [*map(preset, names)] == [
        "resized",
        "resized",
        "thousand",
        "thousand",
        "percent",
        "pixels",
    ]
    assert extent("resized", (480, 630)) == (476, 616)
    assert to_pixels((500, 500), "thousand", SIZE) == (630, 392)
    assert infer([((865, 816), (1090, 640))], SIZE, within=20) == "thousand"
    assert infer([((100, 200), (1090, 640))], SIZE, within=20) is None


def test_there_are_two_operators_and_no_third(tmp_path):
    with ExitStack() as duty:
        both = {duty.enter_context(on_duty(target, tmp_path)) for target in ("zencode", "mine")}
        assert both == set(Operator) == {"action-parser", "zencode"}
        for target in ("another", "zencode", "action-parser"):
            with pytest.raises(OperatorError, match="only two"), on_duty(target, tmp_path):
                pass
    with on_duty("mine", tmp_path) as lent:
        assert lent == Operator.PARSER


@settings(max_examples=examples(200))
@given(CALLS | JSON.map(json.dumps) | st.binary())
def test_the_host_takes_only_valid_actions_from_any_parser(printed):
    with suppress(Unreadable):
        action = validate(printed)
        assert action.action in KNOWN
        assert all(0 <= (getattr(action, axis, 0) or 0) <= 100_000 for axis in "xy")
