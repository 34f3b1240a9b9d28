"""The real daemon in a home of its own, and the calls of an assistant and of the user."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import desktop
from gi.repository import GLib

NAME = "io.qvac.Jarvis"
Json = dict[str, Any]


class Daemon:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.vault = home / ".local/share/jarvis/obsidian-agent"
        self.environment = {**os.environ, "HOME": str(home)}
        self.programs = desktop.PROGRAMS
        self.assistant = desktop.connect()
        self.start()

    def start(self) -> None:
        with (self.home / "daemon.log").open("a") as log:
            self.process = subprocess.Popen([self.programs / "jarvis-vaultd"], env=self.environment, stderr=log)
        desktop.wait_for("the daemon", lambda: desktop.owner_of(NAME) == self.process.pid)

    def stop(self) -> None:
        desktop.stop(self.process)
        desktop.wait_for("the daemon's end", lambda: not desktop.owner_of(NAME))

    def send(self, bus: Any, member: str, *arguments: str) -> Json:
        reply = desktop.call(bus, NAME, f"{NAME}.{member}", GLib.Variant(f"({'s' * len(arguments)})", arguments))
        return dict(json.loads(reply[0])) if reply else {}

    def control(self, action: str, **fields: Any) -> Json:
        return self.send(desktop.shared_bus(), "Control.ControlAction", json.dumps({"action": action, **fields}))

    def act(self, action: str, **fields: Any) -> Json:
        return self.send(self.assistant, "Session.ObsidianAction", json.dumps({"action": action, **fields}))

    def become(self, name: str, **profile: Any) -> None:
        """The assistant's calls come from this profile from now on."""
        self.control("set_assistant", name=name, **profile)
        self.assistant = desktop.connect()
        self.send(self.assistant, "Session.Identify", json.dumps({"assistant": name}))

    def configure(self, **settings: Any) -> None:
        self.control("configure", settings=settings)

    def setting(self, key: str) -> Any:
        return self.control("settings")["settings"][key]

    def profile(self, name: str) -> Json:
        return dict(next(entry for entry in self.control("assistants")["assistants"] if entry["name"] == name))

    def grants(self) -> list[Json]:
        return list(self.control("grants")["grants"])

    def set_up(self, notes: dict[str, str]) -> None:
        self.configure(obsidianEnabled=True, obsidianMemoryEnabled=True)
        self.control("initialize")
        for path, content in notes.items():
            (self.vault / path).parent.mkdir(parents=True, exist_ok=True)
            (self.vault / path).write_bytes(content.encode())

    def note(self, path: str) -> str | None:
        return (self.vault / path).read_bytes().decode() if (self.vault / path).exists() else None

    def revision(self, path: str) -> str:
        return str(self.control("read", path=path)["revision"])

    def open_requests(self) -> list[str]:
        return [request["id"] for request in self.send(desktop.shared_bus(), "Approvals.ListRequests")["requests"]]

    def ask(self, member: str = "ObsidianAction", **fields: Any) -> str:
        """Makes a call that needs consent, and returns its request's id."""
        known = self.open_requests()
        try:
            self.send(self.assistant, f"Session.{member}", json.dumps({**fields, "waitMs": 0}))
        except GLib.Error as error:
            assert "Error.Pending" in error.message, error.message
        (new,) = set(self.open_requests()) - set(known)
        return new

    def refusal(self, action: str, **fields: Any) -> str:
        """The name of the error that an assistant's call gets, or nothing."""
        try:
            self.act(action, **fields)
        except GLib.Error as error:
            return str(error.message.split(f"{NAME}.Error.")[1].split(":")[0])
        return ""

    def answer(self, request: str, decision: str) -> None:
        self.send(desktop.shared_bus(), "Approvals.Answer", request, decision)
