"""The dependencies of Node, Go and Rust. Each language's own tool fetches them, and runs none."""

import json
import os
import posixpath
import re
import tarfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sandbox.environment.host import Failed, Host, write_files
from sandbox.environment.layer import HOME, Layer
from sandbox.environment.platform import Platform
from sandbox.environment.toolchain import for_the_host, name_in
from sandbox.process import Files

_NOT_FOR_THE_HOST = ("scripts", "packageManager", "devEngines")


@dataclass(frozen=True)
class Fetch:
    host: Host
    layer: Layer
    platform: Platform
    source: Files
    toolchain: tuple[str, ...]

    def run(self, copy: Path, packages: str, *argv: str | Path, env: Mapping[str, str] = {}) -> str:
        """With the host's copy of the toolchain's `packages`, a pattern. Raises Failed."""
        self.host.say(f"Fetching the project's dependencies with {argv[0]} (once)")
        specs = [one for one in self.toolchain if re.fullmatch(packages, name_in(one))]
        programs = for_the_host(self.host, specs)
        env = {**env, "PATH": os.pathsep.join([str(programs), *os.get_exec_path()])}
        return self.host.run(programs / argv[0], *argv[1:], cwd=copy, env=env)

    def copy_of(self, pattern: str) -> Path:
        files = {path: file for path, file in self.source.items() if re.search(pattern, path)}
        return write_files(self.host.new_folder(), files)


@dataclass(frozen=True)
class Language:
    manifest: str
    fetch: Callable[[Fetch], None]
    env: Mapping[str, str] = field(default_factory=dict)
    path: tuple[str, ...] = ()
    warm_up: str = ""  # a command that fills /tmp/.cache


def _node(fetch: Fetch) -> None:
    """Scripts are taken out as well as turned off: npm runs some whatever it is told."""
    copy = fetch.copy_of(
        r"(^|/)package\.json$|^[^/]*(lock|shrinkwrap|workspace)[^/]*$|\.(tgz|patch)$"
    )
    for path in copy.rglob("package.json"):
        try:
            manifest = json.loads(path.read_bytes())
            path.write_text(
                json.dumps({k: manifest[k] for k in manifest if k not in _NOT_FOR_THE_HOST})
            )
        except (ValueError, TypeError) as error:
            if path.parent == copy:
                raise Failed(f"package.json is not a valid JSON object: {error}.") from None
            path.unlink()  # a test's data
    top = json.loads((copy / "package.json").read_bytes())
    if not any(value for key, value in top.items() if re.search("ependencies|workspaces", key)):
        return
    cpu = {"x86_64": "x64", "aarch64": "arm64"}.get(fetch.platform.machine, fetch.platform.machine)
    options = "--ignore-scripts", "--os=linux", f"--cpu={cpu}", "--libc=glibc"
    argv: tuple[str, ...]
    if (copy / "pnpm-lock.yaml").exists():
        argv = "pnpm", "install", "--frozen-lockfile", "--ignore-pnpmfile", *options
    else:
        is_locked = any(copy.glob("package-lock.json")) or any(copy.glob("npm-shrinkwrap.json"))
        quiet = "--no-audit", "--no-fund", "--include=dev"
        argv = "npm", "ci" if is_locked else "install", *options, *quiet, "--git=/usr/bin/false"
    fetch.run(copy, "nodejs|pnpm", *argv)
    project = f"{HOME}/project"

    def into_the_source(entry: tarfile.TarInfo) -> bool:
        """A link to a part of the workspace must lead to the job's own files."""
        target = posixpath.normpath(f"/{posixpath.dirname(entry.name)}/{entry.linkname}")
        if entry.issym() and "/node_modules/" not in target:
            entry.linkname = f"/work{target.removeprefix(project)}"
        return True

    for folder, names, _ in os.walk(copy):
        if "node_modules" in names:
            names.remove("node_modules")
            modules = Path(folder, "node_modules")
            fetch.layer.add_folder(
                f"{project}/{modules.relative_to(copy)}", modules, into_the_source
            )


def _go(fetch: Fetch) -> None:
    manifests = (data for path, (data, _) in fetch.source.items() if path.endswith("go.mod"))
    if "vendor/modules.txt" in fetch.source or not any(b"require" in one for one in manifests):
        return
    copy, modules = fetch.copy_of(r"(^|/)go\.(mod|sum|work|work\.sum)$"), fetch.host.new_folder()
    env = {"GOMODCACHE": str(modules), "GOFLAGS": "-modcacherw", "GOTOOLCHAIN": "local"}
    fetch.run(copy, "go(-.*)?", "go", "mod", "download", env=env)
    fetch.layer.add_folder(f"{HOME}/go", modules)


def _rust(fetch: Fetch) -> None:
    """The project's .cargo/ is left behind, since its settings can name programs to run."""
    manifests = (data for path, (data, _) in fetch.source.items() if path.endswith("Cargo.toml"))
    settings = (
        data for path, (data, _) in fetch.source.items() if path.startswith(".cargo/config")
    )
    is_vendored = any(re.search(rb"(?m)^directory *=", one) for one in settings)
    if is_vendored or not any(re.search(rb"dependencies(\.|\]\s*\w)", one) for one in manifests):
        return
    copy, crates = fetch.copy_of(r"(^|/)Cargo\.(toml|lock)$|\.rs$"), fetch.host.new_folder()
    config = fetch.run(copy, "rust", "cargo", "vendor", "--respect-source-config", crates)
    fetch.layer.add_folder(f"{HOME}/crates", crates)
    text = config.replace(str(crates), f"{HOME}/crates")
    fetch.layer.add_files("/.cargo", {"config.toml": (text.encode(), False)})  # above /work


LANGUAGES = (
    Language(
        "package.json",
        _node,
        {"npm_config_offline": "true", "npm_config_update_notifier": "false", "CI": "true"},
        ("/work/node_modules/.bin",),
    ),
    Language(
        "go.mod",
        _go,
        {"GOMODCACHE": f"{HOME}/go", "GOPROXY": "off", "GOTOOLCHAIN": "local"},
        warm_up="go test -exec true ./...",
    ),
    Language(
        "Cargo.toml",
        _rust,
        {
            "CARGO_TARGET_DIR": "/tmp/.cache/cargo",
            "CARGO_NET_OFFLINE": "true",
            "CARGO_INCREMENTAL": "0",
            "CARGO_PROFILE_DEV_DEBUG": "0",
        },
        warm_up="cargo test --workspace --no-run",
    ),
)
