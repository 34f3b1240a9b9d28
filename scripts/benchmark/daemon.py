"""The real daemon, on a private bus and in a home of its own."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from .bus import BusError, Connection

PROJECT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", PROJECT / "target")).resolve()
SESSION = b"io.qvac.Jarvis.Session"
PATIENCE_SECONDS = 900
# It names no services, so it can't start an installed daemon.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>"""


def build_daemon() -> Path:
    """As the packages build it, with the command line beside it."""
    command = ["cargo", "build", "--release", "--locked", "--bin", "jarvis-vaultd", "--bin", "jarvis-vault"]
    subprocess.run(command, cwd=PROJECT, check=True)
    return TARGET / "release" / "jarvis-vaultd"


@contextmanager
def private_bus(folder: Path) -> Iterator[str]:
    """Yields its address."""
    config = folder / "bus.conf"
    config.write_text(BUS_CONFIG)
    command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as bus:
        try:
            assert bus.stdout
            yield bus.stdout.readline().strip()
        finally:
            bus.terminate()


class Home:
    """The daemon's settings, state and cache."""

    def __init__(self, folder: Path, vault: Path, **settings: object) -> None:
        self.folder = folder
        config = folder / "config" / "jarvis" / "config.json"
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(json.dumps({"obsidianEnabled": True, "obsidianVaultPath": str(vault), **settings}))

    def environment(self) -> dict[str, str]:
        return {f"XDG_{kind.upper()}_HOME": str(self.folder / kind) for kind in ("config", "data", "state", "cache")}

    def delete_index(self) -> None:
        shutil.rmtree(self.folder / "cache", ignore_errors=True)


class Daemon:
    """Runs for the length of a `with` block, and answers from its start."""

    def __init__(self, program: Path, address: str, home: Home, **variables: str) -> None:
        self.connection = Connection(address)
        self.log = home.folder / "daemon.log"
        environment = {"HOME": str(home.folder), "DBUS_SESSION_BUS_ADDRESS": address, **home.environment()}
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program], env=environment | variables, stderr=log)

    def __enter__(self) -> Self:
        while self.process.poll() is None:
            try:
                self.connection.ping()
            except BusError:
                time.sleep(0.0005)
            else:
                return self
        raise RuntimeError(f"the daemon ended: {self.log.read_text()}")

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()
        self.connection.close()

    def act(self, action: str, **fields: object) -> Any:
        request = json.dumps({"action": action, **fields}).encode()
        return json.loads(self.connection.call(SESSION, b"ObsidianAction", request))

    def control(self, action: str, **fields: object) -> Any:
        request = json.dumps({"action": action, **fields}).encode()
        return json.loads(self.connection.call(b"io.qvac.Jarvis.Control", b"ControlAction", request))

    def adopt(self) -> None:
        self.control("adopt")

    def wait_for_index(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.act("status")["indexReady"]:
            if time.monotonic() > deadline:
                raise TimeoutError("the index was not built")
            time.sleep(0.02)
