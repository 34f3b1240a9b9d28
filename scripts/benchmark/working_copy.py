"""The rows on a working copy. They time the commands, with their sandbox and bus."""

import os
import shutil
import subprocess
from functools import partial
from pathlib import Path
from statistics import median

from .meters import Work, announce, elapsed, side_by_side
from .searches import Setup
from .table import OURS, Row, number, within

ROUNDS = 7
PEER = "peer"
# Each line that it reads has it submit once.
AGENT = "echo ready; while read -r _; do jarvis-vault submit; done"


class Shift:
    """A running `work`, whose agent has started."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        self.expect("ready")

    def expect(self, line: str) -> None:
        assert self.process.stdout
        if self.process.stdout.readline().strip() != line:
            raise RuntimeError(f"the agent didn't say {line!r}: {self.process.communicate()}")

    def submit(self) -> None:
        print(file=self.process.stdin, flush=True)
        self.expect("Nothing has changed.")

    def end(self) -> None:
        self.process.communicate()


def rows(setup: Setup, vault: Path) -> list[Row]:
    announce("a working copy")
    home = setup.home(vault)
    command = [str(setup.program.with_name("jarvis-vault")), "work", "--", "sh", "-c", AGENT]
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(home.folder), "DBUS_SESSION_BUS_ADDRESS": setup.address}
    plain = setup.work / "plain-copy"
    with setup.daemon(home) as daemon:
        daemon.wait_for_index()
        begin = partial(Shift, command, environment | home.environment())
        return [making(begin, vault, plain), comparing(begin(), plain)]


def making(begin: partial[Shift], vault: Path, plain: Path) -> Row:
    """From nothing until the agent runs. The last plain copy stays."""
    shifts: list[Shift] = []
    ours: list[float] = []
    copies: list[float] = []
    for _ in range(ROUNDS):
        shutil.rmtree(plain, ignore_errors=True)
        os.sync()
        ours.append(elapsed(lambda: shifts.append(begin())))
        shifts.pop().end()
        os.sync()
        copies.append(elapsed(partial(subprocess.run, ["cp", "-r", vault, plain], check=True)))
    time = median(ours[1:])
    peer = median(copies[1:])
    return Row(
        "Make a working copy, and start its agent", {OURS: time}, [within(time, 2, f"cp -r ({number(peer)})", peer)]
    )


def comparing(shift: Shift, plain: Path) -> Row:
    def git(*words: str) -> None:
        author = ["-c", "user.name=Bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"]
        subprocess.run(["git", "-C", plain, *author, *words], check=True, capture_output=True)

    git("init")
    git("add", "--all")
    git("commit", "--message", "All notes")
    os.sync()
    works: dict[str, Work] = {OURS: shift.submit, PEER: partial(git, "status")}
    times = side_by_side(works, rounds=ROUNDS, runs=5)
    shift.end()
    verdict = within(times[OURS], 2, f"git status ({number(times[PEER])})", times[PEER])
    return Row("Find that nothing has changed in a working copy", {OURS: times[OURS]}, [verdict])
