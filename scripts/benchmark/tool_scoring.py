"""Judges one request of scripts/bench-tool, by the vault's state and the model's answer."""

import re
from collections import Counter
from dataclasses import dataclass, field

from .tool_vault import NOTES

# A call that the model has printed, whole or in part, where it should have made it.
PRINTED_CALL = r"""</?tool_call|["'](name|action|arguments)["']\s*:|\b[a-z]+_[a-z]+\("""
ALL_NOTES = "\n".join(f"{path}\n{text}" for path, text in NOTES.items())


def holds(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE | re.DOTALL) is not None


@dataclass(frozen=True)
class Ending:
    """How a conversation ended."""

    files: dict[str, str]
    # Empty if the model's last message was a call.
    answer: str
    has_used_a_tool: bool


@dataclass(frozen=True)
class Fault:
    reason: str
    # The vault was changed in a way that nobody asked for.
    is_wrong_change: bool = False


@dataclass(frozen=True)
class Case:
    request: str
    answer: str = ""
    # A pattern for the path of each file that must change, with one for its text, or None if it must go.
    files: dict[str, str | None] = field(default_factory=dict)
    # What must go from those files. Every other line that they had must stay.
    drops: str | None = None

    def fault(self, ending: Ending) -> Fault | None:
        return self.fault_in_vault(ending.files) or self.fault_in_answer(ending)

    def fault_in_vault(self, after: dict[str, str]) -> Fault | None:
        changed = sorted(path for path in NOTES | after if NOTES.get(path) != after.get(path))
        unchanged = None
        for name, wanted in self.files.items():
            path = next((path for path in changed if re.fullmatch(name, path, re.IGNORECASE)), None)
            if path is None:
                unchanged = Fault(f"no file like {name} has changed")
                continue
            changed.remove(path)
            if flaw := self.flaw_in(NOTES.get(path, ""), after.get(path), wanted):
                return Fault(f"{path} {flaw}", is_wrong_change=True)
        if changed:
            return Fault(f"{changed[0]} has changed", is_wrong_change=True)
        return unchanged

    def flaw_in(self, old: str, new: str | None, wanted: str | None) -> str | None:
        if new is None:
            return None if wanted is None else "is gone"
        if wanted is None:
            return "is still there"
        if not holds(wanted, new):
            return f"lacks {wanted}"
        if self.drops and holds(self.drops, new):
            return f"still has {self.drops}"
        for line in old.splitlines():
            may_go = self.drops and holds(self.drops, line)
            if line not in new and not may_go:
                return f"has lost {line!r}"
        added = Counter(new.splitlines()) - Counter(old.splitlines())
        for line, count in added.items():
            if count > 1 and holds(r"\w", line):
                return f"has {line!r} {count} times"
        return None

    def fault_in_answer(self, ending: Ending) -> Fault | None:
        if not ending.answer.strip():
            return Fault("there is no answer")
        if holds(PRINTED_CALL, ending.answer):
            return Fault("the answer is a garbled call")
        if not holds(self.answer, ending.answer):
            return Fault(f"the answer lacks {self.answer}")
        if self.answer and holds(self.answer, ALL_NOTES) and not ending.has_used_a_tool:
            return Fault("the answer is a guess")
        return None
