"""The real GNOME Shell on the private display, on X11 or as a nested Wayland compositor."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any

import atspi
import desktop
from atspi import Node
from case import AppCase
from gi.repository import GLib
from screen import Screen, xdotool

BUS = "org.freedesktop.DBus"
SERVER = "org.freedesktop.Notifications"
OTHER_WINDOW = """imports.gi.versions.Gtk = '4.0'; const {Gtk, GLib} = imports.gi;
Gtk.init(); new Gtk.Window({title: 'Other'}).present(); new GLib.MainLoop(null, false).run();"""
KEYFILE = ".config/glib-2.0/settings/keyfile"
WAYLAND_SOCKET = "wayland-test"
SHOWING = 1 << 25
SCREEN_COORDINATES = 0


class ShellCase(AppCase):
    is_wayland = False

    def setUp(self) -> None:
        desktop.SCREEN = "1280x900"
        super().setUp()
        self.install_launcher()
        settings = "[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n"
        self.write(KEYFILE, f"{settings}[org/gnome/desktop/interface]\nenable-animations=false\n")
        self.start_shell()
        session = {"XDG_CURRENT_DESKTOP": "GNOME", "GDK_BACKEND": "x11", "HOME": str(self.home)}
        if self.is_wayland:
            session |= {"GDK_BACKEND": "wayland", "WAYLAND_DISPLAY": WAYLAND_SOCKET}
        self.daemon.environment |= session
        variables = GLib.Variant("(a{ss})", (session,))
        desktop.call(desktop.shared_bus(), BUS, f"{BUS}.UpdateActivationEnvironment", variables)
        self.addCleanup(self.end_app)

    def install_launcher(self) -> None:
        for suffix, folder in [("desktop", "applications"), ("svg", "icons/hicolor/scalable/apps")]:
            text = (desktop.ROOT / "packaging" / f"{desktop.APP_ID}.{suffix}").read_text()
            text = text.replace("Exec=", f"Exec={desktop.PROGRAMS}/")
            self.write(f".local/share/{folder}/{desktop.APP_ID}.{suffix}", text)

    def start_shell(self) -> None:
        # An empty bus stands in for the system's.
        config = Path(os.environ["XDG_RUNTIME_DIR"]) / "bus.conf"
        system = desktop.serve("dbus-daemon", f"--config-file={config}", "--nofork", "--print-address")
        environment = self.daemon.environment | {
            "DBUS_SYSTEM_BUS_ADDRESS": desktop.first_line(system),
            "GSETTINGS_BACKEND": "keyfile",
            "XDG_SESSION_TYPE": "x11",
            "MUTTER_DEBUG_DUMMY_MODE_SPECS": desktop.SCREEN,
        }
        nested = ["--wayland", "--nested", "--no-x11", f"--wayland-display={WAYLAND_SOCKET}"]
        # The unsafe mode lets `evaluate` ask this shell where its windows are, which Wayland tells no client.
        command = ["gnome-shell", "--unsafe-mode", *(nested if self.is_wayland else ["--x11"])]
        self.shell = self.run_beside(command, environment)
        desktop.wait_for("the shell", lambda: "GNOME Shell started" in (self.home / "shell.log").read_text())
        self.run_beside(["gjs", "/usr/share/gnome-shell/org.gnome.Shell.Notifications"], environment)
        desktop.wait_for("the notification server", lambda: desktop.owner_of(SERVER))
        self.evaluate("Main.overview.hide()")

    def run_beside(self, command: list[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
        with (self.home / "shell.log").open("a") as log:
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def evaluate(self, script: str) -> Any:
        name = "org.gnome.Shell"
        worked, result = desktop.call(desktop.shared_bus(), name, f"{name}.Eval", GLib.Variant("(s)", (script,)))
        assert worked, result
        return json.loads(result or "null")

    def focused_process(self) -> int | None:
        return self.evaluate("global.display.focus_window?.get_pid() ?? null")

    def topmost_process(self) -> int:
        windows = "global.display.get_tab_list(0, null)"
        return self.evaluate(f"global.display.sort_windows_by_stacking({windows}).pop().get_pid()")

    def focused_position(self) -> list[int]:
        return self.evaluate("(rect => [rect.x, rect.y])(global.display.focus_window.get_frame_rect())")

    def shown(self) -> list[Node]:
        found: list[Node] = []
        try:
            level = atspi.children([desktop.wait_for("the shell", lambda: atspi.application(self.shell.pid))])
            while level := [node for node in level if node.states & SHOWING]:
                found += level
                level = atspi.children([node.address for node in level])
        except GLib.Error:
            return []
        return found

    def find(self, words: str) -> Node:
        return desktop.wait_for(words, lambda: next((node for node in self.shown() if words in node.name), None))

    def point_at(self, node: Node) -> None:
        x, y, width, height = node.call("Component.GetExtents", "(u)", SCREEN_COORDINATES)
        xdotool("mousemove", x + width // 2, y + height // 2, "sleep", 0.5)

    def click(self, words: str) -> None:
        self.point_at(self.find(words))
        xdotool("click", 1)

    def banners(self) -> list[Node]:
        return [node for node in self.shown() if node.role == "notification"]

    def let_banners_pass(self) -> None:
        """They only make way, the shell's own too, while the user is active."""

        def have_passed() -> bool:
            xdotool("key", "shift")
            return not self.banners()

        xdotool("mousemove", 5, 600)
        desktop.wait_for("the banners to go", have_passed)

    def go_idle(self) -> None:
        """A banner waits for a user who has been idle for a second, however slow the machine is."""
        self.let_banners_pass()
        time.sleep(2)

    def work_elsewhere(self) -> None:
        other = self.run_beside(["gjs", "-c", OTHER_WINDOW], self.daemon.environment)
        self.becomes(self.focused_process, other.pid)
        xdotool("key", "a")

    def reviews(self, text: str) -> Screen:
        """Waits until the app has the focus, and shows a diff that ends in `text`."""
        pid = desktop.wait_for("the app", lambda: desktop.owner_of(desktop.APP_ID))
        screen = Screen(pid)
        self.becomes(lambda: screen.text("After"), text)
        self.becomes(self.focused_process, pid)
        return screen

    def photograph(self, name: str) -> None:
        if folder := os.environ.get("SCREENSHOTS"):
            time.sleep(1)
            session = "wayland" if self.is_wayland else "x11"
            subprocess.run(["import", "-window", "root", Path(folder) / f"{session}-{name}.png"], check=True)

    def end_app(self) -> None:
        if pid := desktop.owner_of(desktop.APP_ID):
            os.kill(pid, signal.SIGTERM)
            self.becomes(lambda: desktop.owner_of(desktop.APP_ID), None)
