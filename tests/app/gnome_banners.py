"""What banners alone can do under the real GNOME Shell. It is heavy, so it runs only by name."""

import unittest

import desktop
from screen import xdotool
from shell_case import ShellCase

BUTTONS = ["Review", "Deny", "Allow once", "Allow for this task", "Allow for this session"]


class BannersTest(ShellCase):
    def buttons_of(self, words: str) -> list[str]:
        """Waits for the banner that has these words, and opens it with the pointer."""
        self.point_at(self.find(words))
        self.find("Review")
        names = {node.name for node in self.shown()}
        return [label for label in BUTTONS if label in names]

    def answer(self, words: str, button: str, picture: str) -> None:
        self.buttons_of(words)
        self.photograph(picture)
        self.point_at(next(node for node in self.shown() if node.name == button))
        xdotool("click", 1)

    def five_at_once(self) -> None:
        self.go_idle()
        for item in ["tea", "jam", "rye", "figs", "oat milk"]:
            self.daemon.ask(action="append", path="Shopping.md", content=f"- {item}\n")
        self.answer('Add "tea" to Shopping', "Allow once", "first-of-five")
        self.answer("has 4 requests waiting", "Allow all", "queue")
        self.becomes(self.daemon.open_requests, [])
        self.becomes(lambda: self.daemon.note("Shopping.md"), "- milk\n- tea\n- jam\n- rye\n- figs\n- oat milk\n")

    def tag_and_erasure(self) -> None:
        self.go_idle()
        self.daemon.ask(action="rename_tag", tag="todo", to="next")
        self.answer("Rename #todo to #next in 30 notes", "Deny", "tag")
        self.go_idle()
        revision = self.daemon.revision("Advice.md")
        self.daemon.ask(action="write", path="Advice.md", content="Advice 0\n", revision=revision)
        words = "Remove 80 of 81 lines from Advice"
        self.assertEqual(self.buttons_of(words), ["Review", "Deny"])
        self.answer(words, "Deny", "erasure")
        self.becomes(self.daemon.open_requests, [])

    def task_of_ten(self) -> None:
        run = self.daemon.act("begin_run")["run"]
        edits = [{"path": f"Slips/{number}.md", "content": "<b>Done</b> &amp;\n", "run": run} for number in range(10)]
        for edit, button in zip(edits, ["Allow once", "Allow for this task"], strict=False):
            self.go_idle()
            self.daemon.ask(action="append", **edit)
            self.answer('Add "<b>Done</b> &amp;"', button, button.lower().replace(" ", "-"))
            self.becomes(self.daemon.open_requests, [])
        self.go_idle()
        for edit in edits[2:]:
            self.daemon.act("append", waitMs=0, **edit)

    def undo_notice(self) -> None:
        self.answer("to 8 notes", "Undo", "undo-notice")
        desktop.wait_for("the undo", lambda: self.daemon.note("Slips/9.md") == "#todo\n")
        self.assertEqual(self.daemon.note("Slips/1.md"), "#todo\n<b>Done</b> &amp;\n")

    def test_a_new_users_first_requests(self) -> None:
        notes = {f"Slips/{number}.md": "#todo\n" for number in range(30)}
        advice = "".join(f"Advice {number}\n" for number in range(81))
        self.daemon.set_up(notes | {"Shopping.md": "- milk", "Advice.md": advice})
        self.daemon.become("claude")
        self.five_at_once()
        self.tag_and_erasure()
        self.task_of_ten()
        self.undo_notice()


class WaylandBannersTest(BannersTest):
    is_wayland = True


if __name__ == "__main__":
    unittest.main()
