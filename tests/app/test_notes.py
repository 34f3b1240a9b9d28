"""Browsing, restoring and undoing."""

from case import AppCase
from screen import PAGES

MARKUP = "<b>&.md"


class NotesTest(AppCase):
    def test_browse_search_and_read(self) -> None:
        notes = {"trips/oslo.md": "Take the ferry.\n", "memory/car.md": "The car is a green estate.\n"}
        self.daemon.set_up(notes | {".obsidian-agentignore": "diary.md", "diary.md": "The ferry was late."})
        screen = self.launch()
        screen.browse()
        screen.open_row("trips")
        screen.open_row("oslo.md")
        self.becomes(lambda: screen.text("Note"), "Take the ferry.\n")
        self.daemon.control("append", path="trips/oslo.md", content="Book it.\n")
        self.becomes(lambda: screen.text("Note"), "Take the ferry.\nBook it.\n")
        screen.key("Escape")
        screen.find("Parent Folder")
        screen.key("ctrl+f")
        screen.type("ferry")
        screen.find("trips/oslo.md", "list item")
        self.assertNotIn("diary.md", screen.names())
        screen.press("Memory")
        screen.fill("Ask what the assistant would recall", "what colour is my car?")
        screen.find("memory/car.md", "list item")

    def test_restore_never_overwrites(self) -> None:
        self.daemon.set_up({"a.md": "old"})
        self.daemon.control("delete", path="a.md", revision=self.daemon.revision("a.md"))
        self.daemon.control("write", path="a.md", content="new")
        screen = self.launch()
        screen.browse()
        screen.press("Trash")
        screen.press("Restore a.md")
        screen.fill("Name", "b.md")
        screen.press("Restore")
        screen.sees("Trash Is Empty")
        self.assertEqual([self.daemon.note("a.md"), self.daemon.note("b.md")], ["new", "old"])

    def test_undo_one_file_then_all_then_keep(self) -> None:
        paths = ["a.md", "b.md", "c.md"]
        self.daemon.set_up(dict.fromkeys(paths, "one\n"))
        run = self.daemon.control("begin_run", title="Count on")["run"]
        for path in paths:
            self.daemon.control("append", path=path, content="two\n", run=run)
        (self.daemon.vault / "c.md").write_text("one\ntwo and a half\n")
        screen = self.launch()
        screen.page("Activity")
        screen.press("Tasks")
        screen.open_row("Count on")
        self.becomes(lambda: screen.text("After"), "one\ntwo\n")
        screen.press("Undo a.md")
        screen.sees("Changes to 1 file undone")
        self.assertEqual([self.daemon.note(path) for path in paths[:2]], ["one\n", "one\ntwo\n"])
        screen.press("Undo All")
        screen.sees("left alone:\n\nc.md")
        screen.press("Close")
        self.assertEqual([self.daemon.note(path) for path in paths], ["one\n", "one\n", "one\ntwo and a half\n"])
        screen.press("Keep")
        screen.find("Kept")
        self.assertTrue(self.daemon.control("runs", run=run)["runs"][0]["kept"])

    def test_a_name_that_looks_like_markup_is_text_everywhere(self) -> None:
        self.daemon.set_up({MARKUP: "<i>salt</i> &amp;\n"})
        request = self.daemon.ask(action="append", path=MARKUP, content="pepper\n")
        screen = self.launch()
        screen.page("Requests")
        screen.find('Add "pepper" to <b>&', "label")
        screen.press("Review")
        screen.find(MARKUP, "label")
        self.daemon.answer(request, "here")
        screen.sees("No Requests")
        screen.assistant("Unnamed assistants")
        screen.find(f"Edit Notes: {MARKUP}", "label")
        screen.back()
        screen.browse()
        screen.open_row(MARKUP)
        self.becomes(lambda: screen.text("Note"), "<i>salt</i> &amp;\npepper\n")
        screen.find(MARKUP, "label")
        screen.press("Back")
        screen.fill("Search notes", "salt")
        screen.find("<i>salt</i> &amp; pepper", "label")
        self.daemon.control("delete", path=MARKUP, revision=self.daemon.revision(MARKUP))
        screen.press("Trash")
        screen.press(f"Restore {MARKUP}")
        screen.find(f"Restored “{MARKUP}”", "label")
        screen.back()
        screen.page("Activity")
        screen.find("Delete <b>&", "label")
        screen.press("Log")
        screen.find(f"You allowed a request for “{MARKUP}”", "label")

    def test_every_control_has_a_name(self) -> None:
        self.daemon.set_up({"a.md": "a"})
        self.daemon.ask(action="append", path="a.md", content="b")
        screen = self.launch()
        screen.browse()
        screen.sees("a.md")
        self.assertEqual(screen.nameless(), [])
        screen.back()
        steps = {"Vault": "Ready", "Activity": "No Changes Yet"}
        steps["Assistants"] = "Paranoid Mode"
        for step, sign in (steps | {"Requests": "Allow Once", "Review": "After (Editable)"}).items():
            (screen.page if step in PAGES else screen.press)(step)
            screen.sees(sign)
            self.assertEqual(screen.nameless(), [])

    def test_an_earlier_version_is_compared_and_restored(self) -> None:
        self.daemon.set_up({"a.md": "one\n"})
        self.daemon.become("voice")
        self.daemon.answer(self.daemon.ask(action="append", path="a.md", content="two\n"), "once")
        screen = self.launch()
        screen.browse()
        screen.open_row("a.md")
        screen.press("History")
        screen.sees("Edited: voice")
        self.becomes(lambda: [screen.text("Now"), screen.text("This Version")], ["one\ntwo\n", "one\n"])
        self.assertEqual(screen.nameless(), [])
        screen.press("Restore This Version")
        self.becomes(lambda: screen.text("Note"), "one\n")
        self.assertEqual(self.daemon.note("a.md"), "one\n")
        screen.press("Undo")
        self.becomes(lambda: self.daemon.note("a.md"), "one\ntwo\n")

    def test_the_log_reads_as_sentences_and_is_filtered(self) -> None:
        self.daemon.set_up({"a.md": "a", "Work/b.md": "b"})
        self.daemon.become("coder")
        self.daemon.act("read", path="a.md")
        self.daemon.act("read", path="Work/b.md")
        self.daemon.control("append", path="Work/b.md", content="c")
        screen = self.launch()
        screen.page("Activity")
        screen.press("Log")
        screen.sees("coder read “a.md”")
        self.assertEqual(screen.nameless(), [])
        screen.fill("Note or folder", "Work")
        screen.misses("“a.md”")
        screen.sees("coder read “Work/b.md”")
        screen.tab_to("Only changes", "check box")
        screen.key("space")
        screen.misses("coder read")
        screen.sees("You added to “Work/b.md”")
