"""Print the action that the parser in /work finds in the reply on stdin, or exit with why not."""

import contextlib
import importlib
import json
import sys

if __name__ == "__main__":
    reply = sys.stdin.read()
    try:
        with contextlib.redirect_stdout(None):
            action = json.dumps(importlib.import_module("action_parser").parse_action(reply))
    except Exception as error:
        sys.exit(str(error) if isinstance(error, ValueError) else repr(error))
    print(action)
