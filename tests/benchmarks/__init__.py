import sys
from pathlib import Path

PEERS = Path(sys.prefix, "peers/bin/python")  # `make bench` installs them apart from Coldframe
RESULTS = Path(__file__).parent / "results"
