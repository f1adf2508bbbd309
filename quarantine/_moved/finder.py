"""Keep released names working, each with a DeprecationWarning, from the tables in `_moved`.

The rest of the source holds no alias, so a type checker refuses an old name there. This file lies
in `quarantine` only because every package that has such tables may import that one.
"""

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

Renames = Mapping[str, str]
"""Each new name by its old one."""


def keep_old_names(
    modules: Renames, names: Mapping[str, Renames], members: Mapping[str, Mapping[str, Renames]]
) -> None:
    """Call it before any module that the tables name is imported.

    `modules` says where an old module's names are now, and `names` has the exceptions, as `new` or
    `module:new`. `members` has, by today's module, the renamed arguments of a function or method,
    and the renamed attributes of a class. A dataclass takes those as arguments too.
    """
    sys.meta_path.insert(0, _Finder(modules, names, members))


class _Finder:
    def __init__(
        self,
        modules: Renames,
        names: Mapping[str, Renames],
        members: Mapping[str, Mapping[str, Renames]],
    ) -> None:
        self._modules, self._names, self._members = modules, names, members

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (name in self._modules or name in self._names or name in self._members):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # a folder with nothing left but its __pycache__ has no origin
            spec.loader = _Loader(name, spec.origin, self._add_aliases)
            return spec
        is_package = any(old.startswith(f"{name}.") for old in self._modules)
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        place, originals = partial(self._place, spec.name), dict[str, Any]()

        class Gone(ModuleType):
            """A patch reaches the code, and deleting it restores what was there."""

            def __setattr__(self, name: str, value: Any) -> None:
                if name.startswith("__") or spec.submodule_search_locations is not None:
                    super().__setattr__(name, value)
                else:
                    originals.setdefault(name, getattr(*place(name), None))
                    setattr(*place(name), value)

            def __delattr__(self, name: str) -> None:
                setattr(*place(name), originals.pop(name))

        return Gone(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        _warn(module.__name__, self._modules[module.__name__])
        self._add_aliases(module)

    def _add_aliases(self, module: ModuleType) -> None:
        for path, renames in self._members.get(module.__name__, {}).items():
            _alias(module, path, renames)
        if module.__name__ in self._modules or module.__name__ in self._names:
            vars(module)["__getattr__"] = lambda name: self._find(module, name)

    def _find(self, module: ModuleType, name: str) -> Any:
        old = module.__name__
        if name == "__all__":
            found = {*vars(import_module(self._modules.get(old, old))), *self._names.get(old, ())}
            return sorted(one for one in found if not one.startswith("_"))
        if f"{old}.{name}" in self._modules:
            return import_module(f"{old}.{name}")
        if not name.startswith("__"):
            home, new = self._place(old, name)
            if new in vars(home):
                _warn(f"{old}.{name}", f"{home.__name__}.{new}", depth=1)
                return vars(home)[new]
        raise AttributeError(f"module {old!r} has no attribute {name!r}")

    def _place(self, old: str, name: str) -> tuple[ModuleType, str]:
        module, _, new = self._names.get(old, {}).get(name, name).rpartition(":")
        return import_module(module or self._modules.get(old, old)), new


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, then: Callable[[ModuleType], None]) -> None:
        super().__init__(name, path)
        self._then = then

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        self._then(module)


class _Attribute:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:  # libraries look through a class's attributes
            return getattr(owner, self._new, self)
        _warn(self._old, self._new)
        return getattr(instance, self._new)

    def __set__(self, instance: object, value: Any) -> None:
        _warn(self._old, self._new)
        setattr(instance, self._new, value)


def _alias(module: ModuleType, path: str, renames: Renames) -> None:
    outer, _, name = path.rpartition(".")
    owner = getattr(module, outer) if outer else module
    if isinstance(thing := vars(owner)[name], type):
        for old, new in renames.items():
            setattr(thing, old, _Attribute(old, new))
        if "__dataclass_fields__" in vars(thing):
            _alias(module, f"{name}.__init__", renames)
    elif isinstance(thing, classmethod):
        setattr(owner, name, classmethod(_with_keywords(thing.__func__, renames)))
    else:
        setattr(owner, name, _with_keywords(thing, renames))


def _with_keywords(function: Callable[..., Any], renames: Renames) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        for old in renames.keys() & keywords.keys():
            _warn(f"The argument {old}", renames[old])
            keywords[renames[old]] = keywords.pop(old)
        return function(*args, **keywords)

    return call


def _warn(old: str, new: str, depth: int = 0) -> None:
    warnings.warn(f"{old} is now {new} in Coldframe.", DeprecationWarning, stacklevel=3 + depth)
