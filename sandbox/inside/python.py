"""Describe the image's Python, so that the host can pick wheels for it."""

import importlib.util
import json
import os
import platform
import sys
import sysconfig


def platforms() -> "list[str]":
    machine, (library, version) = platform.machine(), platform.libc_ver()
    if library != "glibc":
        return [f"musllinux_1_{minor}_{machine}" for minor in (2, 1)]
    tags = [f"manylinux_2_{minor}" for minor in range(int(version.split(".")[1]), 4, -1)]
    return [f"{tag}_{machine}" for tag in (*tags, "manylinux2014", "linux")]


if __name__ == "__main__":
    markers = {
        "implementation_name": sys.implementation.name,
        "implementation_version": platform.python_version(),
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_release": platform.release(),
        "platform_system": platform.system(),
        "platform_version": platform.version(),
        "python_full_version": platform.python_version(),
        "python_version": ".".join(platform.python_version_tuple()[:2]),
        "sys_platform": sys.platform,
    }
    facts = {
        "markers": markers,
        "platforms": platforms(),
        "site": sysconfig.get_path("purelib"),
        "lacks": [name for name in sys.argv[1:] if not importlib.util.find_spec(name)],
    }
    print(json.dumps(facts))
