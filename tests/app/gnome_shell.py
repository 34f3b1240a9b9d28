"""Opening the app from notifications under the real GNOME Shell. It is heavy, so it runs only by name."""

import time
import unittest

import desktop
import pseudo_locale
from screen import xdotool
from shell_case import KEYFILE, SCREEN_COORDINATES, ShellCase

TITLE = "Claude Code asks to change “obsidian-agent”"
UNDO_NOTICE = "Claude Code changed “obsidian-agent”"


class X11Test(ShellCase):
    def setUp(self) -> None:
        super().setUp()
        advice = "".join(f"Advice number {number}\n" for number in range(80))
        self.daemon.set_up({"list.md": "milk\n", "Advice.md": advice})
        self.daemon.become("claude")

    def ask(self, content: str) -> str:
        self.go_idle()
        return self.daemon.ask(action="append", path="list.md", content=f"{content}\n")

    def answer_banner(self, words: str, button: str) -> None:
        """The pointer keeps the banner up, and unfolds its buttons."""
        self.point_at(self.find(words))
        found = desktop.wait_for(button, lambda: [node for node in self.shown() if node.name == button])
        self.point_at(found[0])
        xdotool("click", 1)

    def open_from_list(self, content: str) -> None:
        xdotool("key", "super+v")
        self.find(f'Add "{content}" to list')
        self.photograph(f"list-{content}")
        self.click(TITLE)
        self.becomes(lambda: any(TITLE in node.name for node in self.shown()), False)
        # GNOME Shell 43 leaves its list open, and no window gets the focus until it is closed.
        xdotool("key", "Escape")
        self.becomes(lambda: self.topmost_process() == desktop.owner_of(desktop.APP_ID), True)

    def test_a_request_from_its_banner_and_from_the_message_list(self) -> None:
        # Space on a focused banner starts the app, and decides nothing.
        request = self.ask("tea")
        self.point_at(self.find('"tea"'))
        self.find("Allow once")
        xdotool("key", "super+n", "sleep", 1, "key", "space")
        self.reviews("milk\ntea\n")
        self.assertEqual((self.daemon.open_requests(), self.daemon.note("list.md")), ([request], "milk\n"))
        self.daemon.answer(request, "deny")

        # The banner goes by while the user works in another window.
        self.work_elsewhere()
        request = self.ask("gin")
        self.find('"gin"')
        self.let_banners_pass()
        self.open_from_list("gin")
        self.reviews("milk\ngin\n")
        self.daemon.answer(request, "deny")

        # No banner shows, and the app isn't running.
        self.end_app()
        self.work_elsewhere()
        xdotool("key", "super+v")
        # The switch has no name, and stands to the right of its label.
        x, y, width, height = self.find("Do Not Disturb").call("Component.GetExtents", "(u)", SCREEN_COORDINATES)
        xdotool("mousemove", x + width + 30, y + height // 2, "sleep", 0.5, "click", 1)
        self.becomes(lambda: "show-banners=false" in (self.home / KEYFILE).read_text(), True)
        xdotool("key", "Escape")
        self.ask("oil")
        time.sleep(3)
        self.assertEqual(self.banners(), [])
        self.open_from_list("oil")
        self.reviews("milk\noil\n").press("Allow Once")
        self.becomes(lambda: self.daemon.note("list.md"), "milk\noil\n")

        self.work_elsewhere()
        pseudo_locale.switch_to(self.daemon)
        self.ask("ale")
        xdotool("key", "super+v")
        self.find(f"⟦{TITLE}⟧")

    def test_review_raises_the_window_in_its_place(self) -> None:
        screen = self.launch()
        self.becomes(self.focused_process, self.app.pid)
        self.evaluate("global.display.focus_window.move_frame(true, 250, 120)")
        self.becomes(self.focused_position, [250, 120])
        self.work_elsewhere()
        self.go_idle()
        self.daemon.ask(action="write", path="Advice.md", content="Gone\n", revision=self.daemon.revision("Advice.md"))
        self.answer_banner("80 lines from Advice", "Review")
        self.reviews("Gone\n")
        self.becomes(self.focused_position, [250, 120])
        self.photograph("review")
        screen.press("Deny")

        # No banner covers the tabs while the requests are in view.
        screen.sees("No Requests")
        self.ask("tea")
        screen.sees('Add "tea" to list')
        time.sleep(3)
        self.assertEqual(self.banners(), [])
        self.photograph("requests")

        # Review in the undo notice opens the change.
        self.daemon.answer(self.daemon.open_requests()[0], "here")
        self.work_elsewhere()
        self.go_idle()
        self.daemon.act("append", path="list.md", content="jam\n", waitMs=0)
        self.answer_banner(UNDO_NOTICE, "Review")
        self.reviews("milk\ntea\njam\n").press("Undo Change")
        self.becomes(lambda: self.daemon.note("list.md"), "milk\ntea\n")


class WaylandTest(X11Test):
    is_wayland = True


if __name__ == "__main__":
    unittest.main()
