"""Find agents and sources: built in, by entry point, or in the home's `plugins/` folder."""

import importlib.util
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from supervisor.errors import NotFound, did_you_mean


@dataclass(frozen=True)
class Catalogue:
    """A plugin is the person's own code, and runs on the host. None can replace a built-in."""

    noun: str
    base: type
    named_by: str  # the class attribute that holds its name
    built_in: Mapping[str, str]  # module:class by name, imported when it is needed

    def find(self, home: Path, name: str) -> Any:
        """Raises NotFound, which also names the plugins that failed to load."""
        if name in self.built_in:
            return resolve_name(self.built_in[name])
        found, faults = self._plugins(home)
        if name in found:
            return found[name]
        names = [*self.built_in, *found]
        remedy = did_you_mean(name, names) or f"There are: {', '.join(names)}."
        raise NotFound(" ".join([f"There is no {self.noun} {name!r}.", *faults]), remedy)

    def names(self, home: Path) -> list[str]:
        return list({**self.built_in, **self._plugins(home)[0]})

    def _plugins(self, home: Path) -> tuple[dict[str, type], list[str]]:
        things: list[Any] = []
        faults = []
        files = sorted(home.glob("plugins/[!._]*.py"))
        for origin in (*entry_points(group=f"coldframe.{self.noun}s"), *files):
            try:
                if isinstance(origin, Path):
                    module = _load(origin, origin.stat().st_mtime_ns)
                    things += vars(module).values()
                else:
                    things.append(origin.load())
            except (Exception, SystemExit) as error:
                faults.append(f"The plugin {origin.name} failed to load: {error!r}.")
        kinds = (one for one in things if isinstance(one, type) and issubclass(one, self.base))
        usable = (
            one for one in kinds if hasattr(one, self.named_by) and not inspect.isabstract(one)
        )
        return {getattr(one, self.named_by): one for one in usable}, faults


@cache
def _load(path: Path, version: int) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"coldframe_plugin_{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
