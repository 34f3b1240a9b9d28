"""Usage: scenarios.py [CLIENT]... Run it through tests/clients/run, which takes the network away."""

import json
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import which

from benchmark.daemon import Daemon, Home, private_bus
from model import Step
from own_tools import try_own_tools
from user import SETTINGS, SHORT_TIMEOUT, User
from working_copy import try_working_copy

PLAN_MODE = {
    "claude": ("--permission-mode", "plan"),
    "codex": (),
    "gemini": ("--approval-mode", "plan"),
    "opencode": ("--agent", "plan"),
}
LONG_LINES = [f"Line {number} of a long note." for number in range(900)]


def append(text: str) -> dict[str, str]:
    return {"action": "append", "path": "Shopping.md", "content": text}


def play(user: User, shopping: Path) -> None:
    user.run("connect", user.client)
    with ThreadPoolExecutor() as background:
        model = user.converse(
            Step({"action": "search", "query": "bread"}),
            Step({"action": "read", "path": "Long.md", "fill": True}),
            Step(append("- milk"), lambda: background.submit(user.answer, "approve")),
            Step(append("- beer"), lambda: background.submit(user.answer, "deny")),
        )
    found, page, allowed, denied = model.results
    assert "own notes" in model.tool["description"] and "append(" in model.tool["description"], model.tool
    assert "Shopping.md" in found, found
    lines = re.findall(r"Line \d+ of a long note\.", page)
    assert len(lines) > 200 and lines == LONG_LINES[: len(lines)] and "nextOffset" in page, page
    assert "revision" in allowed and "Denied" in denied, (allowed, denied)
    assert shopping.read_text().split() == ["-", "bread", "-", "milk"]
    print(f"{user.client}: lists, searches, reads an uncut page, and waits for a yes and a no", flush=True)

    reading_tool = "obsidian" if user.client == "opencode" else "obsidian_read"
    search = Step({"action": "search", "query": "bread"}, tool=reading_tool)
    results = user.converse(search, options=PLAN_MODE[user.client]).results
    assert "Shopping.md" in results[0], results
    print(f"{user.client}: searches in its read-only mode", flush=True)

    def answer_late() -> None:
        time.sleep(SHORT_TIMEOUT)
        user.answer("approve")

    user.shorten_waits()
    results = user.converse(Step(append("- tea")), Step(append("- tea"), answer_late), Step(append("- jam"))).results
    assert "Pending" in results[0] and "replayed" in results[1] and "Pending" in results[2], results
    user.answer("approve")
    assert "replayed" in user.converse(Step(append("- jam"))).results[0]
    assert shopping.read_text().split()[1::2] == ["bread", "milk", "tea", "jam"]
    print(f"{user.client}: collects an answer given after its timeout, and one given between two starts", flush=True)


def main() -> None:
    for client in sys.argv[1:] or SETTINGS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, private_bus(Path(name)) as address:
            folder = Path(name)
            # What a user of Gemini CLI has before they connect it: a way to sign in, and a trusted folder.
            signed_in = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
            for path, text in {
                "vault/Shopping.md": "- bread\n",
                "vault/Long.md": "\n".join(LONG_LINES),
                "project/README": "",
                ".gemini/settings.json": json.dumps(signed_in | {"privacy": {"usageStatisticsEnabled": False}}),
                # This user lets opencode's tools leave the project, so that only our rules are in the way.
                SETTINGS["opencode"]: json.dumps({"permission": {"external_directory": "allow"}}),
                ".gemini/trustedFolders.json": json.dumps({str(folder / "project"): "TRUST_FOLDER"}),
            }.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
            with Daemon(Path(str(which("jarvis-vaultd"))), address, Home(folder, folder / "vault")) as daemon:
                daemon.adopt()
                try_own_tools(User(client, folder, address))
                if client in ("claude", "codex"):
                    try_working_copy(User(client, folder, address))
                play(User(client, folder, address), folder / "vault/Shopping.md")


main()
