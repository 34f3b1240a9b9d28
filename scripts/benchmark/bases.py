"""The rows on bases: a filter, a formula and a sum over all notes, the orphans, and two hops along the links."""

from functools import partial
from pathlib import Path
from statistics import median

from . import peers, vaults
from .daemon import Daemon
from .meters import Work, announce, elapsed, side_by_side
from .searches import COPIES, Setup
from .table import OURS, RIPGREP, Row, ahead, within

# Every note passes, and each costs a look at its properties in both the filter and the formula.
BASE = """
filters:
  and:
    - file.ext == "md"
    - status != "no such status"
formulas:
  weight: (file.size / 1024).round(1) + list(tags).length
views:
  - order: [file.name, formula.weight]
    sort: [{property: formula.weight, direction: DESC}]
    summaries: {formula.weight: Sum}
"""
ORPHANS = "filters: file.backlinks.isEmpty()"
TWO_HOPS = """
formulas:
  reach: file.backlinks.map(value.asFile().backlinks.length).sum()
views:
  - sort: [{property: formula.reach, direction: DESC}]
"""
OF_LINKS = {"A base of orphans": ORPHANS, "A base of two hops": TWO_HOPS}
AFTER_A_CHANGE = "A base of orphans, just after a change"


def measure(setup: Setup, vault: Path, others: dict[str, str]) -> dict[str, float]:
    with setup.daemon(setup.home(vault)) as daemon:
        daemon.wait_for_index()
        base = partial(daemon.act, "base", content=BASE)
        # The copy has no rule files, but a note may have the private mark.
        hidden = [entry for entry in daemon.control("rules")["entries"] if entry["cause"] == "mark"]
        if base()["total"] + len(hidden) != len(vaults.notes(vault)):
            raise RuntimeError("the base missed some notes")
        works: dict[str, Work] = {OURS: base, RIPGREP: partial(peers.ripgrep, vaults.QUERIES[0], vault)}
        works |= {name: partial(daemon.act, "base", content=content) for name, content in others.items()}
        figures = side_by_side(works, 5, 3)
        if others:
            figures[AFTER_A_CHANGE] = median(orphans_after_a_change(daemon, vault) for _ in range(9))
        return figures


def orphans_after_a_change(daemon: Daemon, vault: Path) -> float:
    """Any change makes the daemon work out the backlinks anew."""
    vaults.notes(vault)[0].touch()
    return elapsed(partial(daemon.act, "base", content=ORPHANS))


def rows(setup: Setup, vault: Path, with_large: bool) -> list[Row]:
    announce("a base")
    figures = measure(setup, vault, OF_LINKS)
    result = [Row("A base over all notes", figures, [ahead(figures, RIPGREP)])]
    for name in [*OF_LINKS, AFTER_A_CHANGE]:
        beside = {OURS: figures[name], RIPGREP: figures[RIPGREP]}
        result.append(Row(name, beside, [ahead(beside, RIPGREP)] if OF_LINKS.get(name) == ORPHANS else []))
    if with_large:
        large = measure(setup, setup.enlarged(vault), {})
        result.append(Row("Ten vaults: a base", large, [within(large[OURS], COPIES, "one vault", figures[OURS])]))
    return result
