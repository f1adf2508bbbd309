"""Print the action that the parser in /work finds in the reply on stdin, or exit with why not.

An empty line comes first, to say that the parser is loaded.
"""

import contextlib
import importlib
import json
import os
import sys

if __name__ == "__main__":
    try:
        with contextlib.redirect_stdout(None):
            parser = importlib.import_module("action_parser")
            os.write(1, b"\n")
            action = json.dumps(parser.parse_action(sys.stdin.read()))
    except Exception as error:
        sys.exit(str(error) if isinstance(error, ValueError) else repr(error))
    print(action, flush=True)
    os._exit(0)  # the interpreter's tidying up takes longer than the parsing
