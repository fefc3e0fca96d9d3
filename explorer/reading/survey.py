"""The likeliest reading of files, with the choices that a person could make instead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.errors import Refusal
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.reading import Findings, Reading, read
from explorer.work import Work


@dataclass(frozen=True)
class Survey:
    findings: Findings
    reading: Reading | None
    problem: str = ""
    """Why there is no reading."""
    doubts: tuple[str, ...] = ()
    """What had to be guessed."""


def survey(
    paths: Sequence[Path],
    options: ReadOptions,
    test: Sequence[Path],
    validation: Sequence[Path] = (),
) -> Work[Survey]:
    """Like `read`, but each doubt is settled in the likeliest way, and nothing is refused."""
    guesses: list[str] = []
    while True:
        findings = Findings()
        try:
            reading = yield from read(paths, options, test, findings, validation)
        except Refusal as refusal:
            likeliest = refusal.likeliest if isinstance(refusal, AmbiguousFile) else {}
            if not likeliest or any(getattr(options, name) is not None for name in likeliest):
                return Survey(findings, None, str(refusal))
            options = replace(options, **likeliest)
            guesses.append(str(refusal))
        else:
            return Survey(findings, reading, doubts=tuple(guesses))
