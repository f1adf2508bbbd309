"""Build one Python project with its own backend, as PEP 517 and PEP 660 say.

The order, in JSON, is the argument. `tools` is a folder with the backend, and `has` are the
requirements that it was filled from. `out` gets a wheel, or needs.json if the backend wants more.
"""

import importlib
import json
import os
import site
import sys
from functools import reduce


def main() -> None:
    order = json.loads(sys.argv[1])
    out, tools = os.path.abspath(order["out"]), order["tools"]
    os.makedirs(out, exist_ok=True)
    os.chdir(order["folder"])
    os.environ.update(order["env"], PYTHONPATH=tools, PATH=f"{tools}/bin:{os.environ['PATH']}")
    sys.path[:0] = [*map(os.path.abspath, order["path"]), tools]
    site.addsitedir(tools)
    module, _, names = order["backend"].partition(":")
    backend = reduce(getattr, filter(None, names.split(".")), importlib.import_module(module))
    asked: list[str] = getattr(backend, f"get_requires_for_build_{order['kind']}", list)()
    if needs := [line for line in asked if line not in order["has"]]:
        with open(f"{out}/needs.json", "w") as file:
            json.dump(needs, file)
    else:
        getattr(backend, f"build_{order['kind']}")(out)


if __name__ == "__main__":
    main()
