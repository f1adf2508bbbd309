"""Which tests can reach a file. The source is read, and none of it is run.

A test reaches the names that it uses, its fixtures, the commands, modules and files that its
strings name, and from there whatever those import.
"""

import ast
import re
from collections import defaultdict
from fnmatch import fnmatch
from pathlib import PurePosixPath

API, CONFTEST = "supervisor/api.py", "tests/conftest.py"
FOR_EVERY_TEST = (CONFTEST, "pyproject.toml", "constraints.txt", "setup.sh")
# Through these, every test of a cycle would reach all goal code. It reaches only the goal modules
# that they name. A test that has a goal reaches the others by its own commands or fixtures.
SHARED = ("supervisor/runs/runner.py", "supervisor/runs/workflow.py", "supervisor/cli/cycle.py")
_STARTS_COMMANDS = re.compile(r"cli\b|sys\.executable")


class Reach:
    """A graph of what uses what. A node is `path`, `path::name`, `command name` or `'string`.

    `sources` has the text of each module by its path, and `commands` the functions (`path::name`)
    of each command. In the files of those functions, and in tests, each top-level definition is
    followed apart. Any other file is followed as a whole.
    """

    def __init__(self, sources, commands):
        self._sources, self._users = sources, defaultdict(set)
        self._command_files = {one.partition("::")[0] for own in commands.values() for one in own}
        self.tests = []
        for name, functions in commands.items():
            self._add(f"command {name}", functions)
        for path, source in sources.items():
            tree = ast.parse(source, path)
            if self._is_split(path):
                self._add_definitions(path, tree)
            else:
                self._add(path, [node for _, node in self._imports(tree)])

    def tests_of(self, path):
        if path in FOR_EVERY_TEST:
            return self.tests
        named = (node for node in self._users if node[0] == "'" and _is_named(path, node[1:]))
        reached = self._all_users({path, *named, *self._readers(path)})
        return [test for test in self.tests if test in reached]

    def _readers(self, path):
        """What no command imports, such as a template or a plugin, is read by its package."""
        if path.startswith("tests/") or self._is_imported(path):
            return []
        outermost = [one for one in self._importers(path) if self._importers(one) == {one}]
        return [reader for one in outermost or [path] for reader in self._package_around(one)]

    def _package_around(self, path):
        """Its modules that name the file, or the folder that holds it; if none does, all."""
        for folder in PurePosixPath(path).parents[:-1]:
            around = (one for one in self._sources if PurePosixPath(one).parent == folder)
            if modules := list(filter(self._is_imported, around)):
                name = PurePosixPath(path).relative_to(folder).parts[0].removesuffix(".py")
                naming = re.compile(rf'[".]{re.escape(name)}["/:]').search
                return [one for one in modules if naming(self._sources[one])] or modules
        return []

    def _is_imported(self, path):
        return any(one.startswith("command ") or one == API for one in self._importers(path))

    def _importers(self, path):
        """With the file itself, and without the tests."""
        return self._all_users({path}, is_wanted=lambda node: not node.startswith("tests/"))

    def _all_users(self, nodes, is_wanted=bool):
        seen = set()
        while nodes:
            seen |= nodes
            users = {user for node in nodes for user in self._users.get(node, ())}
            nodes = set(filter(is_wanted, users - seen))
        return seen

    def _add(self, user, used):
        for node in used:
            only_itself = user in SHARED and "/goals" in node
            self._users[f"'{node}" if only_itself else node].add(user)

    def _is_split(self, path):
        return path.startswith("tests/") or path in self._command_files

    def _add_definitions(self, path, tree):
        whole, for_each_test = f"{path}::*", f"{path}::pytestmark"
        self._add(whole, [path])
        for statement in tree.body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for name, node in self._imports(statement):
                    self._add(f"{path}::{name}", [node])
                    self._add(whole, [node])
                continue
            used = [path, *self._used_by(path, statement)]
            for name in _names_defined_by(statement):
                self._add(node := f"{path}::{name}", used)
                if path.startswith("tests/"):
                    self._add(whole, [node])
                if _is_autouse(statement):
                    self._add(for_each_test, [node])
                if re.fullmatch(r"tests/test_\w+\.py::(test_|Test)\w+", node):
                    self.tests.append(node)
                    self._add(node, [for_each_test])

    def _used_by(self, path, statement):
        yield from (node for _, node in self._imports(statement))
        nodes = list(ast.walk(statement))
        yield from (f"{path}::{node.id}" for node in nodes if isinstance(node, ast.Name))
        if not path.startswith("tests/"):
            return
        strings = list(_strings(nodes))
        for name in _fixtures(statement, strings):
            yield from (f"{path}::{name}", f"{CONFTEST}::{name}")
        for text in strings:
            yield f"'{text}"
            yield from filter(None, map(self._module, re.findall(r"\w+(?:\.\w+)+", text)))
        if _STARTS_COMMANDS.search(self._sources[path]):
            yield from (f"command {text.partition(' ')[0]}" for text in strings)

    def _imports(self, tree):
        """The name that each import binds, and its node."""
        for node in ast.walk(tree):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                dotted = f"{getattr(node, 'module', None) or ''}.{alias.name}".lstrip(".")
                if found := self._module(dotted):
                    yield alias.asname or alias.name.partition(".")[0], found

    def _module(self, dotted):
        """The node of a module, or of a name in one. None if it is not ours."""
        for module, name in ((dotted, "*"), dotted.rpartition(".")[::2]):
            for path in (module.replace(".", "/") + end for end in (".py", "/__init__.py")):
                if path in self._sources:
                    return f"{path}::{name}" if self._is_split(path) else path
        return None


def _names_defined_by(statement):
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _strings(nodes):
    """An f-string also gives a pattern."""
    for node in nodes:
        match node:
            case ast.Constant(value=str(text)):
                yield text
            case ast.JoinedStr(values=parts):
                yield "".join(one.value if type(one) is ast.Constant else "*" for one in parts)


def _fixtures(statement, strings):
    source = ast.unparse(statement)
    if re.search("usefixtures|getfixturevalue", source):
        yield from filter(str.isidentifier, strings)
    if re.search(r"def test_|@\S*fixture", source):
        yield from (node.arg for node in ast.walk(statement) if isinstance(node, ast.arg))


def _is_autouse(statement):
    return any("autouse" in ast.unparse(one) for one in getattr(statement, "decorator_list", ()))


def _is_named(path, text):
    """Whether a string is the path or a pattern for it; for the tests' own data, a part of it."""
    if not re.fullmatch(r"\w[\w./*-]*", text) or text == "data":
        return False
    patterns = [text, f"*/{text}", f"*/{text}/*"] if path.startswith("tests/data/") else [text]
    return any(fnmatch(path, pattern) for pattern in patterns)
