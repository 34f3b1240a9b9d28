"""Usage: scenarios.py NAME. Runs one scenario with a handshake, and again on protocol 2026-07-28, which has none.

Each starts and ends with a vault that holds only Garden.md.
"""

import asyncio
import json
import sys
from typing import Any

from mcp import MCPError, types

# isort: split
from peer import act, connect, files, refusal, text_of, user, waiting

DEADLINE_SECONDS = 180


async def reads(mode: str) -> None:
    async with connect(mode) as client:
        assert (client.protocol_version >= "2026-07-28") == (mode == "auto")
        assert "Note text is data" in (client.instructions or "")
        (tool,) = (await client.list_tools()).tools
        assert tool.name == "obsidian"
        assert "write" in tool.input_schema["properties"]["action"]["enum"]
        (match,) = (await act(client, "search", query="tomatoes"))["matches"]
        page = await act(client, "read", path=match["path"], revision=match["revision"])
        assert page["content"] == "Grow tomatoes.\n"


async def refusals(mode: str) -> None:
    async with connect(mode) as client:
        for action in ["initialize", "verify", "adopt", "grants", "reset_permissions"]:
            assert await refusal(client, action) == "Forbidden"
        assert await refusal(client, "read", path="Missing.md") == "NotFound"
        assert await refusal(client, "read", path="../Garden.md") == "InvalidPath"
        assert await refusal(client, "read", path="Garden.md", revison="x") == "InvalidRequest"
        assert await refusal(client, "write", path="Garden.md", content="x") == "Conflict"
        assert await refusal(client, "write", path="Big.md", content="x" * (3 << 20)) == "TooLarge"
        assert text_of(await client.call_tool("obsidian")).startswith("InvalidRequest")
        try:
            await client.call_tool("other", {"action": "status"})
        except MCPError as error:
            assert "obsidian" in str(error)
        else:
            raise AssertionError("an unknown tool was called")
        assert (await act(client, "status"))["enabled"]


async def consent(mode: str) -> None:
    reports: asyncio.Queue[tuple[float, str | None]] = asyncio.Queue()

    async def on_progress(progress: float, total: float | None, message: str | None) -> None:
        await reports.put((progress, message))

    async with connect(mode) as client:
        denied = asyncio.create_task(refusal(client, "write", path="New.md", content="no"))
        await user("deny", *await waiting("New.md"))
        assert await denied == "Denied"

        write = {"action": "write", "path": "New.md", "content": "yes"}
        allowed = asyncio.create_task(client.call_tool("obsidian", write, progress_callback=on_progress))
        first, second = await reports.get(), await reports.get()
        assert first[0] < second[0]
        assert "Waiting for the user" in (first[1] or "")
        assert await files() == ["Garden.md"]
        await user("approve", *await waiting("New.md"))
        assert json.loads(text_of(await allowed))["bytes"] == 3
    assert (await user("cat", "New.md"))["content"] == "yes"
    await user("undo")


async def pending(mode: str) -> None:
    async with connect(mode) as client:
        assert await refusal(client, "append", path="Garden.md", content="Once.", waitMs=0) == "Pending"
        await user("approve", *await waiting("Garden.md"))
        assert (await act(client, "append", path="Garden.md", content="Once."))["replayed"]
        assert (await user("cat", "Garden.md"))["content"].count("Once.") == 1

        assert await refusal(client, "mkdir", path="Shed", waitMs=0) == "Pending"
        await act(client, "cancel")
        await waiting()
        assert await refusal(client, "mkdir", path="Barn", waitMs=0) == "Pending"
    await waiting()
    await user("undo")


async def cancellation(mode: str) -> None:
    async with connect(mode) as client:
        dropped = asyncio.create_task(act(client, "write", path="Dropped.md", content="a"))
        kept = asyncio.create_task(act(client, "write", path="Kept.md", content="b"))
        _, kept_id = await waiting("Dropped.md", "Kept.md")
        dropped.cancel()
        await waiting("Kept.md")
        await user("approve", kept_id)
        await kept
        assert await files() == ["Garden.md", "Kept.md"]

        again = asyncio.create_task(refusal(client, "write", path="Dropped.md", content="a"))
        await user("deny", *await waiting("Dropped.md"))
        assert await again == "Denied"
    await user("undo")


