"""Every module, name, member and argument of the release still works.

tests/data/names.json lists them. A function has its parameters, and a class its members: `.name`
is set by the constructor, and `<fields>` are a dataclass's, in order.
"""

import importlib
import inspect
import json
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from corpus.scorer import Batch
from supervisor.cycles.cycle import TaskContext
from supervisor.targets import state

RELEASED = json.loads((Path(__file__).parent.parent / "data/names.json").read_text())


def renames_in(function):
    """Of its arguments."""
    found = inspect.getclosurevars(function).nonlocals if inspect.isfunction(function) else {}
    return found.get("renames", {})


def check_parameters(function, released):
    function = getattr(function, "__func__", function)
    parameters = inspect.signature(function).parameters
    today = [name for name in parameters if name not in ("self", "cls")]
    by_place, _, by_name = (
        [renames_in(function).get(name, name) for name in part.split()]
        for part in released.partition("*")
    )
    assert today[: len(by_place)] == by_place, function
    assert set(by_name) <= set(today), function
    for added in set(today) - {*by_place, *by_name}:
        one = parameters[added]
        assert one.default is not one.empty or one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD)


def check_members(kind, released):
    declared = {name for base in kind.__mro__ for name in inspect.get_annotations(base)}
    for name, parameters in released.items():
        if name == "<fields>":
            if "__dataclass_fields__" in vars(kind) and not kind.__mro__[1:-1]:
                check_parameters(kind.__init__, parameters)
        elif name.startswith("."):
            assert hasattr(kind, name[1:]) or f"self{name}" in inspect.getsource(kind), (kind, name)
        elif parameters is None:
            assert name in declared or name in dir(kind) or hasattr(kind, name), (kind, name)
        else:
            check_parameters(getattr(kind, name), parameters)


@pytest.mark.parametrize("old", RELEASED)
def test_a_released_module_has_all_its_names_and_warns_of_those_that_moved(old):
    with warnings.catch_warnings(action="ignore"):
        module = importlib.import_module(old)
    for name, released in RELEASED[old].items():
        with warnings.catch_warnings(record=True, action="always") as caught:
            thing = getattr(module, name)
        if name not in vars(module):
            [warning] = [one for one in caught if one.filename == __file__]
            assert warning.category is DeprecationWarning
            home, _, new = str(warning.message).split()[3].rpartition(".")
            assert vars(sys.modules[home])[new] is thing
        if isinstance(released, dict):
            check_members(thing, released)
        elif released is not None:
            check_parameters(thing, released)


def test_old_arguments_and_attributes_reach_the_new_ones():
    with pytest.warns(DeprecationWarning, match="bench is now evaluator"):
        context = TaskContext(bench="first", models=None, origin="", tokens=1)
    with pytest.warns(DeprecationWarning, match="bench is now evaluator"):
        assert (context.bench, replace(context, bench="second").evaluator) == ("first", "second")
    with pytest.warns(DeprecationWarning, match="merit is now score"):
        assert Batch([]).merit == 0


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_patch_of_an_old_module_reaches_the_code(monkeypatch):
    monkeypatch.setattr("supervisor.store.basis.read_basis", print)
    assert state.read_state is print


def test_a_script_sees_the_warning_at_its_own_line_and_a_typo_is_still_an_error():
    script = "from supervisor.store import basis\nfrom corpus.shift import *\nShift\nbasis.Basiz"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "<string>:1: DeprecationWarning: supervisor.store.basis is now" in said
    assert "<string>:2: DeprecationWarning: corpus.shift.Shift is now" in said
    assert "AttributeError: module 'supervisor.store.basis' has no attribute 'Basiz'" in said
