"""Hiding, protecting, several vaults, and the model."""

import json
import socket

from case import AppCase

IGNORE = ".obsidian-agentignore"


class PrivacyTest(AppCase):
    def test_a_folder_is_hidden_from_browse_and_shown_again(self) -> None:
        own = "# Mine\nWrok/\n"
        self.daemon.set_up({"Diary/a.md": "a", "Work/b.md": "b", IGNORE: own})
        screen = self.launch()
        screen.open_row("Browse Notes")
        screen.press("Hide or Protect Work")
        screen.press("Hide")
        screen.misses("Hide or Protect Work")
        screen.press("Undo")
        self.becomes(lambda: self.daemon.note(IGNORE), own)
        screen.press("Hide or Protect Diary")
        screen.press("Hide")
        self.becomes(lambda: self.daemon.note(IGNORE), f"{own}/Diary/\n")
        screen.find("Hide or Protect Work")
        screen.misses("Hide or Protect Diary")
        screen.back()
        screen.open_row("Hidden and Protected")
        screen.sees(f"Hidden · Line 3 of {IGNORE}: /Diary/")
        screen.sees("matches nothing: Wrok/")
        screen.press("Show Diary")
        screen.press("Show")
        screen.sees("Nothing Hidden or Protected")
        self.assertEqual(self.daemon.note(IGNORE), own)

    def test_what_no_rule_names_is_listed_with_its_cause_and_shown_again(self) -> None:
        self.daemon.set_up({"Health.md": "#private ![[scan.png]]\n", "scan.png": "x"})
        screen = self.launch()
        screen.open_row("Hidden and Protected")
        screen.sees("Hidden · Has the private mark")
        screen.sees("Hidden · An attachment of the private note “Health.md”")
        screen.press("Show Health.md")
        screen.press("Show")
        self.becomes(lambda: self.daemon.note("Health.md"), "![[scan.png]]\n")
        screen.misses("Show Health.md")
        screen.press("Show scan.png")
        screen.press("Show")
        screen.sees("Nothing Hidden or Protected")

    def test_a_vault_is_added_browsed_and_removed(self) -> None:
        self.daemon.set_up({"home.md": "a"})
        note = self.write("Day Job/work.md", "b")
        self.write(".config/obsidian/obsidian.json", json.dumps({"vaults": {"a": {"path": str(note.parent)}}}))
        screen = self.launch()
        screen.press("Add Vault")
        screen.press("Day Job")
        screen.press("Add")
        screen.press("Adopt")
        screen.find("Vault in View: day-job")
        screen.browse()
        screen.find("work.md", "list item")
        screen.back()
        screen.press("Remove day-job")
        screen.press("Remove")
        screen.misses("day-job")
        screen.browse()
        screen.find("home.md", "list item")
        self.assertEqual(note.read_text(), "b")

    def test_a_download_shows_its_progress_and_its_failure(self) -> None:
        hub = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        hub.settimeout(60)
        self.daemon.environment.update(HF_ENDPOINT=f"http://127.0.0.1:{hub.getsockname()[1]}", NO_PROXY="127.0.0.1")
        self.daemon.set_up({})
        screen = self.launch()
        screen.press("Install…")
        screen.press("English")
        with hub.accept()[0] as download:
            download.recv(65536)
            download.sendall(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 100)
            screen.sees("Downloaded 100")
            # Or the download would connect again, and wait.
            hub.close()
        screen.sees("Could Not Install the Model")
        self.assertEqual(self.daemon.setting("obsidianEmbeddingModel"), "")

    def test_the_model_is_removed(self) -> None:
        model = self.write(".local/share/jarvis/models/all-MiniLM-L6-v2/config.json", "{}").parent
        self.daemon.set_up({})
        self.daemon.configure(obsidianEmbeddingModel=str(model))
        screen = self.launch()
        screen.press("Remove…")
        screen.press("Remove")
        screen.find("Install…")
        self.assertFalse(model.exists())
