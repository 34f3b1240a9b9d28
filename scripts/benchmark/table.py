"""Figures and targets as Markdown."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

OURS, MCPVAULT, FILESYSTEM, RIPGREP = COLUMNS = ("Jarvis Vault", "mcpvault", "server-filesystem", "ripgrep")


@dataclass
class Verdict:
    target: str
    result: str
    met: bool


@dataclass
class Row:
    work: str
    figures: dict[str, float]
    verdicts: list[Verdict] = field(default_factory=list)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def ahead(figures: dict[str, float], peer: str, times: float = 1) -> Verdict:
    """Our figure is at least `times` smaller than the peer's."""
    ratio = figures[peer] / figures[OURS]
    return Verdict(f"{times}× {peer}" if times > 1 else f"ahead of {peer}", f"{number(ratio)}×", ratio >= times)


def within(ours: float, times: float, name: str, other: float) -> Verdict:
    return Verdict(f"within {times}× {name}", f"{number(ours / other)}×", ours <= times * other)


def markdown(rows: list[Row]) -> str:
    lines = [["Work", *COLUMNS, "Target", "Result"], ["---", *["--:"] * len(COLUMNS), "---", "---"]]
    for row in rows:
        figures = [number(row.figures[name]) if name in row.figures else "" for name in COLUMNS]
        results = [verdict.result + ("" if verdict.met else " **missed**") for verdict in row.verdicts]
        lines.append([row.work, *figures, "; ".join(verdict.target for verdict in row.verdicts), "; ".join(results)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [os.uname().machine]
    return f"{len(os.sched_getaffinity(0))} cores of {models[0]}, load average {os.getloadavg()[1]:.1f}"
