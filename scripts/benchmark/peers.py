"""The programs that we are compared with, each through its own transport."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Self

from .daemon import TARGET

FOLDER = TARGET / "bench-peers"
PACKAGES = {"@bitbonsai/mcpvault": "0.16.0", "@modelcontextprotocol/server-filesystem": "2026.8.31"}


def install() -> None:
    missing = [program for program in ("dbus-daemon", "npm", "rg") if not shutil.which(program)]
    if missing:
        sys.exit(f"{', '.join(missing)} not found. Run: scripts/install-packages dbus-daemon npm ripgrep")
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "package.json").write_text(json.dumps({"dependencies": PACKAGES}))
    command = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(command, cwd=FOLDER, stdout=sys.stderr, check=True)


def versions() -> str:
    ripgrep_version = subprocess.check_output(["rg", "--version"], text=True).splitlines()[0]
    return ", ".join([*(f"{name.split('/')[1]} {version}" for name, version in PACKAGES.items()), ripgrep_version])


def ripgrep(query: str, vault: Path) -> None:
    done = subprocess.run(["rg", "--no-ignore", "-i", "-F", "-l", query, vault], stdout=subprocess.PIPE, check=False)
    # 1 says that nothing matched.
    if done.returncode > 1:
        raise RuntimeError("ripgrep failed")


class McpServer:
    """Runs for the length of a `with` block."""

    def __init__(self, program: str, vault: Path) -> None:
        command, pipe = [FOLDER / "node_modules" / ".bin" / program, vault], subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.last_id = 0

    def __enter__(self) -> Self:
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        for message in map(json.loads, self.process.stdout):
            if message.get("id") == self.last_id and "method" not in message:
                if "error" in message:
                    raise RuntimeError(message["error"])
                return message["result"]
        raise EOFError("the server closed its output")

    def call(self, tool: str, **arguments: object) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(part.get("text", "") for part in result["content"])
        if result.get("isError"):
            raise RuntimeError(text)
        return text


def mcpvault(vault: Path) -> McpServer:
    return McpServer("mcpvault", vault)


def filesystem(vault: Path) -> McpServer:
    return McpServer("mcp-server-filesystem", vault)
