"""What a container may use, and the engine settings that enforce it."""

from dataclasses import dataclass
from typing import Any

from docker.types import LogConfig, Ulimit

MIB = 1024 * 1024
NOBODY = 65534


@dataclass(frozen=True)
class Limits:
    cpus: float = 1.0
    memory: int = 1024 * MIB
    processes: int = 128
    open_files: int = 1024
    disk: int = 256 * MIB  # for each of /work and /tmp; files there count as memory too
    output: int = 64 * MIB


def host_config(limits: Limits) -> dict[str, Any]:
    """Arguments for the SDK's `create_host_config`."""
    scratch = "rw,exec,nosuid,nodev,mode=1777,size="
    return {
        "network_mode": "none",  # Podman ignores network_disabled
        "read_only": True,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "init": False,
        "mem_limit": limits.memory,
        "memswap_limit": limits.memory,
        "cpu_period": 100_000,
        "cpu_quota": int(limits.cpus * 100_000),
        "pids_limit": limits.processes,
        "shm_size": 16 * MIB,
        "ulimits": [
            Ulimit(name="nofile", soft=limits.open_files, hard=limits.open_files),
            # Counted per user across containers. Without it runc fails on Podman's default.
            Ulimit(name="nproc", soft=4096, hard=4096),
            Ulimit(name="core", soft=0, hard=0),
        ],
        # Podman mounts /var/tmp and /run without a size unless they are declared.
        "tmpfs": {
            "/work": f"{scratch}{limits.disk}",
            "/tmp": f"{scratch}{limits.disk}",
            "/var/tmp": f"{scratch}{MIB}",
            "/run": f"{scratch}{MIB}",
        },
        "log_config": LogConfig(type="none"),
    }
