"""Write docs/reference/glossary.md from resources/glossary.toml."""

from pathlib import Path

from explorer.export.cells import as_markdown
from explorer.glossary import entries

INTRODUCTION = """# Glossary

In the app, hold the pointer over a term to see its entry, or choose **Help → Glossary**.

"""


def page():
    rows = [[entry.term, entry.meaning, entry.formula, entry.example] for entry in entries()]
    return INTRODUCTION + as_markdown([["Term", "Meaning", "Formula or rule", "Example"], *rows])


if __name__ == "__main__":
    (Path(__file__).parent / "reference/glossary.md").write_text(page(), encoding="utf-8")
