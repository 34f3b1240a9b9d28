"""The vaults to measure on. The one given is only read."""

import random
import shutil
from itertools import accumulate
from pathlib import Path

QUERIES = [
    *["plugin", "obsidian", "theme", "dataview", "zettelkasten", "kanban", "excalidraw", "pomodoro", "mermaid"],
    *["zotero", "daily notes", "spaced repetition", "graph view", "task management", "css snippets", "vim mode"],
    *["git sync backup", "export pdf pandoc", "dark minimal theme", "periodic weekly review"],
]
NOTES = 6_500
NOTES_IN_LARGEST_FOLDER = 2_920
WORDS = 40_000


def copy(source: Path, vault: Path) -> None:
    """Without dot files, so that no rule hides from us what the peers must read."""
    shutil.copytree(source, vault, symlinks=True, ignore=shutil.ignore_patterns(".*"))


def notes(vault: Path) -> list[Path]:
    return sorted(path for path in vault.rglob("*.md") if path.is_file() and not path.is_symlink())


def describe(vault: Path) -> str:
    sizes = [note.stat().st_size for note in notes(vault)]
    if not sizes:
        raise SystemExit("The vault holds no notes.")
    return f"{len(sizes):,} notes, {sum(sizes) / 1e6:.1f} MB"


def generate(vault: Path) -> None:
    """Always the same notes: words and links by Zipf's law, with the queries' words from common to rare."""
    chance = random.Random(1)
    syllables = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 5))) for _ in range(WORDS)]
    for rank, word in enumerate(" ".join(QUERIES).split()):
        words[5 + 2 * rank * rank] = word
    frequencies = list(accumulate(1 / rank for rank in range(1, WORDS + 1)))

    def text(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=frequencies, k=length))

    def section() -> str:
        links = chance.choices(names, cum_weights=frequencies[:NOTES], k=2)
        prose = text(chance.randint(20, 130)).capitalize()
        return f"## {text(3)}\n\n{prose}. See [[{links[0]}]] and [[{links[1]}]].\n\n- [ ] {text(5)}\n\n"

    names = [f"{text(2)} {number}" for number in range(NOTES)]
    for number, name in enumerate(names):
        folder = vault / ("people" if number < NOTES_IN_LARGEST_FOLDER else f"topics/{number % 45}")
        folder.mkdir(parents=True, exist_ok=True)
        sections = "".join(section() for _ in range(1 + int(chance.expovariate(0.4))))
        (folder / f"{name}.md").write_text(f"---\ntags: [{text(1)}]\n---\n# {name}\n\n{sections}")
