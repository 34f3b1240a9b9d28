"""Photographs every page, light and dark, wide and narrow: screenshots.py FOLDER [light-wide …]"""

import json
import subprocess
import sys
import time
from pathlib import Path

import desktop
from case import AppCase
from screen import BUTTONS, Screen, xdotool

# Without a window manager, the frame takes five pixels on each side.
SIZES = {"wide": (960, 640), "narrow": (370, 720)}
TRIP = """---
title: Oslo in May
tags: [travel]
---

# Oslo in May

## Getting there
Take the night ferry from Kiel on Friday.
Book a cabin by the end of March.

## To see
- The opera house
- The sculpture park

## To pack
- [ ] Rain jacket
- [ ] Passport
"""
NOTES = {
    "trips/oslo.md": TRIP,
    "memory/travel.md": "Prefers the ferry and the train to flying.\n",
    "recipes/lentil-soup.md": "# Lentil soup\n",
    "trips/2030/rome.md": "# Rome\n",
    "shopping.md": "- Milk\n- Eggs\n",
    "advice.md": "".join(f"- Advice number {number}\n" for number in range(1, 41)),
    "old-ideas.md": "Nothing yet.\n",
    "reading-list.md": "# To read\n",
}


class Album(AppCase):
    def have_obsidian(self) -> None:
        icon = f"{desktop.APP_ID}.svg"
        self.write(f".local/share/icons/hicolor/scalable/apps/{icon}", (desktop.ROOT / "packaging" / icon).read_text())
        for path in ["Notes/Diary/a.md", "Notes/Projects/a.md", "Notes/Recipes/a.md", "Work/a.md", ".cursor/mcp.json"]:
            self.write(path, "{}")
        vaults = {name: {"path": str(self.home / name)} for name in ["Notes", "Work"]}
        self.write(".config/obsidian/obsidian.json", json.dumps({"vaults": vaults}))

    def furnish(self) -> None:
        daemon = self.daemon
        daemon.set_up(NOTES | {"diary/monday.md": "", ".obsidian-agentignore": "diary/\n./taxes\n"})
        daemon.control("set_rule", path="recipes", protected=True)
        daemon.control("set_assistant", name="codex", see=["/trips/"])
        daemon.become("claude")
        daemon.act("read", path="trips/oslo.md")
        daemon.act("read", path="shopping.md")
        daemon.act("search", query="ferry")
        daemon.answer(daemon.ask(action="append", path="trips/oslo.md", content="- [ ] Charger\n"), "folder")
        daemon.control("delete", path="old-ideas.md", revision=daemon.revision("old-ideas.md"))
        run = daemon.act("begin_run", title="Plan the week’s meals")["run"]
        daemon.answer(daemon.ask(action="append", path="shopping.md", content="- Lentils\n", run=run), "here")
        daemon.answer(daemon.ask(action="write", path="meals.md", content="Monday: soup\n", run=run), "once")
        daemon.answer(daemon.ask(action="mkdir", path="archive"), "deny")
        daemon.answer(daemon.ask("Authorize", effect="web", subject="https://example.org/"), "always")
        daemon.control("enroll", command="lights-off")
        edits = [
            {"find": "on Friday", "replace": "on Thursday"},
            {"find": "- The sculpture park\n", "replace": "- The sculpture park\n- The ship museum\n"},
        ]
        actions = [
            {"action": "edit", "path": "trips/oslo.md", "revision": daemon.revision("trips/oslo.md"), "edits": edits},
            {"action": "append", "path": "shopping.md", "content": "- Rain jacket\n"},
            {"action": "write", "path": "trips/budget.md", "content": "# Budget\n\nFerry: 240\n"},
        ]
        daemon.ask(action="batch", actions=actions)
        advice = daemon.revision("advice.md")
        daemon.ask(action="write", path="advice.md", content="Be brief.\n", revision=advice)
        daemon.ask(action="append", path="memory/travel.md", content="Gets seasick.\n")
        daemon.ask("Authorize", effect="web", subject="https://example.com/ferries", summary="Look up the timetable")

    def tour(self, screen: Screen, stem: Path, width: int, height: int) -> None:
        def shoot(name: str, sign: str, height: int = height, *, whole_screen: bool = False) -> None:
            screen.sees(sign)
            xdotool("windowsize", screen.window, width, height)
            # Nothing tells when the window has been drawn.
            time.sleep(1.5)
            # A menu is a window of its own.
            area = ["root", "-crop", f"{width}x{height}+0+0"] if whole_screen else [screen.window]
            subprocess.run(["import", "-window", *area, f"{stem}-{name}.png"], check=True)

        screen.sees("Welcome")
        shoot("welcome", "Use Notes")
        screen.press("Use Notes")
        shoot("welcome-privacy", "Hide Diary")
        screen.press("Continue")
        shoot("welcome-assistants", "Connect Cursor")
        screen.press("Try a Request")
        shoot("welcome-request", "After (Editable)")
        screen.press("Allow Once")
        shoot("welcome-done", "Now Ask Your Assistant")
        screen.press("Done")
        screen.page("Vault")
        self.daemon.configure(obsidianVaultPath="")
        self.furnish()
        screen.open_row("Hidden and Protected")
        shoot("rules", "matches nothing")
        screen.press("Back")
        screen.press("Verify")
        shoot("vault", "Passed", 1300)
        screen.browse()
        shoot("browse", "shopping.md")
        screen.fill("Search notes", "ferry")
        shoot("search", "trips/oslo.md")
        screen.open_row("trips/oslo.md")
        shoot("note", "Back")
        screen.press("History")
        shoot("history", "This Version")
        screen.press("Back")
        screen.misses("This Version")
        screen.press("Back")
        screen.press("Trash")
        shoot("trash", "old-ideas.md")
        screen.back()
        screen.page("Requests")
        shoot("requests", "Allow Once")
        screen.press("Review")
        shoot("review", "After (Editable)")
        screen.press("Back")
        screen.tab_to("Allow for Longer", *BUTTONS)
        screen.key("space")
        shoot("longer", "Always Allow", whole_screen=True)
        screen.key("Escape")
        screen.page("Activity")
        shoot("activity", "Read 2 notes")
        screen.open_row("Read 2 notes")
        shoot("reads", "searched the notes")
        screen.back()
        screen.open_row('Add "Lentils" to shopping')
        shoot("change", "Undo Change")
        screen.back()
        screen.press("Tasks")
        shoot("tasks", "Plan the week’s meals")
        screen.open_row("Plan the week’s meals")
        shoot("run", "Undo All")
        screen.press("Back")
        screen.press("Log")
        shoot("log", "asked to")
        screen.page("Assistants")
        screen.press("Stop Codex")
        shoot("assistants", "Stopped: Codex", 1200)
        screen.open_row("Claude Code")
        screen.press("Folders in trips")
        shoot("assistant", "2030", 1950)
        self.daemon.stop()
        shoot("away", "Service Not Running")


def main(folder: str, *looks: str) -> None:
    Path("/proc/self/comm").write_text("assistant")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for look in looks or [f"{scheme}-{size}" for scheme in ["light", "dark"] for size in SIZES]:
        scheme, size = look.split("-")
        album = Album()
        try:
            album.setUp()
            album.have_obsidian()
            album.daemon.environment["ADW_DEBUG_COLOR_SCHEME"] = f"prefer-{scheme}"
            album.tour(album.launch(), Path(folder) / look, *SIZES[size])
        finally:
            album.doCleanups()


if __name__ == "__main__":
    main(*sys.argv[1:])
