"""The two sides of a scenario: the official SDK's client on the bridge, and the user on the command line."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import Client, StdioServerParameters, types

PROGRAM = "jarvis-vault"


@asynccontextmanager
async def connect(mode: str, **options: Any) -> AsyncIterator[Client]:
    bridge = StdioServerParameters(command=PROGRAM, args=["mcp"], env=dict(os.environ))
    me = types.Implementation(name="test-client", version="1")
    async with Client(bridge, mode=mode, client_info=me, cache=None, **options) as client:
        yield client


def text_of(result: types.CallToolResult) -> str:
    (part,) = result.content
    assert isinstance(part, types.TextContent)
    return part.text


async def act(client: Client, action: str, **fields: Any) -> Any:
    result = await client.call_tool("obsidian", {"action": action, **fields})
    assert not result.is_error, text_of(result)
    return json.loads(text_of(result))


async def refusal(client: Client, action: str, **fields: Any) -> str:
    """The name of the error that the model gets."""
    result = await client.call_tool("obsidian", {"action": action, **fields})
    assert result.is_error, text_of(result)
    return text_of(result).partition(":")[0]


async def user(*words: str) -> Any:
    process = await asyncio.create_subprocess_exec(PROGRAM, "--json", *words, stdout=asyncio.subprocess.PIPE)
    output, _ = await process.communicate()
    assert process.returncode == 0, words
    return json.loads(output)


async def waiting(*paths: str) -> list[str]:
    """Waits until exactly these paths are asked for, and gives the requests' ids in that order."""
    while True:
        requests = (await user("requests"))["requests"]
        ids = {request["paths"][0]: request["id"] for request in requests}
        if sorted(ids) == sorted(paths) and len(requests) == len(paths):
            return [ids[path] for path in paths]
        await asyncio.sleep(0.05)


async def files() -> list[str]:
    return [entry["name"] for entry in (await user("ls"))["entries"]]
