"""The rows on a folder of 100,000 notes."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from .bus import BusError
from .daemon import Daemon
from .meters import Work, announce, side_by_side
from .searches import Setup
from .table import OURS, Row, number, within

MOST_GROWTH = 12


def read_missing(daemon: Daemon) -> None:
    try:
        daemon.control("read", path="Notes/Not there.md")
    except BusError as error:
        if str(error).startswith("NotFound"):
            return
        raise
    raise RuntimeError("a missing note was found")


def write_new(daemon: Daemon, numbers: Iterator[int]) -> None:
    daemon.control("write", path=f"Notes/New note {next(numbers)}.md", content="x")


def measure(setup: Setup, notes: int) -> dict[str, float]:
    vault = setup.work / f"folder-{notes}"
    (vault / "Notes").mkdir(parents=True)
    for position in range(notes):
        (vault / "Notes" / f"Note {position:06}.md").write_text("x")
    with setup.daemon(setup.home(vault)) as daemon:
        daemon.wait_for_index()
        works: dict[str, Work] = {
            "A listing": partial(daemon.control, "list", path="Notes"),
            "A missing `read`": partial(read_missing, daemon),
            "A new note": partial(write_new, daemon, count()),
        }
        return side_by_side(works, 5, 3)


def rows(setup: Setup, notes: int = 10_000) -> list[Row]:
    announce("a large folder")
    small = measure(setup, notes)
    large = measure(setup, 10 * notes)
    return [
        Row(
            f"{work}, in a folder of {10 * notes:,}",
            {OURS: large[work]},
            [within(large[work], MOST_GROWTH, f"{notes:,} ({number(milliseconds)})", milliseconds)],
        )
        for work, milliseconds in small.items()
    ]
