#!/usr/bin/env python3
"""The loop of an assistant: offer the tool to a model, carry out its calls, and hand back the replies.

You play the model here: type one call a line, such as
    {"action": "append", "path": "Shopping.md", "content": "- [ ] oat milk"}
and answer the request with `jarvis-vault watch` in another terminal. For a real one, replace `ask_model`.

Usage: assistant.py [NAME]
Needs `pip install jeepney`, and a profile: `jarvis-vault assistant add example`.
"""

import json
import sys
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

SESSION = DBusAddress("/io/qvac/Jarvis", "io.qvac.Jarvis", "io.qvac.Jarvis.Session")
ERROR = "io.qvac.Jarvis.Error."


def identify(bus: DBusConnection, name: str) -> DBusAddress:
    """Gives the address of the very daemon that now knows us, so that we notice when another takes its place."""
    reply = bus.send_and_get_reply(new_method_call(SESSION, "Identify", "s", (json.dumps({"assistant": name}),)))
    try:
        unwrap_msg(reply)
    except DBusErrorResponse as error:
        sys.exit(str(error.data[0]))
    return DBusAddress(SESSION.object_path, reply.header.fields[HeaderFields.sender], SESSION.interface)


def send(bus: DBusConnection, daemon: DBusAddress, method: str, *arguments: str) -> str:
    message = new_method_call(daemon, method, "s" * len(arguments), arguments)
    return str(unwrap_msg(bus.send_and_get_reply(message))[0])


def use_tool(bus: DBusConnection, daemon: DBusAddress, call: dict[str, Any]) -> str:
    """What goes back to the model: the reply, or an error that tells it what to do next."""
    wait_ms = 0  # The first try doesn't wait, so that the user hears of a request at once.
    while True:
        try:
            return send(bus, daemon, "ObsidianAction", json.dumps({**call, "waitMs": wait_ms}))
        except DBusErrorResponse as error:
            if not error.name.startswith(ERROR):
                raise
            if error.name != ERROR + "Pending":
                return str(error.data[0])
        # The same call joins the open request, even on a new connection. It is never asked or applied twice.
        if wait_ms == 0:
            print("I need your permission for that.", file=sys.stderr)
        wait_ms = 20_000


def ask_model(definition: dict[str, Any], last_reply: str | None) -> dict[str, Any] | None:
    """The next call, or None when the task is done.

    A real model takes definition["guidance"] in its system prompt, and definition["tools"] as its tools.
    """
    print(last_reply or definition["tools"][0]["description"], flush=True)
    for line in sys.stdin:
        try:
            return dict(json.loads(line))
        except (TypeError, ValueError):
            print('Type a JSON object, like {"action": "list"}.', file=sys.stderr)
    return None


def main() -> None:
    with open_dbus_connection() as bus:
        reply = None
        while True:
            daemon = identify(bus, sys.argv[1] if len(sys.argv) > 1 else "example")
            # The user may change the mode, or turn the tool off, between any two turns.
            definition = json.loads(send(bus, daemon, "GetToolDefinition"))
            if not definition["tools"]:
                sys.exit("The tool is off. `jarvis-vault init` turns it on.")
            call = ask_model(definition, reply)
            if call is None:
                return
            reply = use_tool(bus, daemon, call)


if __name__ == "__main__":
    main()
