"""Answering, amending and denying."""

import os
import signal

import desktop
from case import AppCase
from gi.repository import GLib
from screen import BUTTONS, PAGES, Screen, xdotool

IN_VIEW = "io.qvac.Jarvis.RequestsInView"


class RequestsTest(AppCase):
    def setUp(self) -> None:
        super().setUp()
        self.daemon.set_up({"list.md": "\ufeffmilk\r\neggs\r\n"})

    def ask_to_append(self, content: str = "tea\n") -> str:
        return self.daemon.ask(action="append", path="list.md", content=content)

    def test_amend_and_allow(self) -> None:
        screen = self.launch()
        screen.page("Requests")
        screen.sees("No Requests")
        self.ask_to_append()
        screen.sees(" left")
        screen.press("Review")
        screen.sees("After (Editable)")
        screen.find("+1")
        self.assertEqual(screen.text("Before"), "milk\neggs\n")
        screen.tab_to("After", "text")
        screen.key("ctrl+End")
        screen.type("coffee\r")
        screen.find("+2")
        screen.press("Allow as Amended")
        self.becomes(lambda: self.daemon.note("list.md"), "\ufeffmilk\r\neggs\r\ntea\r\ncoffee\r\n")
        screen.sees("No Requests")

    def test_a_skipped_file_is_left_out(self) -> None:
        writes = [{"action": "write", "path": path, "content": "new"} for path in ["a.md", "b.md"]]
        screen = self.launch("--review", self.daemon.ask(action="batch", actions=writes))
        screen.press("Skip a.md")
        screen.press("Allow as Amended")
        screen.sees("No Requests")
        self.assertEqual([self.daemon.note("a.md"), self.daemon.note("b.md")], [None, "new"])

    def test_escape_and_space_on_the_list_decide_nothing(self) -> None:
        requests = [self.ask_to_append(), self.ask_to_append("jam\n")]
        screen = self.launch()
        screen.page("Requests")
        screen.tab_to("Allow All", *BUTTONS)
        screen.page("Vault")
        screen.find("Ready")
        screen.page("Requests")
        screen.find("Deny")
        xdotool("key", "--delay", 200, "Escape", "space", "Return", "Escape")
        screen.page("Activity")
        screen.sees("No Changes Yet")
        self.assertEqual(self.daemon.open_requests(), requests)

    def test_a_queue_is_answered_at_once_and_undone_from_the_toast(self) -> None:
        paths = [f"{number}.md" for number in range(5)]
        for path in paths:
            self.daemon.ask(action="write", path=path, content="new")
        screen = self.launch()
        screen.page("Requests")
        screen.sees("5 requests")
        screen.press("Allow All")
        screen.sees("5 requests allowed")
        self.assertEqual([self.daemon.note(path) for path in paths], ["new"] * 5)
        screen.press("Undo")
        self.becomes(lambda: [self.daemon.note(path) for path in paths], [None] * 5)

    def test_allow_all_names_what_the_cards_do_not_show(self) -> None:
        advice = "".join(f"Advice number {number}\n" for number in range(80))
        (self.daemon.vault / "Advice.md").write_text(advice)
        self.ask_to_append()
        self.daemon.ask(action="write", path="Advice.md", content="Gone\n", revision=self.daemon.revision("Advice.md"))
        screen = self.launch()
        screen.page("Requests")
        screen.find("−80")
        screen.press("Allow All")
        screen.sees("80 lines from Advice")
        screen.press("Cancel")
        screen.press("Deny All")
        screen.sees("2 requests denied")
        self.assertEqual(self.daemon.note("Advice.md"), advice)

    def test_a_longer_answer_says_how_far_it_reaches(self) -> None:
        self.daemon.ask(action="mkdir", path="Archive")
        screen = self.launch()
        screen.page("Requests")
        screen.tab_to("Allow for Longer", *BUTTONS)
        self.assertNotIn("Move and Delete", screen.names())
        screen.key("space")
        screen.sees("moving and deleting any note")

    def test_the_daemon_is_told_while_the_requests_are_in_view(self) -> None:
        screen = self.launch()
        screen.page("Requests")
        self.becomes(lambda: desktop.owner_of(IN_VIEW), self.app.pid)
        screen.page("Vault")
        self.becomes(lambda: desktop.owner_of(IN_VIEW), None)

    def test_an_append_to_a_note_with_no_final_newline_removes_nothing(self) -> None:
        (self.daemon.vault / "list.md").write_text("milk")
        screen = self.launch("--review", self.ask_to_append())
        screen.sees("After (Editable)")
        screen.fill("After", "milk\ntea\njam\n")
        screen.find("+2")
        self.assertNotIn("−1", screen.names())

    def test_no_key_pressed_in_passing_answers(self) -> None:
        request = self.ask_to_append()
        screen = self.launch("--review", request)
        screen.sees("After (Editable)")
        screen.focus_window()
        xdotool("key", "--delay", 200, "Escape", "Escape", "Escape", "Return", "space")
        screen.back()
        screen.page("Activity")
        screen.sees("No Changes Yet")
        self.assertEqual(self.daemon.open_requests(), [request])

    def test_escape_leaves_the_editor_and_the_request_stays_open(self) -> None:
        request = self.ask_to_append()
        screen = self.launch("--review", request)
        screen.sees("After (Editable)")
        screen.fill("After", "my own words")
        screen.tab_to("After", "text")
        screen.key("Escape")
        self.becomes(lambda: [node.name for node in screen.focused()], ["Back"])
        screen.key("Escape")
        screen.press("Cancel")
        self.assertEqual(self.daemon.open_requests(), [request])
        screen.press("Allow as Amended")
        self.becomes(lambda: self.daemon.note("list.md"), "\ufeffmy own words")

    def test_a_request_names_its_assistant_vault_warnings_and_folder(self) -> None:
        self.daemon.become("voice")
        self.daemon.ask(action="write", path="Inbox/list.md", content="tea")
        screen = self.launch()
        screen.page("Requests")
        screen.find("voice asks to change “obsidian-agent”")
        screen.sees('"list.md"')
        screen.tab_to("Allow for Longer", *BUTTONS)
        screen.key("space")
        screen.press("Always Allow Adding to “Inbox”")
        screen.sees("Request allowed")
        self.daemon.act("append", path="Inbox/list.md", content="jam", waitMs=0)
        screen.assistant("voice")
        screen.find("Revoke Add to Notes in “Inbox”")
        screen.sees("Always · You allowed it on")

    def test_tab_still_reaches_the_pages_after_the_last_card_has_gone(self) -> None:
        self.ask_to_append()
        screen = self.launch()
        screen.page("Requests")
        screen.tab_to("Deny", "push button")
        screen.key("space")
        screen.sees("No Requests")
        screen.page("Vault")
        screen.open_row("Browse Notes")
        screen.open_row("list.md")
        screen.find("Note")

    def test_every_page_fits_a_narrow_window_while_a_request_waits(self) -> None:
        self.ask_to_append()
        screen = self.launch()
        screen.page("Requests")
        screen.sees("Allow Once")
        screen.page("Vault")
        screen.find("Ready")
        xdotool("windowsize", "--sync", screen.window, 370, 720)
        for page in PAGES:
            screen.page(page)
            screen.names()
            self.assertIn("WIDTH=370\n", xdotool("getwindowgeometry", "--shell", screen.window), page)
        screen.assistant("Unnamed assistants")
        self.assertIn("WIDTH=370\n", xdotool("getwindowgeometry", "--shell", screen.window))

    def test_only_the_decisions_on_offer_show(self) -> None:
        self.daemon.ask(action="write", path="memory/me.md", content="I like tea")
        screen = self.launch()
        screen.page("Requests")
        screen.sees("Change Memory")
        self.assertNotIn("Allow for Longer", screen.names())
        screen.press("Allow Once")
        self.becomes(lambda: self.daemon.note("memory/me.md"), "I like tea")

    def test_typed_text_outlives_its_request(self) -> None:
        request = self.ask_to_append()
        screen = self.launch("--review", request)
        screen.sees("After (Editable)")
        screen.fill("After", "my own words")
        screen.find("Allow as Amended")
        self.daemon.answer(request, "deny")
        screen.sees("Your edits are still here")
        screen.press("Back")
        screen.press("Cancel")
        self.assertEqual(screen.text("After"), "my own words")
        screen.press("Back")
        screen.press("Discard")
        screen.sees("No Requests")

    def test_an_allowed_change_that_fails_is_reported(self) -> None:
        screen = self.launch("--review", self.ask_to_append())
        screen.sees("After (Editable)")
        screen.fill("After", "my own words")
        (self.daemon.vault / "list.md").write_text("saved in an editor")
        screen.press("Allow as Amended")
        screen.sees("Nothing Was Changed")
        screen.press("Close")
        screen.sees("Your edits are still here")
        self.assertEqual(screen.text("After"), "my own words")
        self.assertEqual(self.daemon.note("list.md"), "saved in an editor")

    def test_the_review_action_starts_the_app(self) -> None:
        request = self.ask_to_append()
        arguments = GLib.Variant("(sava{sv})", ("review", [GLib.Variant("s", request)], {}))
        desktop.call(desktop.shared_bus(), desktop.APP_ID, "org.freedesktop.Application.ActivateAction", arguments)
        pid = desktop.wait_for("the app", lambda: desktop.owner_of(desktop.APP_ID))
        self.addCleanup(self.becomes, lambda: desktop.owner_of(desktop.APP_ID), None)
        self.addCleanup(os.kill, pid, signal.SIGTERM)
        screen = Screen(pid)
        self.becomes(lambda: screen.text("After"), "milk\neggs\ntea\n")
        self.daemon.answer(request, "once")
        screen.sees("No Requests")
