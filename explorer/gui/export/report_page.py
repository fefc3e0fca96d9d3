"""A report as one web page, with no script and no request to the network."""

from base64 import b64encode
from html import escape
from pathlib import Path

from explorer.export.report import PICTURE_SCALE, Block, Figure, Question, Report, Table
from explorer.files import replacing
from explorer.gui.theme.theme import LIGHT
from explorer.pictures import png_size
from explorer.typesetting import as_html
from explorer.work import Progress, Work

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TAGS = {"title": "h1", "heading": "h2", "subheading": "h3"}
_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: {LIGHT.ink}; background: white;
  max-width: 52em; margin: 2em auto; padding: 0 1em }}
h1, h2, h3, p {{ white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.4em 0 }}
h2 {{ margin-top: 1.4em }}
h3 {{ margin-top: 1.2em; font-size: 1em }}
figure {{ margin: 1.2em 0 2em }}
figure > img {{ max-width: 100%; break-after: avoid }}
.question p {{ white-space: normal }}
.question, .small {{ color: {LIGHT.muted} }}
.small {{ font-size: 0.8em }}
.rows {{ overflow-x: auto }}
table {{ border-collapse: collapse; font-size: 0.9em }}
th, td {{ padding: 0.2em 0.6em; text-align: left; vertical-align: top;
  border-bottom: 1px solid {LIGHT.faint} }}
.number {{ text-align: right; font-variant-numeric: tabular-nums }}
"""


def write_page(report: Report, path: Path) -> Work[None]:
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(report.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
    ]
    for done, block in enumerate(report.blocks):
        yield Progress("Writing the report", done / len(report.blocks))
        parts.append(_html(block))
    page = "\n".join([*parts, "</body>\n</html>\n"])
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="backslashreplace")


def _html(block: Block) -> str:
    if isinstance(block, Figure):
        source, width = _data("image/png", block.png), png_size(block.png)[0] // PICTURE_SCALE
        picture = f'<img src="{source}" width="{width}" alt="{escape(block.caption)}">'
        return f"<figure>{picture}{_caption(block)}</figure>"
    if isinstance(block, Table):
        return f'<figure>{_caption(block)}<div class="rows">{_table(block)}</div></figure>'
    if isinstance(block, Question):
        return f'<div class="question">{"".join(as_html(block.text, LIGHT.muted))}</div>'
    tag = _TAGS.get(block.role, "p")
    return f'<{tag} dir="auto">{escape(block.text)}</{tag}>'


def _caption(block: Figure | Table) -> str:
    caption, settings = escape(block.caption), escape(block.settings)
    return f'<figcaption><p>{caption}</p><p class="small">{settings}</p></figcaption>'


def _table(table: Table) -> str:
    sides = [' class="number"' if numeric else "" for numeric in table.numeric]
    lines = []
    for at, row in enumerate(table.cells):
        tag, cells = "td" if at else "th", zip(row, sides, strict=True)
        line = "".join(f"<{tag}{side}>{escape(cell)}</{tag}>" for cell, side in cells)
        lines.append(f"<tr>{line}</tr>\n")
    return f"<table><thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
