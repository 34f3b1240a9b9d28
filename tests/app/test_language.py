"""Translation, and the windows of the main menu."""

import re
import subprocess

import desktop
import pseudo_locale
from case import AppCase
from gi.repository import GLib
from screen import PAGES

# Paths, names of vaults and notes, the daemon's warning, and what has no letter.
NOT_OURS = re.compile(r"/.*|obsidian-agent|a\.md|No notification can .*|Jarvis Vault|[\W\d]*")


class LanguageTest(AppCase):
    def test_the_template_is_current(self) -> None:
        subprocess.run([desktop.ROOT / "scripts/translations", "--check"], check=True)

    def test_every_page_is_translated(self) -> None:
        self.daemon.set_up({"a.md": "a"})
        pseudo_locale.switch_to(self.daemon)
        self.daemon.ask(action="append", path="a.md", content="b")
        screen = self.launch()
        signs = ["Ready", "Allow Once", "No Changes Yet", "Paranoid Mode"]
        for number, sign in enumerate(signs, 1):
            screen.find(f"⟦{PAGES[number - 1]}⟧", "page tab")
            screen.key(f"alt+{number}")
            screen.sees(f"⟦{sign}")
            labels = [node.name for node in screen.nodes() if node.role == "label" and "⟦" not in node.name]
            self.assertEqual([name for name in labels if not NOT_OURS.fullmatch(name) and name != "GtkLabel"], [])

    def test_help_and_shortcuts_open(self) -> None:
        self.daemon.set_up({})
        screen = self.launch()
        screen.find("Ready")
        screen.key("F1")
        screen.sees("Keeping Notes Private")
        screen.key("ctrl+question")
        screen.sees("Leave the editor or the review")

    def test_about_opens(self) -> None:
        self.daemon.set_up({})
        screen = self.launch()
        screen.find("Ready")
        window = f"/{desktop.APP_ID.replace('.', '/')}/window/1"
        about = GLib.Variant("(sava{sv})", ("about", [], {}))
        desktop.shared_bus().call_sync(desktop.APP_ID, window, "org.gtk.Actions", "Activate", about, None, 0, -1, None)
        screen.sees("Legal")
