"""The rows on appending and moving, beside an earlier version of the daemon."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from . import vaults
from .daemon import Daemon, private_bus
from .meters import Work, announce, side_by_side
from .searches import Setup, most_linked
from .table import OURS, Row, number, within

EARLIER = "earlier"


@contextmanager
def serving_a_copy(program: Path, vault: Path, work: Path) -> Iterator[Daemon]:
    """On a bus of its own, so that both daemons can run at once."""
    copy = work / "vault"
    vaults.copy(vault, copy)
    with private_bus(work) as address:
        setup = Setup(program, address, work)
        with setup.daemon(setup.home(copy)) as daemon:
            daemon.wait_for_index()
            yield daemon


def append(daemon: Daemon, path: str) -> None:
    daemon.control("append", path=path, content="One more line.\n")


def rename_and_back(daemon: Daemon, path: str) -> None:
    renamed = f"{path.removesuffix('.md')} renamed.md"
    for source, destination in ((path, renamed), (renamed, path)):
        revision = daemon.control("read", path=source)["revision"]
        daemon.control("move", path=source, destination=destination, revision=revision, updateLinks=True)


def row(work: str, times: dict[str, float], most: float) -> Row:
    verdict = within(times[OURS], most, f"the earlier daemon ({number(times[EARLIER])})", times[EARLIER])
    return Row(work, {OURS: times[OURS]}, [verdict])


def rows(setup: Setup, vault: Path, earlier: Path) -> list[Row]:
    announce("appending and moving, in turn with the earlier daemon")
    path = most_linked(vault)[-1]
    with (
        serving_a_copy(setup.program, vault, setup.work / "changes") as ours,
        serving_a_copy(earlier, vault, setup.work / "earlier-changes") as theirs,
    ):
        os.sync()
        daemons = {OURS: ours, EARLIER: theirs}
        moves: dict[str, Work] = {name: partial(rename_and_back, daemon, path) for name, daemon in daemons.items()}
        move_times = side_by_side(moves, rounds=9, runs=1)
        appends: dict[str, Work] = {name: partial(append, daemon, path) for name, daemon in daemons.items()}
        append_times = side_by_side(appends, rounds=15, runs=11)
    return [row("Append a line, in turns", append_times, 1.2), row("Rename and back, in turns", move_times, 1)]