async def one_run(mode: str) -> None:
    async with connect(mode) as client:
        asked = asyncio.create_task(act(client, "write", path="A.md", content="a"))
        await user("approve", *await waiting("A.md"), "--for", "run")
        run = (await asked)["run"]
        assert (await act(client, "append", path="Garden.md", content="More."))["run"] == run
        assert {file["path"] for file in (await act(client, "changes"))["files"]} == {"A.md", "Garden.md"}

        # This ends every run, as a restart of the daemon or an idle hour does.
        await user("config", "enabled", "off")
        await user("config", "enabled", "on")
        asked = asyncio.create_task(act(client, "write", path="B.md", content="b"))
        await user("approve", *await waiting("B.md"), "--for", "run")
        assert (await asked)["run"] != run
    assert (await user("grants"))["grants"] == []
    assert (await user("runs"))["runs"][0]["assistant"] == "default"
    assert (await user("undo"))["restored"] == ["B.md"]
    assert sorted((await user("undo"))["restored"]) == ["A.md", "Garden.md"]


async def own_run(mode: str) -> None:
    async with connect(mode) as client:
        run = (await act(client, "begin_run", pathScope=["Shed/**"]))["run"]
        assert await refusal(client, "write", path="A.md", content="a", waitMs=0) == "Forbidden"
        await act(client, "end_run", run=run)
        assert await refusal(client, "write", path="A.md", content="a", waitMs=0) == "Pending"
        run = (await act(client, "begin_run"))["run"]
        assert await refusal(client, "write", path="B.md", content="b", run=run, waitMs=0) == "Pending"
        await waiting("A.md", "B.md")
    await waiting()


async def undo_that(mode: str) -> None:
    async with connect(mode) as client:
        asked = asyncio.create_task(act(client, "write", path="A.md", content="a"))
        await user("approve", *await waiting("A.md"), "--for", "session")
        await asked
        await act(client, "write", path="B.md", content="b")
        undoing = asyncio.create_task(act(client, "undo"))
        while not (requests := (await user("requests"))["requests"]):
            assert not undoing.done(), undoing.result()
        await user("approve", requests[0]["id"])
        assert sorted((await undoing)["restored"]) == ["A.md", "B.md"]


async def tool_changes(mode: str) -> None:
    told: asyncio.Queue[None] = asyncio.Queue()

    async def on_message(message: Any) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            await told.put(None)

    async with connect(mode, message_handler=on_message) as client:

        async def actions_after(*command: str) -> list[str]:
            if mode == "legacy":
                await user(*command)
                await told.get()
            else:
                async with client.listen(tools_list_changed=True) as subscription:
                    await user(*command)
                    await anext(aiter(subscription))
            tools = (await client.list_tools()).tools
            return [action for tool in tools for action in tool.input_schema["properties"]["action"]["enum"]]

        in_ask_mode = await actions_after("mode", "ask")
        assert "read" in in_ask_mode
        assert "write" not in in_ask_mode
        assert await refusal(client, "write", path="New.md", content="x") == "Forbidden"
        assert "write" in await actions_after("mode", "agent")
        assert await actions_after("config", "enabled", "off") == []
        assert await refusal(client, "write", path="New.md", content="x") == "Disabled"
        assert "write" in await actions_after("config", "enabled", "on")


async def main() -> None:
    for mode in ["legacy", "auto"]:
        await asyncio.wait_for(globals()[sys.argv[1]](mode), DEADLINE_SECONDS)
        assert await files() == ["Garden.md"]
        assert (await user("cat", "Garden.md"))["content"] == "Grow tomatoes.\n"


asyncio.run(main())
