import json


def parse_action(reply: str) -> dict[str, object]:
    """Read the JSON between the first brace and the last."""
    start, end = reply.find("{"), reply.rfind("}")
    if start < 0 or end < start:
        raise ValueError("The reply has no JSON object.")
    action = json.loads(reply[start : end + 1])
    if not isinstance(action, dict) or "action" not in action:
        raise ValueError("The reply has no action.")
    return action
