"""A scripted model on loopback. It makes the given calls in turn, in each client's own API."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
DONE = "All done."
# The number of the call that loads our tool.
LOADING = 1000
CLAUDES_NAME = "mcp__jarvis-vault__obsidian"


@dataclass
class Step:
    arguments: Json
    # Runs just before the model makes the call.
    before: Callable[[], object] = lambda: None
    # The end of the name of one of our tools, or the name of one of the client's own.
    tool: str = "obsidian"


def find(tree: Any, fits: Callable[[Json], bool]) -> list[Json]:
    """Every object in the tree that fits, in order."""
    if isinstance(tree, dict) and fits(tree):
        return [tree]
    parts = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []
    return [found for part in parts for found in find(part, fits)]


def is_result(part: Json) -> bool:
    return part.get("type") in ("tool_result", "function_call_output") or "functionResponse" in part


def anthropic(call: Json | None, number: int) -> list[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": DONE}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["args"])}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(call: Json | None, number: int, namespace: str | None) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": DONE}]}
    if call:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call["name"], "namespace": namespace}
        item["arguments"] = json.dumps(call["args"])
    return [
        {"type": "response.created", "response": {"id": f"response_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response_{number}"}},
    ]


def gemini(call: Json | None) -> list[Json]:
    # Gemini CLI adds this field to each schema, and passes it on.
    part = {"functionCall": {**call, "args": {**call["args"], "wait_for_previous": True}}} if call else {"text": DONE}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Model(ThreadingHTTPServer):
    def __init__(self, steps: list[Step]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps = steps
        self.loads = 0
        # As the client last sent them: our tool, and the result of each call.
        self.tool: Json = {}
        self.results: list[str] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reply(self, path: str, request: Json) -> list[Json]:
        ours = find(request.get("tools"), lambda tool: str(tool.get("name")).endswith(("obsidian", "obsidian_read")))
        results, call = find(request, is_result), None
        results = [result for result in results if result.get("tool_use_id") != f"toolu_{LOADING}"]
        if not ours and find(request.get("tools"), lambda tool: tool.get("name") == "ToolSearch"):
            # Claude Code names the tool, and gives its definition only when the model asks for it.
            self.loads += 1
            load = {"name": "ToolSearch", "args": {"query": f"select:{CLAUDES_NAME},{CLAUDES_NAME}_read"}}
            return anthropic(load if self.loads == 1 else None, LOADING)
        if ours:
            self.tool = min(ours, key=lambda tool: len(tool["name"]))
            self.results = [json.dumps(result) for result in results]
            if len(results) < len(self.steps):
                step = self.steps[len(results)]
                step.before()
                name = next((tool["name"] for tool in ours if tool["name"].endswith(step.tool)), step.tool)
                call = {"name": name, "args": step.arguments}
        if "/messages" in path:
            return anthropic(call, len(results))
        if "/responses" in path:
            groups = find(request.get("tools"), lambda group: self.tool in group.get("tools", []))
            is_ours = call and any(tool["name"] == call["name"] for tool in ours)
            return responses(call, len(results), groups[0]["name"] if groups and is_ours else None)
        return gemini(call)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = self.server.reply(self.path, request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass
