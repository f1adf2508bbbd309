"""What containment and bookkeeping cost. Run it on a machine that is otherwise idle."""

import argparse
import importlib
import json
from dataclasses import asdict

from tests.benchmarks import RESULTS
from tests.benchmarks.speed.figure import HEADING

PARTS = ["commands", "cycle", "scoring", "operator", "pages", "start", "workers"]


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    path = RESULTS / "speed.json"
    kept = json.loads(path.read_text()) if path.exists() else {}
    parts = flags.parse_args().only
    print(HEADING)
    for part in parts:
        figures = importlib.import_module(f"tests.benchmarks.speed.{part}").measure()
        print(*(figure.row for figure in figures), sep="\n", flush=True)
        kept[part] = [asdict(figure) for figure in figures]
        path.write_text(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    main()
