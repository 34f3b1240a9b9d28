"""The app as a screen reader finds it, and as a keyboard and a mouse reach it."""

import re
import subprocess
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import desktop
import gi
from gi.repository import GLib

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

T = TypeVar("T")
BUTTONS = ("push button", "toggle button", "check box", "page tab")


def xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=False).stdout


def walk(node: Any) -> Iterator[Any]:
    yield node
    for index in range(node.get_child_count()):
        if child := node.get_child_at_index(index):
            yield from walk(child)


def has(node: Any, state: str) -> bool:
    return bool(node.get_state_set().contains(getattr(Atspi.StateType, state)))


class Screen:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.app = self.wait("the app", self.application)
        self.app.set_cache_mask(Atspi.Cache.NONE)
        self.focus_window()

    def application(self) -> Any:
        root = Atspi.get_desktop(0)
        root.clear_cache()
        apps = (root.get_child_at_index(index) for index in range(root.get_child_count()))
        return next((app for app in apps if app and app.get_process_id() == self.pid), None)

    def wait(self, what: str, probe: Callable[[], T | None]) -> T:
        def attempt() -> T | None:
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                return probe()
            except GLib.Error:
                # A widget went away while it was being looked at.
                return None

        return desktop.wait_for(what, attempt)

    def nodes(self) -> Iterator[Any]:
        """Only the newest window's, since a dialog is modal."""
        windows = [self.app.get_child_at_index(index) for index in range(self.app.get_child_count())]
        dialogs = [window for window in windows if window and window.get_role_name() == "dialog"]
        for window in dialogs or filter(None, windows):
            yield from walk(window)

    def names(self) -> list[str]:
        return self.wait("any text", lambda: [name for node in self.nodes() if (name := node.get_name())])

    def find(self, name: str, *roles: str, state: str = "VISIBLE") -> Any:
        def fits(node: Any) -> bool:
            return node.get_name() == name and (not roles or node.get_role_name() in roles) and has(node, state)

        return self.wait(f"{name!r} {roles} to be {state}", lambda: next(filter(fits, self.nodes()), None))

    def sees(self, words: str) -> None:
        self.wait(f"the text {words!r}", lambda: any(words in (node.get_name() or "") for node in self.nodes()))

    def misses(self, words: str) -> None:
        self.wait(f"the text {words!r} to go", lambda: all(words not in name for name in self.names()))

    def press(self, name: str) -> None:
        assert self.find(name, *BUTTONS, state="SENSITIVE").do_action(0), f"{name!r} can't be pressed"

    def is_on(self, name: str) -> bool:
        return has(self.find(name, "check box"), "CHECKED")

    def text(self, name: str) -> str:
        field = self.find(name, "text", "entry")
        return str(Atspi.Text.get_text(field, 0, Atspi.Text.get_character_count(field)))

    def fill(self, name: str, words: str) -> None:
        assert self.find(name, "text", "entry", state="EDITABLE").set_text_contents(words)

    def open_row(self, name: str) -> None:
        """By keyboard, since GTK gives a row no action."""
        self.tab_to(name, "list item")
        self.key("Return")

    def tab_to(self, name: str, *roles: str) -> None:
        self.find(name, *roles)
        while not has(self.find(name, *roles), "FOCUSED"):
            before = self.focused()
            self.key("Tab")
            self.wait("the focus to move", lambda: self.focused() != before)  # noqa: B023
            self.tabs = getattr(self, "tabs", 0) + 1
            assert self.tabs < 200, f"Tab never reaches {name!r}"

    def focused(self) -> list[Any]:
        return [node for node in self.nodes() if has(node, "FOCUSED")]

    def page(self, title: str) -> None:
        self.press(title)

    def window(self) -> str:
        def search() -> str:
            return xdotool("search", "--all", "--onlyvisible", "--pid", self.pid, "--name", "^Jarvis Vault$")

        return re.split(r"\s", self.wait("the window", search))[0]

    def focus_window(self) -> None:
        """There is no window manager to do it."""
        xdotool("windowfocus", "--sync", self.window())

    def key(self, keys: str) -> None:
        self.focus_window()
        xdotool("key", keys)

    def type(self, words: str) -> None:
        self.focus_window()
        xdotool("type", words)
