"""Install Python's packages, and the project itself, as its manifests declare them."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sandbox.environment.for_tests import Choice, needed_by_tests
from sandbox.environment.host import Host, write_files
from sandbox.environment.layer import HOME, Layer
from sandbox.environment.platform import Platform
from sandbox.environment.pyproject import Member, locked, not_editable, write_lists
from sandbox.environment.site import bytecode, files_in, stand_in_for
from sandbox.environment.start import Start
from sandbox.environment.uv import Uv
from sandbox.environment.wheels import BuildFailed, Built, build
from sandbox.errors import NoImage
from sandbox.packages import COMPILED, Packages
from sandbox.process import Files
from sandbox.sandbox import Sandbox


class NeedsCompiler(Exception):
    """A dependency has no wheel, and its source is not all Python."""


@dataclass
class Installer:
    host: Host
    sandbox: Sandbox
    platform: Platform
    packages: Packages
    source: Files
    has_compiler: bool
    _built: dict[str, Built] = field(default_factory=dict)  # by folder

    def __post_init__(self) -> None:
        self._uv = Uv(self.host, self.platform, self._wheel_of)

    def add_to(self, layer: Layer, start: Start, tools: Sequence[str]) -> None:
        """Raises Failed, NeedsCompiler and NoImage."""
        packages, copy = self.packages, self.host.new_folder()
        members = [Member.read(one, packages.manifests, self.host) for one in packages.folders]
        for member in members:
            if member.has_build:
                self._build(member, copy)
            member.write_to(copy)
        site = self._install(members, copy, tools)
        for member in members:
            if member.folder not in self._built and member.project.get("name"):
                stand_in_for(member.stand_in, site, member.folder)
        if packages.project:
            stand_in_for(packages.project, site)
        files = files_in(site)
        programs = {path: files.pop(path) for path in list(files) if path.startswith("bin/")}
        layer.add_files("/usr/local", programs)
        where = self.platform.site
        layer.add_files(where, {**files, **bytecode(self.sandbox, files, where)})
        self._add_generated(layer, start)

    def _build(self, member: Member, copy: Path) -> None:
        what = member.folder or "the project"
        self.host.say(f"Installing {what}, in a container")
        try:
            built = build(
                self._uv,
                self.sandbox,
                self.source,
                "editable",
                member.folder,
                self._version(member),
            )
        except BuildFailed as error:
            raise NoImage(
                f"The build of {what} failed:\n{error}",
                "If it needs a program or a library, add that under [sandbox] in coldframe.toml, "
                'as in toolchain = ["cmake"]. To run the source without installing it, name only '
                'its requirements there: dependencies = ["requirements.txt"]',
            ) from None
        member.take_metadata(built.wheel, copy)
        self._built[member.folder] = built

    def _version(self, member: Member) -> str:
        is_release = posixpath.join(member.folder, "PKG-INFO") in self.source
        return self.packages.version or ("" if is_release else "0.1.dev0")

    def _install(self, members: Sequence[Member], copy: Path, tools: Sequence[str]) -> Path:
        packages, options = self.packages, ["--constraints=locked.in"]
        known = {name for one in members for name in (*one.extras, *one.groups)}
        if unknown := set(packages.groups or ()) - known:
            raise NoImage(
                f"The project has no extra or group {min(unknown)!r}.",
                f"Correct `groups` under [sandbox]. It has: {', '.join(sorted(known)) or 'none'}.",
            )
        lines = [*packages.requirements, *(f"-r {path}" for path in packages.files)]
        for member in members or [Member("", {}, has_build=False)]:
            choice = Choice(packages.groups or ())
            if packages.groups is None:
                choice = needed_by_tests(member, packages.manifests)
            extras = ",".join(name for name in choice.names if name in member.extras)
            folder = copy / member.folder
            lines += choice.lines
            lines += [f"{member.name}[{extras}] @ {folder.as_uri()}"] if members else []
            groups = (name for name in choice.names if name in member.groups)
            options += [f"--group={folder}/pyproject.toml:{name}" for name in groups]
        has_needs = lines[len(members) :] or options[1:] or self._built
        if has_needs or any(one.project.get("dependencies") or one.extras for one in members):
            lines += tools
        elif not (lines := list(self.platform.lacks)):
            return self.host.new_folder()
        write_lists(copy, self.source)
        pins = [*packages.constraints, *locked(self._uv, copy)]
        (copy / "locked.in").write_text("\n".join(pins))
        wheels = {name: file for one in self._built.values() for name, file in one.wheel.items()}
        folder = write_files(self.host.new_folder(), wheels)
        lines = not_editable("\n".join(lines).encode()).decode().splitlines()
        return self._uv.install(lines, options, wheels=[folder / one for one in wheels], cwd=copy)

    def _wheel_of(self, requirement: str, source: Files) -> Files:
        try:
            return build(self._uv, self.sandbox, source, "wheel").wheel
        except BuildFailed as error:
            if not self.has_compiler and any(re.search(COMPILED, path) for path in source):
                raise NeedsCompiler from None
            raise BuildFailed(
                f"{requirement} has no wheel, and its build failed:\n{error}"
            ) from None

    def _add_generated(self, layer: Layer, start: Start) -> None:
        """Each command builds an extension again if the files that it is made of differ."""
        orders, results = list[dict[str, object]](), list[str]()
        for number, built in enumerate(self._built.values()):
            layer.add_files(f"{HOME}/project", built.generated)
            start.has_files |= bool(built.generated)
            if extensions := [path for path in built.generated if path.endswith(".so")]:
                layer.add_files(tools := f"{HOME}/build/{number}", built.tools)
                orders.append(built.order | {"tools": tools})
                results += extensions
        if results:
            own = (re.escape(re.sub(r"(\.[\w-]+)?\.so$", ".py", path)) for path in results)
            inputs = "|".join([COMPILED, *(f"^{path}$" for path in own)])
            start.rebuild = {"inputs": inputs, "orders": orders, "results": results}
            start.note_source(self.source)
