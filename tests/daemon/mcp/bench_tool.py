"""Usage: bench_tool.py DAEMON. Runs scripts/bench-tool against a scripted model, which errs in several ways."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ADD_MILK = ("add_to_note", {"note": "my shopping list", "text": "milk"})
SEARCH = ("search_notes", {"question": "boiler"})
# For each request, the model's call and then its answer.
SCRIPT = {
    "Put milk on the shopping list.": (ADD_MILK, "Done."),
    "Put butter and honey on the shopping list.": (ADD_MILK, "Done."),
    "When is the boiler serviced?": (SEARCH, '<tool_call>{"name": "read_note", "arguments": {"note": "October'),
    "What should the boiler's pressure be?": (None, "Usually 1.5 bar."),
}


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        call, answer = SCRIPT.get(messages[1]["content"], (None, ""))
        message = {"role": "assistant", "content": answer}
        if call and messages[-1]["role"] == "user":
            message["tool_calls"] = [{"id": "1", "function": {"name": call[0], "arguments": json.dumps(call[1])}}]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


server = HTTPServer(("127.0.0.1", 0), Endpoint)
threading.Thread(target=server.serve_forever, daemon=True).start()
script = Path(__file__).parents[3] / "scripts/bench-tool"
url = f"http://127.0.0.1:{server.server_port}/v1"
for text in ("Put ", "the boiler"):
    options = ["--daemon", sys.argv[1], "--part", "tuning", "--only", text]
    subprocess.run([sys.executable, "-B", script, url, *options], check=True)
