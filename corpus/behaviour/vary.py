"""Make new calls from recorded ones, and for changed functions that nothing calls."""

import ast
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from corpus.behaviour.calls import Call, call_in, callee, parse, variable_of
from corpus.behaviour.changes import Changes
from corpus.behaviour.recording import Recording, Step, call_of
from corpus.behaviour.source import Function, Parameter, read_module
from corpus.behaviour.values import Values, constant, type_of
from corpus.project.layout import module_of
from quarantine.snapshot import Snapshot

_STUDIED = 2000  # statements whose arguments are lent to others
_LONGEST = 40  # statements in a call
_INVENTED = 12  # calls of each function


class Varier:
    """A value keeps its type, unless the same parameter was seen with another, or its hint allows.

    So a difference shows on a call that somebody might make, and not on nonsense.
    """

    def __init__(
        self, recording: Recording, changes: Changes, base: Snapshot, chance: random.Random
    ) -> None:
        self._chance, self._changes, self._recording = chance, changes, recording
        self._functions: dict[str, Function] = {}  # by callee
        # The arguments that were seen, by callee and parameter. The callee "" has them all.
        self._seen: dict[str, dict[str, list[str]]] = defaultdict(dict)
        # The statements that were seen, by their object and their callee.
        self._methods: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._variables: dict[str, str] = {}  # that results were kept in, by callee
        self._relevant: set[str] = set()  # callees that lead to a change
        self._watched = {(one.path, n) for one in changes.before.functions for n in one.lines}
        texts: list[str] = []
        steps = list({step.statement: step for step in recording.steps}.values())
        chance.shuffle(steps)
        for step in sorted(steps, key=self.is_relevant, reverse=True)[:_STUDIED]:
            texts += self._study(step, base)
        self._values = Values(chance, changes.constants, changes.moved, texts)

    def is_relevant(self, step: Step) -> bool:
        return not step.reached.isdisjoint(self._watched)

    def is_direct(self, statement: str) -> bool:
        """Whether it calls a changed function itself, so that its arguments matter most."""
        function = self._functions.get(callee(statement))
        return bool(function and (function.path, function.lines[0]) in self._watched)

    def invented(self) -> Iterator[Call]:
        """Calls of the changed public functions, with the arguments that are known to suit."""
        for function in self._changes.kept:
            owner, _, name = function.name.rpartition(".")
            starts = self._objects_of(function, owner) if owner else [((), "")]
            if not starts or name.startswith("__") or function.is_decorated("setter"):
                continue
            for _ in range(_INVENTED):
                history, variable = self._chance.choice(starts)
                head = f"{variable}.{name}" if owner else _named(function.path, name)
                if function.is_decorated("property"):
                    yield (*history, head)
                elif statement := self._invent(head, function):
                    self._methods[variable].setdefault(callee(statement), []).append(statement)
                    yield (*history, statement)

    def essentials(self, call: Call) -> Iterator[Call]:
        """Each direct call in it, with only the objects that it needs. An unused object is used."""
        for place, statement in enumerate(call if call[1:] else ()):
            if self.is_direct(statement):
                needed = [statement]
                for earlier in reversed(call[:place]):
                    name = variable_of(earlier)
                    needed += [earlier] * bool(name and re.search(rf"\b{name}\b", " ".join(needed)))
                yield tuple(reversed(needed))
        name = self._variables.get(callee(call[0]))
        if (
            name
            and not call[1:]
            and self._leads_there(call[0])
            and (use := self._some_method(name))
        ):
            yield f"{name} = {call[0]}", use

    def with_moved_constants(self, calls: Iterable[Call]) -> Iterator[Call]:
        """Each constant that came or went, as each argument of its type, once for each function.

        A key that a table has lost shows on one value only, which chance may never draw.
        """
        direct = {callee(call[-1]): call for call in calls if self.is_direct(call[-1])}
        for value, (*history, statement) in product(self._changes.moved, direct.values()):
            call = call_in(node := parse(statement))
            for place, old in enumerate(call.args if call else []):
                if call and type_of(old) == type_of(new := constant(value)):
                    call.args[place] = new
                    yield (*history, ast.unparse(node))
                    call.args[place] = old

    def varied(self, call: Call) -> Call:
        chance, statements = self._chance, list(call)
        has_history = variable_of(call[0]) and any(map(self._leads_there, call[1:]))
        if has_history and chance.random() < 0.25:
            return self._new_history(call)
        for _ in range(chance.choice((1, 1, 1, 2, 2, 3, 4))):
            weights = [
                1 + 7 * self._leads_there(one) + 24 * self.is_direct(one) for one in statements
            ]
            [place] = chance.choices(range(len(statements)), weights)
            if variable_of(call[0]) and chance.random() < (0.35 if has_history else 0.1):
                self._rearrange(statements, place)
            elif has_history and chance.random() < 0.2:
                self._replace_everywhere(statements, place)
            else:
                statements[place] = self._with_other_arguments(statements[place])
        return tuple(statements[:_LONGEST])

    def _new_history(self, call: Call) -> Call:
        """The same objects, and a few steps whose arguments often meet each other again."""
        chance, makers = self._chance, [one for one in call if variable_of(one)]
        if chance.random() < 0.3:
            place = chance.randrange(len(makers))
            makers[place] = self._with_other_arguments(makers[place])
        own = [one for one in call if not variable_of(one)]
        lent = (self._some_method(str(variable_of(one))) for one in makers * 3)
        kinds = {callee(one): one for one in (*filter(None, lent), *own)}.values()
        weights = [4 if self._leads_there(one) or "__setitem__" in one else 1 for one in kinds]
        if not weights:
            return call
        keys: list[ast.expr] = []
        steps = []
        for statement in chance.choices(
            list(kinds), weights, k=chance.randint(3, chance.choice((8, 8, 20)))
        ):
            node = parse(self._with_other_arguments(statement))
            arguments = found.args if (found := call_in(node)) else []
            alike = [key for key in keys if arguments and type_of(key) == type_of(arguments[0])]
            if alike and chance.random() < 0.5:
                arguments[0] = chance.choice(alike)
            keys += [one for one in arguments[:1] if not isinstance(one, ast.Name)]
            steps.append(ast.unparse(node))
        return (*makers, *steps)

    def _replace_everywhere(self, statements: list[str], place: int) -> None:
        """One argument becomes another, in every step that has it."""
        name, call = callee(statements[place]), call_in(parse(statements[place]))
        if not (given := list(self._arguments(name, call).items()) if call else []):
            return
        key, value = self._chance.choice(given)
        old, new = ast.dump(value), self._other(name, self._parameter(name, key), value)
        for number, statement in enumerate(statements):
            if call := call_in(node := parse(statement)):
                call.args = [new if ast.dump(one) == old else one for one in call.args]
                statements[number] = ast.unparse(node)

    def _some_method(self, variable: str) -> str | None:
        """A statement that was seen on such an object. Each method is as likely as another."""
        if not (methods := list(self._methods[variable].values())):
            return None
        return self._chance.choice(self._chance.choice(methods))

    def _study(self, step: Step, base: Snapshot) -> list[str]:
        """Notes its arguments, and gives the texts among them."""
        name, node = callee(step.statement), parse(step.statement)
        if self.is_relevant(step):
            self._relevant.add(name)
        if variable := variable_of(step.statement):
            self._variables.setdefault(name, variable.rstrip("0123456789"))
        if step.function and name not in self._functions:
            path, line = step.function
            function = read_module(path, base.files.get(path)).at(line)
            if function and function.lines[0] == line:
                self._functions[name] = function
        if (found := re.match(r"(\w+)[.(]", step.statement)) and found[1] != "named":
            self._methods[found[1]].setdefault(name, []).append(step.statement)
        if not (call := call_in(node)) or step.raised == "TypeError":
            return []
        for key, value in self._arguments(name, call).items():
            if not isinstance(value, ast.Name):
                self._seen[name].setdefault(key, []).append(text := ast.unparse(value))
                self._seen[""].setdefault(key, []).append(text)
        return [str(one.value) for one in _texts_in(call)]

    def _parameters(self, name: str) -> list[Parameter]:
        return self._functions[name].parameters if name in self._functions else []

    def _parameter(self, name: str, key: str) -> Parameter:
        known = (one for one in self._parameters(name) if one.name == key)
        return next(known, Parameter(key, None, None, None))

    def _arguments(self, name: str, call: ast.Call) -> dict[str, ast.expr]:
        """By the names of their parameters, and in their order."""
        names = {one.place: one.name for one in self._parameters(name)}
        by_place = {names.get(n, f"{name} {n}"): value for n, value in enumerate(call.args)}
        return by_place | {one.arg or "": one.value for one in call.keywords}

    def _with_other_arguments(self, statement: str) -> str:
        chance, name, node = self._chance, callee(statement), parse(statement)
        if not (call := call_in(node)):
            return statement
        given = self._arguments(name, call)
        parameters = [one.name for one in self._parameters(name)]
        passed_on = filter(str.isidentifier, self._seen[name])  # also those that go to **kwargs
        absent = [key for key in dict.fromkeys([*parameters, *passed_on]) if key not in given]
        draw = chance.random()
        if absent and (draw < 0.25 or not given):
            key = chance.choice(absent)
            if value := self._value(name, self._parameter(name, key)):
                call.keywords.append(ast.keyword(key, value))
        elif call.keywords and draw < 0.3:
            del call.keywords[chance.randrange(len(call.keywords))]
        elif draw > 0.85 and (texts := _texts_in(call))[1:]:
            self._values.replace_everywhere(texts)
        elif given:
            sizes = [1 if isinstance(one, ast.Constant | ast.Name) else 2 for one in given.values()]
            [(place, (key, old))] = chance.choices(list(enumerate(given.items())), sizes)
            new = self._other(name, self._parameter(name, key), old)
            if place < len(call.args):
                call.args[place] = new
            else:
                call.keywords[place - len(call.args)].value = new
        return ast.unparse(node)

    def _other(self, name: str, parameter: Parameter, old: ast.expr) -> ast.expr:
        draw = self._chance.random()
        if isinstance(old, ast.Name):
            return old
        if draw < 0.06 and isinstance(old, ast.List) and _takes_any_iterable(parameter):
            return ast.Call(ast.Name("iter"), [old], [])
        if draw > 0.85 and _takes_anything(parameter, self._seen[name].get(parameter.name, [])):
            return constant(self._chance.choice((None, None, 0, "", False)))
        if draw < 0.12 and (alike := self._seen[""].get(parameter.name)):
            lent = _expression(self._chance.choice(alike))
            return lent if type_of(lent) == type_of(old) else self._values.near(old)
        is_fixed = type_of(old) in ("NoneType", "Lambda", "named")
        return ((draw < 0.22 or is_fixed) and self._value(name, parameter)) or self._values.near(
            old
        )

    def _value(self, name: str, parameter: Parameter) -> ast.expr | None:
        chance, default = self._chance, parameter.default
        seen = self._seen[name].get(parameter.name) or self._seen[""].get(parameter.name)
        choices = [self._values.of_type(parameter.hint)]
        choices += [_expression(chance.choice(seen)) for _ in range(3) if seen]
        if isinstance(default, ast.Constant | ast.UnaryOp | ast.Tuple | ast.List):
            choices.append(_expression(ast.unparse(default)))
        known = [one for one in choices if one]
        if default and all(type_of(one) == "NoneType" for one in known):
            known += [constant(chance.choice((0, 1, 2, "", "a")))]
        if not known:
            return None
        value = chance.choice(known)
        return self._values.near(value) if chance.random() < 0.5 else value

    def _rearrange(self, statements: list[str], place: int) -> None:
        """An object's history: other steps, in another order. What makes the objects stays."""
        chance, statement = self._chance, statements[place]
        made = {name: n for n, one in enumerate(statements) if (name := variable_of(one))}
        draw = chance.random()
        if not variable_of(statement) and draw < 0.6:
            if draw < 0.1:
                del statements[place + 1 :]
            elif draw < 0.3:
                del statements[place]
            if draw < 0.2:
                return
        elif method := self._some_method(chance.choice(list(made))):
            statement = method
        else:
            return
        earliest = max((n for name, n in made.items() if name in statement), default=0) + 1
        new = self._with_other_arguments(statement) if chance.random() < 0.5 else statement
        statements.insert(chance.randint(min(earliest, len(statements)), len(statements)), new)

    def _leads_there(self, statement: str) -> bool:
        return callee(statement) in self._relevant

    def _invent(self, head: str, function: Function) -> str | None:
        self._functions[name := callee(f"{head}()")] = function
        self._relevant.add(name)
        needed = [one for one in function.parameters if not one.default]
        values = [value for one in needed if (value := self._value(name, one))]
        if len(values) < len(needed):
            return None
        words = (
            f"{one.name}=" * (one.place is None) + ast.unparse(value)
            for one, value in zip(needed, values, strict=True)
        )
        return f"{head}({', '.join(words)})"

    def _objects_of(self, method: Function, owner: str) -> list[tuple[Call, str]]:
        """Histories with an object that other methods of this class were called on."""
        found = []
        for history in self._recording.histories:
            for step in history:
                other = self._functions.get(callee(step.statement))
                is_sibling = other and other.path == method.path and other.name.startswith(owner)
                if is_sibling and (used := re.match(r"(\w+)(\.| = named)", step.statement)):
                    found.append((call_of(history), used[1]))
                    break
        return found


def _named(path: str, name: str) -> str:
    return f"named('{module_of(path)}:{name}')"


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _texts_in(call: ast.Call) -> list[ast.Constant]:
    given = [*call.args, *(one.value for one in call.keywords)]
    return [one for one in given if isinstance(one, ast.Constant) and isinstance(one.value, str)]


def _takes_anything(parameter: Parameter, seen: list[str]) -> bool:
    """Such as what a container stores."""
    if parameter.hint:
        return ast.unparse(parameter.hint).rpartition(".")[2] in ("Any", "object")
    return parameter.name in ("value", "default", "item", "obj") or "None" in seen


def _takes_any_iterable(parameter: Parameter) -> bool:
    hint = ast.unparse(parameter.hint) if parameter.hint else ""
    return "iterable" in f"{parameter.name} {hint}".lower()
