"""Print, as a literal, the containment that a command finds around it. Standard library only."""

import _socket  # `socket` and `json` take longer to import than all the rest takes to run
import os
import resource


def cgroup(*names: str) -> "list[str]":
    for name in names:
        if os.path.exists(path := f"/sys/fs/cgroup/{name}"):
            with open(path) as file:
                return file.read().split()
    return ["max"]


def number(text: str) -> "int | None":
    return int(text) if text.isdigit() else None


def cpus() -> "float | None":
    words = cgroup("cpu.max", "cpu/cpu.cfs_quota_us") + cgroup("cpu/cpu.cfs_period_us")
    quota, period = number(words[0]), number(words[1])
    return quota / period if quota and period else None


def writable_mounts() -> "dict[str, int]":
    with open("/proc/mounts") as file:
        points = [line.split()[1] for line in file]
    writable = [p for p in points if os.path.isdir(p) and os.access(p, os.W_OK)]
    return {
        point: os.statvfs(point).f_blocks * os.statvfs(point).f_frsize
        for point in writable
        if not os.statvfs(point).f_flag & os.ST_RDONLY
    }


def main() -> None:
    with open("/proc/self/status") as file:
        status = {key: value.strip() for key, _, value in (row.partition(":") for row in file)}
    with open("/proc/net/route") as file:
        routes = len(file.readlines()[1:])
    seen = {
        "user": os.getuid(),
        "capabilities": int(status["CapEff"], 16) | int(status["CapBnd"], 16),
        "no_new_privileges": status["NoNewPrivs"] == "1",
        "interfaces": [name for _, name in _socket.if_nameindex()],
        "routes": routes,
        "read_only_root": bool(os.statvfs("/").f_flag & os.ST_RDONLY),
        "memory": number(cgroup("memory.max", "memory/memory.limit_in_bytes")[0]),
        "processes": number(cgroup("pids.max", "pids/pids.max")[0]),
        "cpus": cpus(),
        "open_files": resource.getrlimit(resource.RLIMIT_NOFILE)[1],
        "writable": writable_mounts(),
    }
    print(ascii(seen))


if __name__ == "__main__":
    main()
