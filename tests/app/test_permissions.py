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
        screen.page("Permissions")
        screen.press("Revoke Edit Notes: list.md")
        screen.misses("Edit Notes: list.md")
        self.daemon.ask(action="append", path="list.md", content="gin\n")
        self.assertEqual(self.daemon.note("list.md"), "milk\ntea\njam\n")

    def test_mode_and_switches_go_both_ways(self) -> None:
        screen = self.screen
        screen.page("Permissions")
        screen.sees("change notes with your consent")
        screen.press("Plan")
        screen.press("Paranoid Mode")
        screen.press("Hands-Free Memory")
        keys = ["obsidianMode", "obsidianAlwaysAsk", "obsidianAllowMemoryAdditions"]
        self.becomes(lambda: [self.daemon.setting(key) for key in keys], ["plan", True, True])
        self.daemon.configure(obsidianMode="ask", obsidianAlwaysAsk=False)
        screen.sees("Assistants only read")
        self.assertFalse(screen.is_on("Paranoid Mode"))

    def test_grave_steps_warn_or_ask_first(self) -> None:
        screen = self.screen
        screen.page("Permissions")
        screen.press("Auto-Approve")
        screen.press("Edit Notes")
        screen.press("Use the Web")
        screen.sees("permissive")
        screen.sees("Turned on in settings")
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
        screen.press("Reset Permissions…")
        screen.find("Reset")
        self.assertEqual(len(self.daemon.grants()), 4)
        screen.press("Reset")
        self.becomes(self.daemon.grants, [])
        screen.misses("permissive")

    def test_the_master_switch_names_what_it_wakes(self) -> None:
        self.daemon.configure(obsidianAutoApproveEffects=["sandbox"], obsidianAllowedActions=["delete"])
        self.screen.page("Permissions")
        self.screen.press("Auto-Approve")
        self.screen.sees("Run Code in a Sandbox, The Action “delete”")
        self.screen.press("Cancel")
        self.becomes(lambda: self.screen.is_on("Auto-Approve"), False)
        self.assertFalse(self.daemon.setting("obsidianAutoApprove"))
