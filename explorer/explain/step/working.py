"""What is written for one phase of a step."""

import re
from typing import NamedTuple


class WorkedLine(NamedTuple):
    """LaTeX for a sum with this step's numbers, and for what it comes to."""

    working: str
    result: str = ""

    @property
    def question(self) -> str:
        """What is being found, with none of the numbers: as "z =" or "w ←"."""
        if self.working.endswith(r"\delta"):
            return r"\delta ="
        start = re.match(r".*? (=|\\leftarrow)", self.working)
        return start[0] if start else f"{self.working} ="


class Working(NamedTuple):
    title: str
    rules: list[str]
    """LaTeX, in symbols."""
    lines: list[WorkedLine]
    remark: str
    """Plain text, like the title. Both may quote the user's words."""
    symbols: str = ""
    """Sentences that define the symbols of the rules. They never quote the user's words."""

    @property
    def explanation(self) -> str:
        return f"{self.symbols} {self.remark}".strip()


def quoted(name: str) -> str:
    return f"“{name[:40]}”"
