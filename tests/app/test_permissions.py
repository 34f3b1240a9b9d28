"""Granting, revoking and resetting."""

from case import AppCase
from screen import BUTTONS


class PermissionsTest(AppCase):
    def setUp(self) -> None:
        super().setUp()
        self.daemon.set_up({"list.md": "milk\n"})
        self.screen = self.launch()

    def effects(self) -> object:
        return self.daemon.setting("obsidianAutoApproveEffects")

    def test_a_grant_is_given_and_revoked(self) -> None:
        screen = self.screen
        self.daemon.ask(action="append", path="list.md", content="tea\n")
        screen.page("Requests")
        screen.tab_to("Allow for Longer", *BUTTONS)
        screen.key("space")
        screen.press("Always Allow Here")
        screen.sees("No Requests")
        self.daemon.act("append", path="list.md", content="jam\n", waitMs=0)
        screen.assistant("Unnamed assistants")
        screen.press("Revoke Edit Notes: list.md")
        screen.misses("Edit Notes: list.md")
        self.daemon.ask(action="append", path="list.md", content="gin\n")
        self.assertEqual(self.daemon.note("list.md"), "milk\ntea\njam\n")

    def test_mode_and_switches_go_both_ways(self) -> None:
        screen = self.screen
        screen.page("Assistants")
        screen.sees("changes them with your consent")
        screen.press("Read Only")
        screen.press("Paranoid Mode")
        screen.press("Undo Notices")
        keys = ["obsidianMode", "obsidianAlwaysAsk", "obsidianNotifyChanges"]
        self.becomes(lambda: [self.daemon.setting(key) for key in keys], ["ask", True, False])
        self.daemon.configure(obsidianMode="plan", obsidianAlwaysAsk=False)
        screen.sees("only the plan of its task")
        self.assertFalse(screen.is_on("Paranoid Mode"))

    def test_hands_free_memory_works_for_each_assistant(self) -> None:
        def remember() -> str:
            return self.daemon.refusal("append", path="memory/me.md", content="tea\n", waitMs=0)

        for name in ["Unnamed assistants", "voice"]:
            if name == "voice":
                self.daemon.become(name)
            self.screen.assistant(name)
            self.screen.press("Hands-Free Memory")
            self.becomes(lambda: len(self.daemon.grants()), 1)
            self.assertEqual(remember(), "")
            self.screen.press("Hands-Free Memory")
            self.becomes(self.daemon.grants, [])
            self.assertEqual(remember(), "Pending")
            self.screen.back()

    def test_an_effect_outside_the_vault_shows_once_it_was_asked_for(self) -> None:
        self.daemon.become("voice")
        self.screen.assistant("voice")
        self.screen.find("Edit Notes", "check box")
        self.assertNotIn("Outside the Vault", self.screen.names())
        self.daemon.answer(self.daemon.ask("Authorize", effect="web", subject="https://example.org/"), "once")
        self.screen.press("Use the Web")
        self.assertNotIn("Use Skills", self.screen.names())
        self.becomes(
            lambda: [(grant["assistant"], grant["effect"]) for grant in self.daemon.grants()], [("voice", "web")]
        )

    def test_grave_steps_warn_or_ask_first(self) -> None:
        screen = self.screen
        screen.assistant("Unnamed assistants")
        screen.tab_to("View Options", *BUTTONS)
        screen.key("space")
        screen.find("Show All Effects Outside the Vault")
        screen.key("space")
        screen.press("Edit Notes")
        screen.press("Use the Web")
        screen.sees("permissive")
        screen.press("Run Code in a Sandbox")
        screen.press("Cancel")
        self.becomes(lambda: screen.is_on("Run Code in a Sandbox"), False)
        self.assertEqual(self.effects(), ["note_edit", "web"])
        screen.press("Run Code in a Sandbox")
        screen.press("Allow")
        self.becomes(self.effects, ["note_edit", "web", "sandbox"])
        screen.fill("Command ID", "lights-off")
        screen.press("Enroll")
        screen.find("Revoke lights-off")
        screen.back()
        screen.press("Reset Permissions…")
        screen.find("Reset")
        self.assertEqual(len(self.daemon.grants()), 4)
        screen.press("Reset")
        self.becomes(self.daemon.grants, [])

    def test_the_master_switch_names_what_it_wakes(self) -> None:
        self.daemon.configure(obsidianAutoApproveEffects=["sandbox"], obsidianAllowedActions=["delete"])
        self.screen.assistant("Unnamed assistants")
        self.screen.press("Auto-Approve")
        self.screen.sees("Run Code in a Sandbox, The Action “delete”")
        self.screen.press("Cancel")
        self.becomes(lambda: self.screen.is_on("Auto-Approve"), False)
        self.assertFalse(self.daemon.setting("obsidianAutoApprove"))
