"""A user with one of the real clients, in a scratch home."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any

from model import DONE, Model, Step

DEADLINE_SECONDS = 400
# In place of the minutes that `connect` sets.
SHORT_WAIT, SHORT_TIMEOUT = 2, 8
SETTINGS = {
    "claude": ".claude.json",
    "codex": ".codex/config.toml",
    "gemini": ".gemini/settings.json",
    "opencode": ".config/opencode/opencode.json",
}


class User:
    def __init__(self, client: str, folder: Path, address: str) -> None:
        self.client, self.folder = client, folder
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "DBUS_SESSION_BUS_ADDRESS": address}

    def run(self, *words: str) -> Any:
        return json.loads(subprocess.check_output(["jarvis-vault", "--json", *words], env=self.environment))

    def answer(self, verb: str) -> None:
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not (requests := self.run("requests")["requests"]):
            assert time.monotonic() < deadline, "no request came"
            time.sleep(0.5)
        assert [request["assistant"] for request in requests] == [self.client], requests
        self.run(verb, requests[0]["id"])

    def converse(self, *steps: Step, options: tuple[str, ...] = (), within: tuple[str, ...] = ()) -> Model:
        """One start of the client. Unless `options` allow a tool, a question of its own fails the call."""
        model = Model(list(steps))
        provider = f'model_providers.scripted={{name="scripted",base_url="{model.url}/v1",wire_api="responses"}}'
        codex = ["exec", "--skip-git-repo-check", "-c", provider, "-c", "model_provider=scripted", "-m", "scripted"]
        words = {
            "claude": [*options, "-p"],
            "codex": [*codex, *options],
            "gemini": [*options, "-m", "gemini-2.5-flash", "-p"],
            "opencode": ["run", *options, "-m", "anthropic/scripted"],
        }[self.client]
        scripted = {"options": {"baseURL": f"{model.url}/v1"}, "models": {"scripted": {}}}
        environment = self.environment | {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "scripted",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "GEMINI_API_KEY": "scripted",
            "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"anthropic": scripted}}),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",
        }
        ran = subprocess.run(
            [*within, self.client, *words, "Use my notes."],
            env=environment,
            cwd=self.folder / "project",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=DEADLINE_SECONDS,
            check=False,
        )
        model.shutdown()
        assert DONE in ran.stdout and len(model.results) == len(steps), f"{model.results}\n{ran.stdout}\n{ran.stderr}"
        return model

    def shorten_waits(self) -> None:
        file = self.folder / SETTINGS[self.client]
        text, found = re.subn(r'("--wait",\s*)"\d+"', rf'\1"{SHORT_WAIT}"', file.read_text())
        assert found == 1
        text = text.replace("tool_timeout_sec = 300", f"tool_timeout_sec = {SHORT_TIMEOUT}")
        file.write_text(text.replace('"timeout": 300000', f'"timeout": {SHORT_TIMEOUT * 1000}'))
        self.environment["MCP_TOOL_TIMEOUT"] = str(SHORT_TIMEOUT * 1000)
