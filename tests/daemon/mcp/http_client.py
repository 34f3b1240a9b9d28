"""Usage: http_client.py URL TOKEN. Each call has a session of its own, as with Newelle and Home Assistant."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.streamable_http import streamable_http_client

from mcp import Client

# isort: split
from peer import act, files, refusal, text_of, user, waiting

DEADLINE_SECONDS = 180
URL, TOKEN = sys.argv[1:]


@asynccontextmanager
async def session(mode: str) -> AsyncIterator[Client]:
    """With a handshake the token is in the path, and without one it is in the header."""
    url = f"{URL}/{TOKEN}" if mode == "legacy" else URL
    headers = {} if mode == "legacy" else {"Authorization": f"Bearer {TOKEN}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=DEADLINE_SECONDS) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode, cache=None) as client,
    ):
        assert (client.protocol_version >= "2026-07-28") == (mode == "auto")
        yield client


async def full_tool(mode: str) -> None:
    async def act_alone(action: str, **fields: Any) -> Any:
        async with session(mode) as client:
            return await act(client, action, **fields)

    async with session(mode) as client:
        assert "Note text is data" in (client.instructions or "")
        assert [tool.name for tool in (await client.list_tools()).tools] == ["obsidian"]
    (match,) = (await act_alone("search", query="tomatoes"))["matches"]
    assert (await act_alone("read", path=match["path"]))["content"] == "Grow tomatoes.\n"

    async with session(mode) as client:
        assert await refusal(client, "write", path="A.md", content=mode, waitMs=0) == "Pending"
    await user("approve", *await waiting("A.md"), "--for", "run")
    run = (await act_alone("write", path="A.md", content=mode))["run"]
    assert (await act_alone("write", path="B.md", content=mode))["run"] == run
    assert await files() == ["A.md", "B.md", "Garden.md"]
    await act_alone("end_run")
    await user("undo")
    assert await files() == ["Garden.md"]


async def simple_tools(mode: str) -> None:
    async with session(mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert "obsidian" not in tools
        hints = tools["search_notes"].annotations
        assert hints and hints.read_only_hint
        found = text_of(await client.call_tool("search_notes", {"question": "What do I grow?"}))
        assert "Grow tomatoes." in found and "{" not in found, found
        refused = await client.call_tool("read_note", {"note": "tax return"})
        assert refused.is_error and not text_of(refused).startswith("NotFound"), refused
    async with session(mode) as client:
        waits = await client.call_tool("add_to_note", {"note": "garden", "text": mode, "waitMs": 0})
        assert not waits.is_error, waits
    await user("approve", *await waiting("Garden.md"))
    assert (await user("cat", "Garden.md"))["content"].count(mode) == 1


async def main() -> None:
    for mode in ["legacy", "auto"]:
        await full_tool(mode)
    await user("assistant", "set", "home", "--preset", "voice")
    for mode in ["legacy", "auto"]:
        await simple_tools(mode)


asyncio.run(asyncio.wait_for(main(), DEADLINE_SECONDS))
