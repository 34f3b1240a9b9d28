"""Usage: voice_loop.py EXAMPLE LINE... Runs examples/voice.py, with stand-ins for the model and for speech.

The person says each LINE in turn. The model adds what it hears to the shopping list, twice over as a small model may,
and then says the tool's reply. Prints what the example spoke.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

# A tone of half a second for as long as there are lines left, and then silence.
RECORD = "sh -c 'test -s lines && yes | head -c 16000 && head -c 64000 /dev/zero'"
TRANSCRIBE = "sh -c 'test -s $0 && head -n 1 lines && sed -i 1d lines'"
SPEAK = "cat >> spoken && echo >> spoken"


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert "add_to_note" in [tool["function"]["name"] for tool in request["tools"]]
        last = request["messages"][-1]
        message = {"role": "assistant", "content": last["content"]}
        if last["role"] == "user":
            arguments = json.dumps({"note": "my shopping list", "text": last["content"]})
            call = {"id": "1", "type": "function", "function": {"name": "add_to_note", "arguments": arguments}}
            message = {"role": "assistant", "content": None, "tool_calls": [call, call]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())


example, *lines = sys.argv[1:]
Path("lines").write_text("".join(f"{line}\n" for line in lines))
server = HTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=server.serve_forever, daemon=True).start()
speech = ["--record", RECORD, "--transcribe", TRANSCRIBE, "--speak", SPEAK]
url = f"http://127.0.0.1:{server.server_port}/v1"
subprocess.run([sys.executable, example, url, *speech], stdout=sys.stderr, timeout=180, check=True)
print(Path("spoken").read_text())
