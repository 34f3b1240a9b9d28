"""The app as a screen reader finds it, and as a keyboard reaches it."""

import functools
import re
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

import atspi
import desktop
from atspi import Node, State
from gi.repository import GLib

T = TypeVar("T")
BUTTONS = ("push button", "toggle button", "check box")
FIELDS = ("text", "entry")
PAGES = ("Vault", "Requests", "Activity", "Assistants")
MOST_TAB_STOPS = 60


def xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=False).stdout


class Screen:
    def __init__(self, pid: int) -> None:
        self.clicks = 0
        self.app = self.wait("the app", lambda: atspi.application(pid))
        self.pid = pid

    @functools.cached_property
    def window(self) -> str:
        """The window's id on X11."""
        search = ["search", "--all", "--onlyvisible", "--pid", self.pid, "--name", "^Jarvis Vault$"]
        return self.wait("the window", lambda: xdotool(*search)).split()[0]

    def wait(self, what: str, probe: Callable[[], T | None]) -> T:
        def attempt() -> T | None:
            try:
                return probe()
            except GLib.Error:
                return None

        return desktop.wait_for(what, attempt)

    def nodes(self) -> list[Node]:
        """Only a dialog's while there is one, since it is modal."""

        def walk() -> list[Node]:
            windows = atspi.children([self.app])
            return atspi.descendants([window for window in windows if window.role == "dialog"] or windows)

        return self.wait("a window", walk)

    def names(self) -> list[str]:
        return [node.name for node in self.nodes()]

    def look_for(self, name: str, *roles: str) -> Node | None:
        return next((node for node in self.nodes() if node.name == name and (not roles or node.role in roles)), None)

    def find(self, name: str, *roles: str) -> Node:
        return self.wait(repr(name), lambda: self.look_for(name, *roles))

    def sees(self, words: str) -> None:
        self.wait(f"the text {words!r}", lambda: any(words in name for name in self.names()))

    def misses(self, words: str) -> None:
        self.wait(f"the text {words!r} to go", lambda: all(words not in name for name in self.names()))

    def press(self, name: str) -> None:
        """Waits until the button is there and takes the press."""

        def attempt() -> bool:
            button = self.look_for(name, *BUTTONS)
            return bool(button and button.states & State.SENSITIVE and button.call("Action.DoAction", "(i)", 0))

        self.wait(f"the button {name!r}", attempt)
        self.clicks += 1

    def nameless(self) -> list[Node]:
        """The controls that a screen reader has no name for. GTK then gives that of the widget's type."""
        controls = [node for node in self.nodes() if node.role in (*BUTTONS, *FIELDS, "list item")]
        return [node for node in controls if re.match("$|Gtk|Adw|Jarvis[A-Z]", node.name)]

    def page(self, title: str) -> None:
        self.find(title, "page tab")
        self.key(f"alt+{PAGES.index(title) + 1}")

    def browse(self) -> None:
        self.press("Search Notes")
        self.find("Trash", *BUTTONS)

    def assistant(self, name: str) -> None:
        self.page("Assistants")
        self.open_row(name)
        self.sees("Without Asking")

    def back(self) -> None:
        """To the main view, from however deep."""

        def is_home() -> bool:
            if button := self.look_for("Back", *BUTTONS):
                button.call("Action.DoAction", "(i)", 0)
                time.sleep(0.5)
            return bool(self.look_for("Activity", "page tab"))

        self.wait("the main view", is_home)

    def is_on(self, name: str) -> bool:
        return bool(self.find(name, "check box").states & State.CHECKED)

    def text(self, name: str) -> str:
        return str(self.find(name, *FIELDS).call("Text.GetText", "(ii)", 0, -1))

    def fill(self, name: str, words: str) -> None:
        assert self.find(name, *FIELDS).call("EditableText.SetTextContents", "(s)", words), f"{name!r} is read-only"

    def open_row(self, name: str) -> None:
        """By keyboard, since GTK gives a row no action."""
        self.tab_to(name, "list item")
        self.key("Return")

    def tab_to(self, name: str, *roles: str) -> None:
        self.find(name, *roles)
        self.focus_window()
        focused = self.focused()
        for _ in range(MOST_TAB_STOPS):
            if any(node.name == name and node.role in roles for node in focused):
                return
            self.key("Tab")
            focused = self.focus_after(focused)
        raise AssertionError(f"Tab never reaches {name!r}")

    def focused(self) -> list[Node]:
        return [node for node in self.nodes() if node.states & State.FOCUSED]

    def focus_after(self, before: list[Node]) -> list[Node]:
        return self.wait(f"the focus to leave {before}", lambda: [now for now in self.focused() if now not in before])

    def focus_window(self) -> None:
        """There is no window manager to do it."""
        xdotool("windowfocus", "--sync", self.window)

    def key(self, keys: str) -> None:
        self.focus_window()
        xdotool("key", keys)

    def type(self, words: str) -> None:
        self.focus_window()
        xdotool("type", words)
