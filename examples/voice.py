#!/usr/bin/env python3
"""A voice assistant: it listens, lets a model use the simple tools, reads each request aloud, and takes a spoken yes.

    jarvis-vault assistant add voice --preset voice
    examples/voice.py http://127.0.0.1:8080/v1 --transcribe 'whisper-cli -np -nt -m ggml-base.bin -f'

Without --transcribe you type and read instead. Needs `pip install jeepney`. OPENAI_API_KEY is sent if it is set.
"""

import argparse
import array
import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
import urllib.request
import wave
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime
from typing import IO, Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

Json = dict[str, Any]

ERROR = "io.qvac.Jarvis.Error."
PROMPT = "You are a voice assistant with tools for the user's notes. Today is {:%A %d %B %Y}. Answer in one sentence."
MOST_STEPS = 5
REMEMBERED_TURNS = 3
ANSWER_WAIT_MS = 120_000
MODEL_WAIT_SECONDS = 600
# The whole answer must be one of these, so that "yes, but not that note" allows nothing.
YES = re.compile(r"(yes|yeah|yep|sure|ok|okay|go ahead|do it)( please| do it| go ahead)?")
NO = re.compile(r"(no|nope|don't|do not|stop|cancel)\b.*")

SAMPLE_RATE = 16_000
# Sound is judged in slices of a tenth of a second.
SLICE_BYTES = SAMPLE_RATE * 2 // 10
SLICES_OF_LEAD = 3
SLICES_OF_PAUSE = 10
MOST_SLICES = 300


def call(bus: DBusConnection, member: str, *arguments: str) -> Json:
    interface, method = member.split(".")
    address = DBusAddress("/io/qvac/Jarvis", "io.qvac.Jarvis", f"io.qvac.Jarvis.{interface}")
    message = new_method_call(address, method, "s" * len(arguments), arguments)
    body = unwrap_msg(bus.send_and_get_reply(message))
    return dict(json.loads(body[0])) if body else {}


def loudness(sound: bytes) -> float:
    samples = array.array("h", sound)
    return math.sqrt(sum(sample * sample for sample in samples) / len(samples))


def one_utterance(microphone: IO[bytes], threshold: int) -> bytes:
    """The sound from just before the first loud slice to the next pause."""
    lead: deque[bytes] = deque(maxlen=SLICES_OF_LEAD)
    spoken: list[bytes] = []
    quiet_slices = 0
    while len(sound := microphone.read(SLICE_BYTES)) == SLICE_BYTES:
        is_loud = loudness(sound) > threshold
        if not spoken and not is_loud:
            lead.append(sound)
            continue
        spoken.append(sound)
        quiet_slices = 0 if is_loud else quiet_slices + 1
        if quiet_slices == SLICES_OF_PAUSE or len(spoken) == MOST_SLICES:
            break
    if not spoken:
        raise EOFError
    return b"".join([*lead, *spoken])


class Keyboard:
    """Stands in for speech. `listen` raises EOFError when there is no more to hear."""

    def listen(self) -> str:
        return input()

    def say(self, text: str) -> None:
        # The text may come from a note, and must not steer the terminal.
        print("".join(letter if letter.isprintable() else " " for letter in text), flush=True)


class Speech(Keyboard):
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def listen(self) -> str:
        # The microphone opens only now, so the assistant never takes its own words for a yes.
        with subprocess.Popen(shlex.split(self.options.record), stdout=subprocess.PIPE) as recorder:
            try:
                assert recorder.stdout
                sound = one_utterance(recorder.stdout, self.options.threshold)
            finally:
                recorder.terminate()
        with tempfile.NamedTemporaryFile(suffix=".wav") as file:
            with wave.open(file.name, "wb") as recording:
                recording.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
                recording.writeframes(sound)
            written = subprocess.check_output([*shlex.split(self.options.transcribe), file.name], text=True)
        # Whisper marks noise like this: [BLANK_AUDIO], (door closes).
        heard = " ".join(re.sub(r"\[.*?\]|\(.*?\)", "", written).split())
        super().say(f"> {heard}")
        return heard

    def say(self, text: str) -> None:
        super().say(text)
        subprocess.run(self.options.speak, shell=True, input=text, text=True, check=True)


