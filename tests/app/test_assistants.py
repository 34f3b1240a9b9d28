"""What each assistant sees and may do."""

from case import AppCase


class AssistantsTest(AppCase):
    def setUp(self) -> None:
        super().setUp()
        self.daemon.set_up({"Work/plan.md": "ferry", "Work/HR/pay.md": "ferry", "Home/list.md": "ferry"})
        self.daemon.become("coder")
        self.screen = self.launch()
        self.screen.page("Assistants")

    def found(self) -> list[str]:
        return sorted(match["path"] for match in self.daemon.act("search", query="ferry")["matches"])

    def test_switches_limit_it_and_browse_shows_its_view(self) -> None:
        screen = self.screen
        screen.open_row("coder")
        screen.press("Sees Home")
        screen.press("Folders in Work")
        screen.press("Sees Work/HR")
        self.becomes(self.found, ["Work/plan.md"])
        screen.press("Changes Work")
        screen.press("Plan")
        self.becomes(
            lambda: [self.daemon.profile("coder")[key] for key in ["change", "mode"]], [["*", "!/Work/"], "plan"]
        )
        screen.sees("coder searched the notes")
        self.assertEqual(screen.nameless(), [])
        screen.press("See What It Sees")
        screen.sees("The view of coder")
        screen.find("Work", "list item")
        self.assertNotIn("Home", screen.names())
        screen.press("Show My View")
        screen.find("Home", "list item")

    def test_a_switch_acts_on_the_vault_that_is_named(self) -> None:
        work = self.daemon.home / "work"
        (work / "Home").mkdir(parents=True)
        (work / "Home/desk.md").write_text("ferry")
        self.daemon.control("add_vault", name="work", path=str(work), adopt=True)
        self.daemon.control("set_assistant", name="coder", vaults=["main", "work"], see=[])
        self.screen.open_row("coder")
        self.screen.sees("obsidian-agent")
        self.screen.press("Sees Home")
        self.becomes(self.found, ["Home/list.md"])
        self.assertEqual(self.daemon.act("search", query="ferry", vault="work")["matches"], [])
        self.assertEqual(self.daemon.profile("coder")["shares"]["work"], {"see": [], "change": None})

    def test_its_grant_is_revoked_and_it_is_removed(self) -> None:
        screen = self.screen
        self.daemon.answer(self.daemon.ask(action="append", path="Home/list.md", content="tea"), "folder")
        screen.open_row("coder")
        screen.press("Revoke Add to Notes in “Home”")
        self.becomes(self.daemon.grants, [])
        screen.press("Remove Assistant…")
        screen.press("Remove")
        screen.find("Add Assistant")
        screen.misses("coder")
        self.assertEqual([entry["name"] for entry in self.daemon.control("assistants")["assistants"]], ["default"])

    def test_it_is_stopped_and_resumed(self) -> None:
        self.daemon.ask(action="append", path="Home/list.md", content="tea")
        self.screen.press("Stop coder")
        self.screen.sees("Stopped: coder")
        self.assertEqual(self.daemon.open_requests(), [])
        self.assertEqual(self.daemon.refusal("list"), "Forbidden")
        self.screen.press("Resume coder")
        self.screen.misses("Stopped")
        self.assertEqual(self.daemon.refusal("list"), "")
        self.screen.press("Stop All Assistants")
        self.screen.sees("All assistants are stopped")
        self.assertEqual(self.daemon.refusal("list"), "Forbidden")
        self.screen.press("Resume")
        self.becomes(lambda: self.daemon.refusal("list"), "")

    def test_a_connected_clients_deny_rules_follow_the_vaults(self) -> None:
        screen = self.screen
        rules = self.write(".claude/settings.json", "{}")
        screen.page("Vault")
        screen.page("Assistants")
        screen.press("Connect Claude Code")
        screen.find("Disconnect Claude Code")
        self.assertIn(f"Read(/{self.daemon.vault}/**)", rules.read_text())
        work = self.home / "work"
        self.daemon.control("add_vault", name="work", path=str(work))
        self.becomes(lambda: f"Read(/{work}/**)" in rules.read_text(), True)
        self.daemon.control("remove_vault", name="work")
        self.becomes(lambda: str(work) in rules.read_text(), False)
        screen.press("Disconnect Claude Code")
        self.becomes(lambda: "deny" in rules.read_text(), False)
