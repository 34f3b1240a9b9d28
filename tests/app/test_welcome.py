"""The first run, from an empty home folder."""

import json

from case import AppCase

SAMPLE = "Hello from Jarvis Vault.md"
MOST_CLICKS = 8


class WelcomeTest(AppCase):
    def test_from_obsidians_vault_to_a_first_approved_note(self) -> None:
        vault = self.write("My Notes/Diary/monday.md", "private").parents[1]
        self.write("My Notes/Work/plan.md", "open")
        known = {"a1": {"path": str(vault), "ts": 2, "open": True}, "b2": {"path": str(self.home / "Gone"), "ts": 3}}
        self.write(".var/app/md.obsidian.Obsidian/config/obsidian/obsidian.json", json.dumps({"vaults": known}))
        settings = self.write(".cursor/mcp.json", '{"mcpServers": {"other": {"command": "other"}}}')
        screen = self.launch()
        screen.sees("Welcome to Jarvis Vault")
        self.assertNotIn("Use Gone", screen.names())
        screen.press("Use My Notes")
        screen.press("Hide Diary")
        self.becomes(lambda: [entry["path"] for entry in self.daemon.control("rules")["entries"]], ["Diary"])
        self.assertFalse(self.daemon.setting("obsidianEnabled"))
        screen.press("Continue")
        screen.press("Connect Cursor")
        screen.find("Disconnect Cursor")
        screen.press("Try a Request")
        screen.sees("After (Editable)")
        self.assertFalse((vault / SAMPLE).exists())
        screen.sees("“Jarvis Vault” asks to change “My Notes”")
        screen.press("Allow Once")
        screen.sees("Now Ask Your Assistant")
        screen.sees("Add oat milk")
        self.assertIn("you allowed", (vault / SAMPLE).read_text())
        self.assertLessEqual(screen.clicks, MOST_CLICKS)
        self.assertEqual(list(json.loads(settings.read_text())["mcpServers"]), ["other", "jarvis-vault"])
        self.daemon.profile("cursor")
        self.assertEqual([entry["name"] for entry in self.daemon.act("list")["entries"]], [SAMPLE, "Work"])

    def test_a_new_vault_needs_no_obsidian(self) -> None:
        screen = self.launch()
        screen.press("New Vault")
        screen.sees("Connect Your Assistants")
        self.assertEqual(screen.nameless(), [])
        screen.press("Try a Request")
        screen.press("Allow Once")
        self.becomes(lambda: self.daemon.note(SAMPLE) is not None, True)
        screen.sees("Now Ask Your Assistant")
        self.assertEqual(screen.nameless(), [])
        screen.press("Done")
        screen.sees("Create Hello from Jarvis Vault")
