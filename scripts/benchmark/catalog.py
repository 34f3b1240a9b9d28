"""The rows on every action at ten times the size. The calls are those of the growth test."""

import json
import subprocess
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from .daemon import PROJECT, SESSION, Daemon
from .meters import announce, elapsed
from .searches import Setup
from .table import OURS, Row, number, within

TABLE = json.loads((PROJECT / "tests" / "growth" / "catalog.json").read_text())
MOST_GROWTH = 15
ROUNDS = 3
# A call that takes this long is far above the noise, and is timed once.
SLOW_MILLISECONDS = 2000
# A batch holds at most 1,000 actions.
NOTES_PER_BATCH_ACTION = 5
NOTES_PER_RUN = 5


def numbered(text: str, position: int) -> str:
    return text.replace("$NEXT", f"{position + 1:05}").replace("$N", f"{position:05}")


class Sender:
    """Sends calls as the user, and remembers the fields of their replies."""

    def __init__(self, daemon: Daemon, batch: int, known: dict[str, Any]) -> None:
        self.daemon = daemon
        self.batch = batch
        self.known = known

    def send(self, call: dict[str, Any]) -> None:
        fields = self.filled(call)
        send = self.daemon.act if fields.pop("$asDefault", False) else self.daemon.control
        self.known.update(send(**fields))

    def filled(self, value: Any) -> Any:
        if isinstance(value, str) and value.startswith("$"):
            return self.known[value[1:]]
        if not isinstance(value, dict):
            return value
        if "$each" in value:
            return [json.loads(numbered(json.dumps(value["$each"]), position)) for position in range(self.batch)]
        return {key: self.filled(inner) for key, inner in value.items()}

    def make_history(self, runs: int) -> None:
        for position in range(runs):
            for call in TABLE["history"]:
                self.send(json.loads(numbered(json.dumps(call), position)))
                self.known.setdefault("oldestRun", self.known["run"])
                self.known.setdefault("oldestRevision", self.known["revision"])
        self.send({"action": "runs", "limit": 1})
        self.known["newestChanges"] = [self.known["runs"][0]["order"]]

    def time(self, case: dict[str, Any]) -> float:
        for call in case.get("before", []):
            self.send(call)
        # A query first takes note of what has changed.
        self.daemon.control("search", query="tag:none")
        self.daemon.wait_for_index()
        milliseconds = elapsed(partial(self.send, case["call"]))
        for call in case.get("after", []):
            self.send(call)
        return milliseconds

    def median_time(self, case: dict[str, Any]) -> float:
        first = self.time(case)
        if first > SLOW_MILLISECONDS:
            return first
        return median([first, *(self.time(case) for _ in range(ROUNDS - 1))])


def generate(vault: Path, notes: int) -> None:
    files: defaultdict[str, list[str]] = defaultdict(list)
    for position in range(notes):
        for path, text in TABLE["files"].items():
            files[numbered(path, position)].append(numbered(text, position))
    for path, texts in files.items():
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        (vault / path).write_text("".join(texts))


def require_every_action(daemon: Daemon) -> None:
    actions = json.loads(daemon.connection.call(SESSION, b"ListActions"))["actions"]
    missing = {action["name"] for action in actions} - {case["call"]["action"] for case in TABLE["cases"]}
    if missing:
        raise RuntimeError(f"tests/growth/catalog.json has no call of {', '.join(sorted(missing))}")


def measure(setup: Setup, notes: int) -> dict[str, float]:
    vault = setup.work / f"catalog-{notes}"
    generate(vault, notes)
    folder = setup.work / f"catalog-{notes}-other"
    folder.mkdir()
    home = setup.home(vault, obsidianMemoryEnabled=True)
    with setup.daemon(home) as daemon, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as idle:
        require_every_action(daemon)
        sender = Sender(daemon, notes // NOTES_PER_BATCH_ACTION, {"folder": str(folder), "process": idle.pid})
        sender.make_history(notes // NOTES_PER_RUN)
        return {case.get("name", case["call"]["action"]): sender.median_time(case) for case in TABLE["cases"]}


def rows(setup: Setup, notes: int = 500) -> list[Row]:
    """One row for the action that grows most, and one for each that misses the target."""
    announce("every action at ten times the size")
    small = measure(setup, notes)
    large = measure(setup, 10 * notes)
    names = sorted(small, key=lambda name: large[name] / small[name], reverse=True)
    shown = [name for name in names if large[name] > MOST_GROWTH * small[name]] or names[:1]
    return [
        Row(
            f"Of {len(names)} calls at ten times the size, the steepest: {name}",
            {OURS: large[name]},
            [within(large[name], MOST_GROWTH, f"{notes:,} notes ({number(small[name])})", small[name])],
        )
        for name in shown
    ]
