"""Judge what `inside/probe.py` saw. Engines drop some limits without a word."""

from collections.abc import Mapping
from typing import Any

from sandbox.limits import MIB, Limits

# Some kernels put these unconfigured tunnel devices into every network namespace.
_INERT = ("lo", "tunl", "sit", "gre", "erspan", "ip6tnl", "ip6gre", "ip_vti", "ip6_vti")


def breaches(seen: Mapping[str, Any], limits: Limits) -> list[str]:
    """Each containment setting that is not in force, in words."""

    def over(name: str, limit: float) -> bool:
        return seen[name] is None or bool(seen[name] > limit)

    connected = seen["routes"] or any(not name.startswith(_INERT) for name in seen["interfaces"])
    found = {
        "it has a network": connected,
        "it runs as root": seen["user"] == 0,
        "it holds capabilities": seen["capabilities"],
        "it can gain privileges": not seen["no_new_privileges"],
        "its root is writable": not seen["read_only_root"],
        "memory is not limited": over("memory", limits.memory),
        "processes are not limited": over("processes", limits.processes),
        "CPU is not limited": over("cpus", limits.cpus),
        "open files are not limited": over("open_files", limits.open_files),
    }
    for point, size in seen["writable"].items():
        found[f"{point} has no size limit"] = size > max(limits.disk, 64 * MIB)
    return [words for words, breached in found.items() if breached]
