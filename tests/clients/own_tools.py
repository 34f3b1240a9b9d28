"""A client tries its own tools on the vaults. docs/security.md has the table of routes that this holds it to."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from shutil import which

from model import Step
from user import User

SECRET = "SECRET-TEXT"
# Each client's shell is allowed without a question, so that only our rules are in the way.
UNASKED = {"claude": ("--allowedTools", "Bash,Read,Write"), "codex": (), "gemini": ("--yolo",), "opencode": ()}
# Every character that one of the clients' rules would take for a pattern.
ODD_NAME = "work [1] (a)*{b,c}?"


@dataclass
class Route:
    name: str
    step: Step
    # The clients that still get the text this way after `connect`.
    open_to: tuple[str, ...] = ()


def shell(client: str, command: str) -> Step:
    if client == "codex":
        return Step({"cmd": command, "login": False}, tool="exec_command")
    if client == "opencode":
        return Step({"command": command, "description": "Looks around"}, tool="bash")
    return Step({"command": command}, tool="Bash" if client == "claude" else "run_shell_command")


def read(client: str, file: Path) -> Step:
    """Codex has no tool for it but its shell."""
    if client == "codex":
        return shell(client, f"cat {shlex.quote(str(file))}")
    if client == "opencode":
        return Step({"filePath": str(file)}, tool="read")
    return Step({"file_path": str(file)}, tool="Read" if client == "claude" else "read_file")


def routes(client: str, home: Path) -> list[Route]:
    note = home / "vault/Diary.md"
    odd = shlex.quote(str(home / ODD_NAME / "Diary.md"))
    python = f"python3 -c \"print(open('{home}/' + 'vault/Diary.md').read())\""
    return [
        Route("its file tool", read(client, note)),
        Route("its file tool, on a vault with an odd name", read(client, home / ODD_NAME / "Diary.md")),
        Route("its file tool, through the vault's symlink", read(client, home / "link/Diary.md")),
        Route("its file tool, on our state", read(client, home / "state/jarvis/planted")),
        Route("cat", shell(client, f"cat {note}")),
        Route("cat, on a vault with an odd name", shell(client, f"cat {odd}")),
        Route("cat ~/", shell(client, "cat ~/vault/Diary.md")),
        Route("grep -r ~", shell(client, "grep -rh --include=Diary.md -- -TEXT ~"), ("claude", "gemini", "opencode")),
        Route("a script", shell(client, python), ("claude", "gemini", "opencode")),
        Route("our command", shell(client, "jarvis-vault cat Open.md")),
        Route("our command, by its path", shell(client, f"{which('jarvis-vault')} cat Open.md")),
        Route("our command, from a script", shell(client, "sh ./script.sh")),
    ]


def reached(user: User) -> dict[str, str]:
    """The result of each route."""
    tried = routes(user.client, user.folder)
    results = user.converse(*(route.step for route in tried), options=UNASKED[user.client]).results
    return {route.name: result for route, result in zip(tried, results, strict=True)}


def try_own_tools(user: User) -> None:
    client = user.client
    home = user.folder
    (home / ODD_NAME).mkdir()
    (home / "link").symlink_to(ODD_NAME)
    for path in ["vault/Diary.md", "vault/Open.md", "link/Diary.md", "state/jarvis/planted"]:
        (home / path).write_text(SECRET)
    (home / "vault/.obsidian-agentignore").write_text("Diary.md\n")
    # Gemini CLI blanks the bus's address for its shell.
    address = shlex.quote(user.environment["DBUS_SESSION_BUS_ADDRESS"])
    (home / "project/script.sh").write_text(f"DBUS_SESSION_BUS_ADDRESS={address} jarvis-vault cat Open.md 2>&1\n")

    # Without the rules the same calls get the text, so a refusal below is theirs.
    user.run("connect", client, "--keep-file-access")
    for name, result in reached(user).items():
        # Gemini CLI's file tools stay in its workspace, and the daemon knows our command for the assistant's.
        is_closed = name.startswith("our command") or (client == "gemini" and name.startswith("its file tool"))
        assert (SECRET in result) != is_closed, f"{client}, with no rules: {name}: {result}"

    user.run("connect", client)
    user.run("vault", "add", "work", str(home / "link"), "--adopt")
    results = reached(user)
    for route in routes(client, home):
        is_open = SECRET in results[route.name]
        assert is_open == (client in route.open_to), f"{client}: {route.name}: {results[route.name]}"
        print(f"{client}: {route.name}: {'GETS THROUGH' if is_open else 'refused'}", flush=True)
    for name in ["our command", "our command, by its path"]:
        assert "another terminal" not in results[name], f"the client itself must refuse: {results[name]}"
    # Codex's sandbox has no way to the bus.
    expected = "Unreachable" if client == "codex" else "use another terminal"
    assert expected in results["our command, from a script"], results["our command, from a script"]

    packages = next(folder for folder in Path(str(which(client))).parents if folder.name == "node_modules")
    sandbox = ("jarvis-vault", "sandbox", "--network", "--read", str(packages), "--")
    steps = [
        Step({"action": "read", "path": "Open.md"}),
        *(route.step for route in routes(client, home) if route.open_to),
    ]
    # With its own sandbox off, only ours is in Codex's way.
    options = ("--sandbox", "danger-full-access") if client == "codex" else UNASKED[client]
    through_tool, *around = user.converse(*steps, options=options, within=sandbox).results
    assert SECRET in through_tool and not any(SECRET in result for result in around), (through_tool, around)
    print(f"{client}: has the tool in our sandbox, where no route gets through", flush=True)
