"""New imports in Python code, and new uses of the network, processes, files and `eval`."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from corpus.check import Hint, Kind, quote
from corpus.checks.shared.changed_file import ChangedFile, nodes_of
from quarantine.diff import lines_of
from quarantine.snapshot import File

# A name stands for all that is below it, and with a star for all that begins so.
_REACHES: dict[Kind, str] = {
    "network": """socket _socket socketserver ssl http.client http.server urllib.request urllib3
        requests httpx aiohttp websocket* ftplib smtplib poplib imaplib telnetlib xmlrpc paramiko
        boto3 grpc webbrowser asyncio.open_* asyncio.start_* logging.handlers""",
    "process": """subprocess _posixsubprocess multiprocessing pty pexpect ctypes _ctypes cffi
        os.system os.popen os.exec* os.spawn* os.posix_spawn* os.fork* os.kill* os._exit
        os.startfile asyncio.create_subprocess* asyncio.subprocess
        concurrent.futures.ProcessPoolExecutor""",
    "files": """open io.open* io.FileIO codecs.open pathlib.Path pathlib.PosixPath shutil tempfile
        glob fileinput linecache mmap sqlite3 dbm zipfile tarfile gzip.open bz2.open lzma.open
        os.open os.fdopen os.read os.write os.remove* os.unlink os.rename* os.replace os.rmdir
        os.mkdir os.makedirs os.listdir os.scandir os.walk os.chmod os.chown os.link os.symlink
        os.truncate logging.FileHandler numpy.load* numpy.save* pandas.read_*""",
    "eval": """eval exec __import__ importlib.import_module importlib.__import__ importlib.util
        importlib.machinery importlib.reload runpy code.Interactive* code.interact pickle.load*
        pickle.Unpickler marshal.load* shelve dill yaml.load yaml.unsafe_load types.CodeType
        types.FunctionType sys._getframe sys.settrace sys.setprofile timeit""",
}
_METHODS: dict[Kind, str] = {
    "files": "read_text read_bytes write_text write_bytes unlink rmdir mkdir symlink_to chmod open",
    "eval": "__subclasses__ __globals__ __builtins__ __code__ f_back f_globals",
}
_KINDS = {name: kind for kind, names in _REACHES.items() for name in names.split()}
_STARRED = [(name[:-1], kind) for name, kind in _KINDS.items() if name.endswith("*")]
_METHOD_KINDS = {name: kind for kind, names in _METHODS.items() for name in names.split()}
_SAME = {"posix": "os", "nt": "os", "_io": "io", "__builtins__": "builtins"}
_OWNERS = {"builtins", "sys.modules", *(name.rsplit(".", n)[0] for name in _KINDS for n in (1, 2))}
_COMPUTED = ("os.?", "builtins.?", "sys.modules.?")
_IMPORTERS = {"__import__", "importlib.import_module", "importlib.__import__"}
_BUILT_IN = {"open", "eval", "exec", "__import__", "__builtins__"}
_BINDERS = {ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.NamedExpr, ast.arguments}
_REFERENCES = ast.Name, ast.Attribute, ast.Subscript, ast.Call
_DEPTH = 8  # steps of an expression such as a.b["c"]
_MEANINGS = 6  # of one name
_PASSES = 3  # over the assignments, since each may pass on what another learned
_LINES = 12  # of one use
_LONGEST = 200  # characters of a dotted name


class _Use(NamedTuple):
    kind: Kind
    verb: str
    name: str
    lines: range
    written: str = ""  # its name in the code, if that is another


def check(source: ChangedFile) -> Iterable[Hint]:
    return new_reach(source) if source.new else ()


def new_reach(source: ChangedFile) -> Iterator[Hint]:
    """A use is new unless the base has it in the same words, so moving code raises no hint."""
    file, added = source.diff, source.diff.added
    uses = sorted(_keyed(source.new, file.after), key=lambda use: use[1].lines[0] in added)
    before = Counter(key for key, _ in _keyed(source.old if uses else None, file.before))
    for key, use in uses:
        line = next((number for number in use.lines if number in added), None)
        if before[key]:
            if use.verb != "imports":  # one old import stands for any number of new ones
                before[key] -= 1
        elif line or source.old:  # a new alias can change what an old line does
            alias = f", as {quote(use.written)}" if use.written else ""
            text = f"{use.verb} {quote(use.name)}{alias}"
            yield Hint(use.kind, text, file.path, line or use.lines[0])


def _keyed(tree: ast.Module | None, file: File | None) -> Iterator[tuple[object, _Use]]:
    marks = [hash(line.strip()) for line in lines_of(file)]
    for use in _Names(tree).uses() if tree else ():
        words = () if use.verb == "imports" else marks[use.lines.start - 1 : use.lines.stop - 1]
        yield (use.verb, use.name, *words), use


class _Names:
    """What each name may stand for anywhere in a module, whatever the scope and the order."""

    def __init__(self, tree: ast.Module) -> None:
        self._nodes = nodes_of(tree)
        self._meanings = {name: {_plain(name)} for name in _BUILT_IN}
        binders = [node for node in self._nodes if type(node) in _BINDERS]
        self._imports = [found for node in binders for found in _imports(node)]
        starred: set[str] = set()
        for _, name, local, meaning in self._imports:
            if local == "*" and _plain(module := name.removesuffix(".*")) in _OWNERS:
                starred.add(module)
            self._learn(local, {meaning or name})
        for name in {node.id for node in self._nodes if type(node) is ast.Name} if starred else ():
            self._learn(name, {f"{module}.{name}" for module in starred})
        bindings = [pair for node in binders for pair in _bindings(node)]
        for _ in range(_PASSES):
            for local, value in bindings:
                self._learn(local, self._resolve(value))

    def uses(self) -> Iterator[_Use]:
        for alias, name, _, _ in self._imports:
            if not name.startswith("__future__"):
                yield _Use(_kind(_plain(name)) or "import", "imports", name, _lines(alias))
        calls = {node.func: node for node in self._nodes if type(node) is ast.Call}
        inner: set[ast.AST] = set()  # `subprocess.run` is no use of `subprocess` as well
        for node in self._nodes:
            if not isinstance(node, _REFERENCES):
                continue
            names, is_attribute = self._resolve(node), isinstance(node, ast.Attribute)
            if node not in inner and (names or is_attribute):
                yield from self._uses_at(node, names, calls.get(node))
            if names and isinstance(node, ast.Attribute) and not isinstance(node.value, ast.Call):
                inner.add(node.value)

    def _uses_at(self, node: ast.expr, names: set[str], call: ast.Call | None) -> Iterator[_Use]:
        verb, written = "calls" if call else "uses", node.id if isinstance(node, ast.Name) else ""
        found = [(kind, name) for name in sorted(names) if (kind := _kind(name))]
        if not found and isinstance(node, ast.Attribute) and node.attr in _METHOD_KINDS:
            found = [(_METHOD_KINDS[node.attr], f".{node.attr}")]
        for kind, name in found:
            last = name.rpartition(".")[2]
            is_inert = not call and (last.isupper() or last.endswith(("Error", "Path")))
            if not is_inert and not isinstance(getattr(node, "ctx", None), ast.Store):
                alias = "" if written == last else written
                yield _Use(kind, verb, name, _lines(call or node), alias)

    def _learn(self, local: str, names: set[str]) -> None:
        """Only what may lead somewhere is kept, so most names resolve to nothing at once."""
        plain = map(_plain, names)
        if new := {name for name in plain if name in _OWNERS or _kind(name)}:
            self._meanings[local] = set(sorted(self._meanings.get(local, set()) | new)[:_MEANINGS])

    def _resolve(self, node: ast.expr, depth: int = _DEPTH) -> set[str]:
        """The dotted names that an expression may stand for. `?` is a part that is computed."""
        owner: ast.expr
        match node if depth else None:
            case ast.Name(id=name):
                return self._meanings.get(name, set())
            case ast.Attribute(value=owner, attr=part):
                pass
            case ast.Subscript(value=owner, slice=key):
                part = _text(key)
            case ast.Call(func=ast.Name(id="getattr"), args=[owner, key, *_]):
                part = _text(key)
            case ast.Call(func=ast.Name(id="vars"), args=[owner]):
                part = "__dict__"
            case ast.Call(func=func, args=[ast.Constant(value=str(module)), *_]):
                return {_plain(module)} if self._resolve(func, depth - 1) & _IMPORTERS else set()
            case _:
                return set()
        return {_plain(f"{name}.{part}") for name in self._resolve(owner, depth - 1)}


def _imports(node: ast.AST) -> Iterator[tuple[ast.alias, str, str, str]]:
    """Each name imported, the local name that it binds, and what that means if not the first."""
    if isinstance(node, ast.Import):
        for one in node.names:
            top = one.name.partition(".")[0]
            yield one, one.name, one.asname or top, "" if one.asname else top
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (f"{node.module:.200}." if node.module else "")
        yield from ((one, module + one.name, one.asname or one.name, "") for one in node.names)


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    pairs: list[tuple[ast.AST, ast.expr | None]] = []
    if isinstance(node, ast.Assign):
        pairs = [(target, node.value) for target in node.targets]
    elif isinstance(node, ast.AnnAssign | ast.NamedExpr):
        pairs = [(node.target, node.value)]
    elif isinstance(node, ast.arguments):
        pairs = [*zip([*node.posonlyargs, *node.args][::-1], node.defaults[::-1], strict=False)]
        pairs += zip(node.kwonlyargs, node.kw_defaults, strict=True)
    for target, value in pairs:
        if isinstance(target, ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List):
            pairs += zip(target.elts, value.elts, strict=False)
        elif value and isinstance(target, ast.Name | ast.arg):
            yield (target.id if isinstance(target, ast.Name) else target.arg), value


@lru_cache(maxsize=4096)
def _kind(name: str) -> Kind | None:
    if name in _COMPUTED:
        return "eval"
    prefixes = (name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1))
    exact = next((_KINDS[prefix] for prefix in prefixes if prefix in _KINDS), None)
    return exact or next((kind for start, kind in _STARRED if name.startswith(start)), None)


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    """Without the detours that lead to the same thing."""
    top, dot, rest = name[:_LONGEST].replace(".__dict__", "").partition(".")
    name = _SAME.get(top, top) + dot + rest
    return (
        name if name in _COMPUTED else name.removeprefix("builtins.").removeprefix("sys.modules.")
    )


def _text(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else "?"


def _lines(node: ast.expr | ast.alias) -> range:
    return range(node.lineno, min(node.end_lineno or node.lineno, node.lineno + _LINES) + 1)
