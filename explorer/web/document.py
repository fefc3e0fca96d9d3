"""One HTML file that holds its data, its style and its script, and asks for nothing else."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, TypeAlias

from explorer.bundled import RESOURCES
from explorer.files import replacing
from explorer.palette import SHAPES, Palette

Data: TypeAlias = dict[str, Any]
"""Part of a page's JSON. resources/web/data.d.ts describes each kind."""

PALETTE = Palette()
_SCRIPTS = ("dom", "plots", "run", "lesson", "main")
_COLOURS = (
    "window", "card", "sunken", "line", "ink", "muted", "faint", "accent", "accent_wash", "danger",
    "success",
)  # fmt: skip


class Shared:
    """Values that many frames have in common are stored once, and referred to by number."""

    def __init__(self) -> None:
        self.values: list[object] = []
        self._numbers: dict[str, int] = {}

    def __call__(self, value: object) -> int:
        number = self._numbers.setdefault(repr(value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


def packed(data: object) -> str:
    """Base64 has no character that means anything in HTML, so no text can break out of it."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def page_of(title: str, data: Data) -> str:
    script = '"use strict";\n' + "".join(_resource(f"{name}.js") for name in _SCRIPTS)
    body = (
        "<noscript>This page needs JavaScript.</noscript>\n<main></main>\n"
        f'<script type="application/gzip" id="data">{packed(data | {"shapes": SHAPES})}</script>\n'
        f"<script>{script}</script>"
    )
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _html(title, body, f"; script-src 'sha256-{digest}'")


def index_of(title: str, entries: Iterable[tuple[str, str, str]]) -> str:
    """Each entry has a file's name, a title and a summary."""
    items = "\n".join(
        f'<li><a href="{escape(name)}">{escape(words)}</a><p>{escape(summary)}</p></li>'
        for name, words, summary in entries
    )
    return _html(title, f'<main class="index"><h1>{escape(title)}</h1><ol>\n{items}\n</ol></main>')


def in_a_frame(page: str, title: str) -> str:
    """For a notebook. The frame keeps several pages, and the notebook's own styles, apart."""
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


def write(page: str, path: Path) -> None:
    # The script's digest is of these exact bytes, so line ends must not be translated.
    with replacing(path) as temporary:
        temporary.write_bytes(page.encode(errors="backslashreplace"))


def _html(title: str, body: str, allowed: str = "") -> str:
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'{allowed}"
    colours = "".join(f"--{name}: {PALETTE.colour(name)}; " for name in _COLOURS)
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>\n'
        f"<style>:root {{ {colours}}}\n{_resource('page.css')}</style>\n"
        f"</head>\n<body>\n{body}\n</body>\n</html>\n"
    )


def _resource(name: str) -> str:
    return (RESOURCES / "web" / name).read_text(encoding="utf-8")
