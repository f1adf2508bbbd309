"""An engine, an image and limits that were seen to hold: where commands run."""

import ast
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace

from sandbox.container import (
    EXPIRY_LABEL,
    RUN_LABEL,
    Blueprint,
    inside_source,
    is_abandoned,
    remove_container,
)
from sandbox.engine import Engine
from sandbox.errors import EngineFault, NotContained, Stopped, engine_faults
from sandbox.limits import Limits
from sandbox.probe import breaches
from sandbox.process import Job, Process, Result
from sandbox.spares import Spares


@dataclass(frozen=True)
class Sandbox:
    """Every command gets a container of its own. Call `verify` before first use."""

    engine: Engine
    image: str
    limits: Limits = field(default_factory=Limits)
    label: str = "none"  # the run that the containers belong to
    should_stop: Callable[[], bool] = lambda: False
    spares: Spares | None = None
    env: Mapping[str, str] = field(default_factory=dict, hash=False)  # search paths are prepended

    @contextmanager
    def with_spares(self, keep: int = 3, first: int = 0) -> Iterator["Sandbox"]:
        """The same sandbox with containers started ahead. Leaving removes all its containers.

        `first` are started at once, so give only as many as are sure to be used. Up to `keep`
        more are started whenever the work pauses. Copies share the spares, and use them unless
        their image, limits or label differ.
        """
        blueprint = Blueprint(self.engine, self.image, self.limits, self.label)
        with closing(Spares(blueprint, keep=keep, first=first)) as spares:
            yield replace(self, spares=spares)

    def start(self, job: Job) -> Process:
        if self.should_stop():
            raise Stopped
        return Process(
            self.engine,
            self.image,
            job,
            limits=self.limits,
            run=self.label,
            should_stop=self.should_stop,
            spares=self.spares,
            env=self.env,
        )

    def run(self, job: Job, stdin: bytes = b"") -> Result:
        with self.start(job) as process:
            process.write(stdin)
            return process.finish()

    def pause(self, seconds: float) -> None:
        if self.should_stop():
            raise Stopped
        time.sleep(seconds)

    @contextmanager
    def unstarted(self) -> Iterator[str]:
        """A container to copy files into. It never runs, and is removed afterwards."""
        # An image that is made from it inherits its labels, and each container sets them anew.
        labels = {RUN_LABEL: self.label, EXPIRY_LABEL: str(int(time.time()) + 3600)}
        api = self.engine.api
        settings = api.create_host_config(network_mode="none")
        made = api.create_container(
            self.image, ["true"], labels=labels, host_config=settings, use_config_proxy=False
        )
        try:
            yield made["Id"]
        finally:
            remove_container(api, made["Id"])

    def verify(self) -> None:
        """Read the limits from inside a container. Raises NotContained if one is missing."""
        try:
            result = self.run(Job(["python3", "-I", "-S", "-c", inside_source("probe")]))
            if result.code != 0:
                raise EngineFault(f"The probe failed ({result.ending}): {result.tail(300)}")
        except EngineFault as error:
            raise NotContained(
                f"{self.engine} could not run a limited container. {error}",
                "The image needs `python3` (3.9 or newer). A rootless engine needs cgroup v2 "
                "with the cpu, memory and pids controllers delegated.",
            ) from error
        if found := breaches(ast.literal_eval(result.stdout.decode()), self.limits):
            raise NotContained(
                f"{self.engine} does not contain what it runs: {'; '.join(found)}.",
                "A rootless engine needs cgroup v2 with the cpu, memory and pids controllers "
                "delegated. Turn that on, or use an engine that runs as root: name it in "
                "DOCKER_HOST, or run `sudo apt-get install -y docker.io && "
                "sudo usermod -aG docker $USER` and log in again.",
            )

    def sweep(self) -> None:
        """Remove this run's containers, and any that a killed process left behind."""
        with engine_faults("listing containers"):
            found = self.engine.api.containers(all=True, filters={"label": RUN_LABEL})
        for container in found:
            if container["Labels"][RUN_LABEL] == self.label:
                remove_container(self.engine.api, container["Id"])
            elif is_abandoned(container, time.time()):
                with suppress(EngineFault):  # its owner may be removing it just now
                    remove_container(self.engine.api, container["Id"])