class Notes:
    """The daemon, over two connections. The model's calls use only the assistant's, which can answer no request."""

    def __init__(self, name: str, person: Keyboard) -> None:
        self.name = name
        self.person = person
        self.as_assistant = open_dbus_connection()
        self.as_user = open_dbus_connection()
        call(self.as_assistant, "Session.Identify", json.dumps({"assistant": name}))

    def definition(self) -> Json:
        return call(self.as_assistant, "Session.GetToolDefinition")

    def use(self, tool: str, arguments: Json) -> str:
        """Makes one call, and asks the person while the call waits. Gives what the model is to read."""
        fields = {**arguments, "action": tool, "waitMs": ANSWER_WAIT_MS}
        known = {request["id"] for request in self.open_requests()}
        with ThreadPoolExecutor() as background:
            reply = background.submit(self.act, fields)
            while not wait([reply], timeout=0.1).done:
                for request in self.open_requests():
                    if request["id"] not in known:
                        known.add(request["id"])
                        self.ask(request)
            return reply.result()

    def act(self, fields: Json) -> str:
        try:
            reply = call(self.as_assistant, "Session.ObsidianAction", json.dumps(fields))
        except DBusErrorResponse as error:
            return refusal(error)
        return str(reply.get("text") or json.dumps(reply))

    def open_requests(self) -> list[Json]:
        requests = call(self.as_user, "Approvals.ListRequests")["requests"]
        return [request for request in requests if request["assistant"] == self.name]

    def ask(self, request: Json) -> None:
        """The daemon words the question and this code judges the answer. The model has a part in neither."""
        question = " ".join([f"{request['summary']}.", *request["warnings"]])
        if "high_risk" in request["effects"]:
            self.person.say(f"{question} Please answer that on the screen.")
            return
        decision = "deny"
        try:
            if self.agrees(f"{question} Shall I?"):
                decision = "once"
        finally:
            try:
                call(self.as_user, "Approvals.Answer", request["id"], decision)
            except DBusErrorResponse as error:
                # The person may have answered on the screen meanwhile.
                print(refusal(error), file=sys.stderr)

    def agrees(self, question: str) -> bool:
        for prompt in [question, "Please say yes or no."]:
            self.person.say(prompt)
            answer = " ".join(re.findall(r"[\w']+", self.person.listen().lower()))
            if YES.fullmatch(answer):
                return True
            if NO.fullmatch(answer):
                return False
        return False


def refusal(error: DBusErrorResponse) -> str:
    """The daemon's own words. Any other failure of the bus ends the program."""
    if not error.name.startswith(ERROR):
        raise error
    return str(error.data[0]).partition(": ")[2]


def ask_model(options: argparse.Namespace, definition: Json, messages: list[Json]) -> Json:
    tools = []
    for tool in definition["tools"]:
        function = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        tools.append({"type": "function", "function": function})
    prompt = f"{PROMPT.format(datetime.now().astimezone())} {definition['guidance']}".strip()
    body = {
        "model": options.model,
        "messages": [{"role": "system", "content": prompt}, *messages],
        "tools": tools,
        "temperature": 0,
    }
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("OPENAI_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    request = urllib.request.Request(f"{options.url.rstrip('/')}/chat/completions", json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=MODEL_WAIT_SECONDS) as response:
        return dict(json.load(response)["choices"][0]["message"])


def take_turn(options: argparse.Namespace, notes: Notes, earlier: list[Json], turn: list[Json]) -> str:
    """Adds the model's messages and the tools' replies to `turn`, and gives the words to speak."""
    # The user may change the profile, or turn the tools off, between any two turns.
    definition = notes.definition()
    if not definition["tools"]:
        return "Your notes are not shared with me."
    results: dict[str, str] = {}
    for _ in range(MOST_STEPS):
        message = ask_model(options, definition, earlier + turn)
        turn.append(message)
        if not message.get("tool_calls"):
            return str(message.get("content") or "")
        for tool_call in message["tool_calls"]:
            function = tool_call["function"]
            # A small model may repeat itself, which must not add the milk twice.
            key = json.dumps(function, sort_keys=True)
            if key not in results:
                results[key] = use_tool(notes, function)
            turn.append({"role": "tool", "tool_call_id": tool_call.get("id", ""), "content": results[key]})
    return "Sorry, I got lost."


def use_tool(notes: Notes, function: Json) -> str:
    try:
        arguments = dict(json.loads(function["arguments"] or "{}"))
    except (TypeError, ValueError):
        return "The arguments must be a JSON object."
    return notes.use(function["name"], arguments)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url", help="an OpenAI-compatible endpoint, up to /v1")
    parser.add_argument("--model", default="default", help="the model's name at that endpoint")
    parser.add_argument("--as", dest="name", default="voice", help="the assistant's profile")
    parser.add_argument("--transcribe", help="a command that prints the words of the WAV file that is added to it")
    parser.add_argument(
        "--record",
        default=f"arecord -q -t raw -f S16_LE -c 1 -r {SAMPLE_RATE}",
        help="a command that prints the microphone's sound: raw, 16 bits, mono, 16 kHz",
    )
    parser.add_argument("--speak", default="espeak-ng --stdin", help="a shell command that speaks its input")
    parser.add_argument("--threshold", type=int, default=500, help="sound below this is silence; at most 32767")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    person = Speech(options) if options.transcribe else Keyboard()
    turns: deque[list[Json]] = deque(maxlen=REMEMBERED_TURNS)
    try:
        notes = Notes(options.name, person)
        while True:
            if heard := person.listen().strip():
                earlier = [message for turn in turns for message in turn]
                turns.append([{"role": "user", "content": heard}])
                person.say(take_turn(options, notes, earlier, turns[-1]))
    except (EOFError, KeyboardInterrupt):
        pass
    except (DBusErrorResponse, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
