"""uv, on the host. It reads manifests, resolves them and unpacks wheels, and never builds."""

import ast
import os
import re
import sys
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import httpx
import tomlkit
import unearth
from uv import find_uv_bin

from sandbox.environment.host import Failed, Host, read_files
from sandbox.environment.platform import Platform
from sandbox.process import Files

_FROM_PIP = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
}
_NEWEST_GLIBC = 40  # that uv has a name for


@dataclass
class Uv:
    """It goes by the person's settings for uv and, where those are silent, for pip."""

    host: Host
    platform: Platform
    build: Callable[[str, Files], Files]  # the wheel of a package, from its source, in a container

    def run(self, *arguments: str | Path, cwd: Path | None = None) -> str:
        """Raises Failed."""
        env = {name: self._pip[key] for key, name in _FROM_PIP.items() if key in self._pip}
        env |= {"UV_INDEX_STRATEGY": "unsafe-best-match"} if "extra-index-url" in self._pip else {}
        env = {name: value for name, value in env.items() if name not in os.environ}
        ours = (
            "--no-build",
            "--no-python-downloads",
            f"--python={sys.executable}",
            "--no-progress",
            "--preview-features=pylock",
        )
        return self.host.run(find_uv_bin(), *arguments, *ours, cwd=cwd, env=env)

    def install(
        self,
        requirements: Sequence[str],
        options: Sequence[str] = (),
        *,
        wheels: Sequence[Path] = (),
        cwd: Path | None = None,
    ) -> Path:
        """A folder with the packages. Those that lie in `cwd` are left to `wheels`.

        Raises Failed.
        """
        folder, site = cwd or self.host.new_folder(), self.host.new_folder()
        (folder / "wanted.in").write_text("\n".join(requirements))
        lock = tomllib.loads(self._resolve(["wanted.in", *options], folder))
        every = lock.get("packages", [])
        lock["packages"] = [one for one in every if not one.keys() & {"directory", "vcs"}]
        for one in every:
            path = one.get("directory", {}).get("path", ".")
            if not (folder / path).resolve().is_relative_to(folder):
                raise Failed(f"{one['name']} lies outside the project, in {path}.")
            if vcs := one.get("vcs"):
                place = f"git+{vcs['url']}@{vcs['commit-id']}"
                place += f"#subdirectory={vcs['subdirectory']}" if "subdirectory" in vcs else ""
                wheels = [*wheels, self._build_wheel(f"{one['name']} @ {place}")]
        lock.pop("requires-python", None)  # uv would hold it against the host's
        (folder / "pylock.toml").write_text(tomlkit.dumps(lock))
        if cwd and lock["packages"]:
            named = (f"{one['name']} {one.get('version', '')}".strip() for one in lock["packages"])
            self.host.say(f"Adding to the image (once): {', '.join(named)}")
        install = (
            "pip",
            "install",
            "--no-deps",
            "--link-mode=hardlink",
            f"--target={site}",
            *self._target,
        )
        for what in (["-r", "pylock.toml"] if lock["packages"] else [], wheels):
            if what:
                self.run(*install, *what, cwd=folder)
        return site

    def _resolve(self, sources: Sequence[str], folder: Path) -> str:
        built: set[str] = set()
        while True:
            try:
                options = "--format=pylock.toml", "--no-header", *self._target, *self._links
                limits = (f"--constraints={one}" for one in self._pip.get("constraint", "").split())
                return self.run("pip", "compile", *sources, *options, *limits, cwd=folder)
            except Failed as error:
                text = " ".join(str(error).split())
                lacking = re.search(r"Wheels are required for `([\w.-]+)`", text)
                if not lacking or lacking[1] in built:
                    raise
                built.add(name := lacking[1])
                wanted = re.search(rf"{re.escape(name)}(?:\[\S*\])?([<>=!~]\S*) ha\w+ no us", text)
                self._build_wheel(name + (wanted[1] if wanted else ""))

    def _build_wheel(self, requirement: str) -> Path:
        """Neither uv nor pip can download a package's source without building it."""
        shown = self.host.fit_to_show(requirement)
        self.host.say(f"There is no wheel of {shown}, so it is built in a container")
        usual = unearth.PackageFinder().sources[0]["url"]
        index = os.environ.get("UV_INDEX_URL") or self._pip.get("index-url", usual)
        indexes = [index, *self._pip.get("extra-index-url", "").split()]
        finder = unearth.PackageFinder(
            index_urls=[] if self._has_no_index else indexes,
            find_links=[str(self._built), *self._pip.get("find-links", "").split()],
            trusted_hosts=self._pip.get("trusted-host", "").split(),
            no_binary=[":all:"],
            ignore_compatibility=True,
        )
        try:
            if not (found := finder.find_best_match(requirement).best):
                raise Failed(f"{shown} has neither a wheel for the image's Python nor a source.")
            folders = self.host.new_folder() / "source", self.host.new_folder()
            source = read_files(finder.download_and_unpack(found.link, *folders))
        except (unearth.UnpackError, unearth.URLError, httpx.HTTPError) as error:
            raise Failed(self.host.fit_to_show(f"{shown} could not be fetched: {error}")) from None
        name, (data, _) = next(iter(self.build(shown, source).items()))
        (self._built / name).write_bytes(data)
        return self._built / name

    @cached_property
    def _built(self) -> Path:
        return self.host.new_folder()

    @property
    def _links(self) -> list[str]:
        places = [str(self._built), *self._pip.get("find-links", "").split()]
        there = (one for one in places if "://" in one or os.path.exists(one))
        return [*(f"--find-links={one}" for one in there), *["--no-index"] * self._has_no_index]

    @property
    def _has_no_index(self) -> bool:
        return self._pip.get("no-index", "").lower() in ("1", "true", "yes", "on")

    @property
    def _target(self) -> list[str]:
        machine, glibc = self.platform.machine, self.platform.glibc
        system = glibc and f"manylinux_2_{min(int(glibc.split('.')[1]), _NEWEST_GLIBC)}"
        name = f"{machine}-{system or 'unknown-linux-musl'}"
        return [f"--python-version={self.platform.python}", f"--python-platform={name}"]

    @cached_property
    def _pip(self) -> dict[str, str]:
        """Its variables are listed last, and so they win."""
        listed = self.host.run(sys.executable, "-I", "-m", "pip", "config", "list")
        found = re.findall(r"(?m)^(?:global|install|:env:)\.([\w-]+)=(.*)$", listed)
        return {key: " ".join(ast.literal_eval(value).split()) for key, value in found}
