"""Describe the image's Python, so that the host can pick wheels for it."""

import importlib.util
import json
import platform
import sys
import sysconfig

if __name__ == "__main__":
    library, version = platform.libc_ver()
    facts = {
        "machine": platform.machine(),
        "glibc": version if library == "glibc" else "",
        "python": "{}.{}.{}".format(*sys.version_info),
        "site": sysconfig.get_path("purelib"),
        "lacks": [name for name in sys.argv[1:] if not importlib.util.find_spec(name)],
    }
    print(json.dumps(facts))
