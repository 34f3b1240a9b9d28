"""The rows on sorting, regexes, profiles and queries beside heavy ones. Each is a ratio to a search in the same run."""

import json
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from . import vaults
from .bus import Connection
from .daemon import SESSION, Daemon
from .meters import Work, announce, resident_mib, side_by_side
from .table import OURS, RIPGREP, Row, ahead, within
from .vaults import QUERIES

CONTROL = b"io.qvac.Jarvis.Control"
PROFILES = 10
HEAVY_CALLS = 8
WITH_LITERAL = "colou?r.?blind"
WITHOUT_LITERAL = r"\d[a-z]\d[a-z]\d[a-z]\d[a-z]-\d"
SORTED: dict[str, dict[str, object]] = {
    "Search, sorted by time": {"query": QUERIES[0], "sort": "-modified"},
    "All notes, sorted by name": {"sort": "name"},
    "All notes, sorted by a property": {"sort": "-tags", "fields": ["tags"]},
}


@dataclass
class Times:
    search: float = 0
    sorted: dict[str, float] = field(default_factory=dict)


def caller(connection: Connection) -> Callable[..., object]:
    def act(action: str, **fields: object) -> object:
        return json.loads(
            connection.call(SESSION, b"ObsidianAction", json.dumps({"action": action, **fields}).encode())
        )

    return act


def all_queries(act: Callable[..., object]) -> None:
    for query in QUERIES:
        act("search", query=query)


def beside_a_search(daemon: Daemon, works: dict[str, Work]) -> tuple[float, dict[str, float]]:
    """The mean time of a plain search, and the time of each work."""
    times = side_by_side({"search": partial(all_queries, daemon.act), **works}, rounds=5, runs=3)
    return times.pop("search") / len(QUERIES), times


def sorting(daemon: Daemon) -> Times:
    announce("sorted searches")
    return Times(*beside_a_search(daemon, {name: partial(daemon.act, "search", **it) for name, it in SORTED.items()}))


def sorting_rows(times: Times) -> list[Row]:
    return [Row(name, {OURS: time}, [within(time, 3, "a search", times.search)]) for name, time in times.sorted.items()]


def growth_rows(large: Times, small: Times) -> list[Row]:
    return [
        Row(f"Ten vaults: {name.lower()}", {OURS: time}, [within(time, 10, "one vault", small.sorted[name])])
        for name, time in large.sorted.items()
    ]


def regex_rows(daemon: Daemon, vault: Path) -> list[Row]:
    announce("regexes")
    rows = []
    for name, regex, times in [("with a literal", WITH_LITERAL, 5), ("with no literal", WITHOUT_LITERAL, 1)]:
        works: dict[str, Work] = {
            OURS: partial(daemon.act, "search", query=f"/{regex}/"),
            RIPGREP: partial(subprocess.run, ["rg", "-i", "-l", regex, str(vault)], capture_output=True, check=False),
        }
        figures = side_by_side(works, rounds=5, runs=3)
        rows.append(Row(f"Search for a regex {name}", figures, [ahead(figures, RIPGREP, times)]))
    return rows


def profile_rows(daemon: Daemon, address: str) -> list[Row]:
    """Each profile hides other notes: those whose names start with one letter."""
    announce("profiles")
    connections, memory = [], []
    letters = "abcdefghij"[:PROFILES]
    for letter in letters:
        profile = {"action": "set_assistant", "name": f"no-{letter}", "see": ["*", f"!{letter}*.md"]}
        daemon.connection.call(CONTROL, b"ControlAction", json.dumps(profile).encode())
        connections.append(Connection(address))
        connections[-1].call(SESSION, b"Identify", json.dumps({"assistant": profile["name"]}).encode())
        all_queries(caller(connections[-1]))
        memory.append(resident_mib(daemon.process.pid))
    plain, times = beside_a_search(daemon, {"masked": partial(all_queries, caller(connections[0]))})
    masked = times["masked"] / len(QUERIES)
    for connection in connections:
        connection.close()
    # The rows after these are about the default settings.
    for letter in letters:
        daemon.control("remove_assistant", name=f"no-{letter}")
    return [
        Row("Search under a profile", {OURS: masked}, [within(masked, 1.5, "a search", plain)]),
        Row("Memory with ten profiles, MiB", {OURS: memory[-1]}, [within(memory[-1], 1.2, "one", memory[0])]),
    ]


def one_note_rows(daemon: Daemon, vault: Path) -> list[Row]:
    announce("tags and check of one note")
    notes = vaults.notes(vault)
    path = str(notes[len(notes) // 3].relative_to(vault))
    plain, times = beside_a_search(daemon, {name: partial(daemon.act, name, path=path) for name in ("tags", "check")})
    return [
        Row(f"Ten vaults: `{name}` of one note", {OURS: time}, [within(time, 3, "a search", plain)])
        for name, time in times.items()
    ]


def busy_rows(daemon: Daemon, address: str) -> list[Row]:
    announce("search beside heavy queries")
    usual, memory = beside_a_search(daemon, {})[0], resident_mib(daemon.process.pid)
    done = threading.Event()

    def keep_checking() -> None:
        connection = Connection(address)
        while not done.is_set():
            caller(connection)("check")
        connection.close()

    threads = [threading.Thread(target=keep_checking) for _ in range(HEAVY_CALLS)]
    for thread in threads:
        thread.start()
    try:
        busy, busy_memory = beside_a_search(daemon, {})[0], resident_mib(daemon.process.pid)
    finally:
        done.set()
        for thread in threads:
            thread.join()
    return [
        Row("Ten vaults: search beside eight `check`s", {OURS: busy}, [within(busy, 10, "a search", usual)]),
        Row("Ten vaults: memory beside them, MiB", {OURS: busy_memory}, [within(busy_memory, 2, "before", memory)]),
    ]
