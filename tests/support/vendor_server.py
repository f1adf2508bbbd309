"""A scripted model on loopback, in the three dialects that the real CLIs speak.

An item of the script is text, {"run": command}, {"tool": name, "with": arguments},
{"script": Codex's JavaScript}, {"browse": action} or an HTTP status. The last one repeats.
Every reply costs 110 fresh tokens.
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = "<title>Seeds</title><p>Radishes take 24 days.</p>"


def messages(item, number):
    if isinstance(item, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": item}
    else:
        name, given = item.get("tool", "Bash"), item.get("with") or {"command": item["run"]}
        block = {"type": "tool_use", "id": f"t{number}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    usage = {"input_tokens": 100, "cache_read_input_tokens": 1000, "output_tokens": 1}
    reply = {"id": f"m{number}", "role": "assistant", "model": "m", "content": [], "usage": usage}
    reason = {"stop_reason": "end_turn" if isinstance(item, str) else "tool_use"}
    return [
        {"type": "message_start", "message": {"type": "message", **reply}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": reason, "usage": {"output_tokens": 10}},
        {"type": "message_stop"},
    ]


def responses(item, number):
    if isinstance(item, str):
        content = [{"type": "output_text", "text": item}]
        output = {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
    elif "script" in item:
        call = {"call_id": f"c{number}", "name": "exec"}
        output = {"type": "custom_tool_call", "input": item["script"], **call}
    else:
        given = json.dumps(item.get("with") or {"cmd": item["run"]})
        call = {"call_id": f"c{number}", "name": item.get("tool", "exec_command")}
        output = {"type": "function_call", "arguments": given, **call}
    usage = {"input_tokens": 1100, "output_tokens": 10, "total_tokens": 1110}
    usage["input_tokens_details"] = {"cached_tokens": 1000}
    return [
        {"type": "response.created", "response": {"id": f"r{number}"}},
        {"type": "response.output_item.done", "item": output},
        {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
    ]


def completion(item):
    notes = dict.fromkeys(("thinking", "evaluation_previous_goal", "memory", "next_goal"), "-")
    message = {"role": "assistant", "content": json.dumps({**notes, "action": [item["browse"]]})}
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


def serve(script, port, asked):
    """Returns the list that requests are added to, and touches the file `asked` for each."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            if self.headers["Upgrade"]:  # tells Codex to use plain HTTP
                return self.answer(426, "text/plain", "")
            return self.answer(200 if self.path == "/page" else 404, "text/html", PAGE)

        def do_POST(self):
            heard.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            asked.touch()
            item = script.pop(0) if len(script) > 1 else script[0]
            if isinstance(item, int):
                refusal = {"error": {"type": "scripted", "message": "scripted refusal"}}
                return self.answer(item, "application/json", json.dumps(refusal))
            if "completions" in self.path:
                return self.answer(200, "application/json", json.dumps(completion(item)))
            events = (messages if "messages" in self.path else responses)(item, len(heard))
            stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            return self.answer(200, "text/event-stream", stream)

        def answer(self, status, kind, body):
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return heard
