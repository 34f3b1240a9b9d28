"""What each assistant did today, and taking one change back."""

import json

import desktop
from case import AppCase
from gi.repository import GLib


class ActivityTest(AppCase):
    def setUp(self) -> None:
        super().setUp()
        self.daemon.set_up({"list.md": "milk\n", "trip.md": "ferry\n", "other.md": "other\n"})
        self.daemon.become("claude")
        self.task = self.daemon.act("begin_run", title="Shop")["run"]
        self.daemon.answer(self.daemon.ask(action="append", path="list.md", content="tea\n", run=self.task), "run")
        self.daemon.act("append", path="trip.md", content="cabin\n", run=self.task)

    def test_each_change_is_one_row_with_its_outcome(self) -> None:
        for path in ["list.md", "trip.md", "list.md"]:
            self.daemon.act("read", path=path)
        self.daemon.control("read", path="other.md")
        self.daemon.answer(self.daemon.ask(action="write", path="spam.md", content="spam"), "deny")
        screen = self.launch()
        screen.page("Activity")
        screen.sees("Today · Claude Code")
        screen.sees("Allowed without asking")
        rows = [node.name for node in screen.nodes() if node.role == "list item"]
        self.assertEqual(rows, ["Read 2 notes", "Create spam: Denied", 'Add "cabin" to trip', 'Add "tea" to list'])
        self.assertEqual(screen.nameless(), [])
        screen.open_row("Read 2 notes")
        screen.sees("Claude Code read “trip.md”")
        screen.back()
        screen.press("Log")
        screen.sees("Claude Code asked to write “spam.md”: Denied")
        self.assertNotIn("Had to Wait", screen.names())

    def test_one_change_of_a_task_is_undone_and_brought_back(self) -> None:
        screen = self.launch()
        screen.page("Activity")
        screen.open_row('Add "tea" to list')
        self.becomes(lambda: screen.text("After"), "milk\ntea\n")
        screen.press("Undo Change")
        screen.find("Undone")
        self.assertEqual([self.daemon.note("list.md"), self.daemon.note("trip.md")], ["milk\n", "ferry\ncabin\n"])
        screen.press("Undo")
        self.becomes(lambda: self.daemon.note("list.md"), "milk\ntea\n")

    def test_review_in_an_undo_notice_opens_its_change(self) -> None:
        screen = self.launch()
        screen.find("Ready")
        latest = self.daemon.control("log", activity=True, changes=True, newestFirst=True)["entries"][0]
        noticed = GLib.Variant("s", json.dumps({"vault": "main", "changes": [latest["change"]]}))
        arguments = GLib.Variant("(sava{sv})", ("review-changes", [noticed], {}))
        desktop.call(desktop.shared_bus(), desktop.APP_ID, "org.freedesktop.Application.ActivateAction", arguments)
        self.becomes(lambda: screen.text("After"), "ferry\ncabin\n")
        screen.press("Back")
        screen.sees("Today · Claude Code")
