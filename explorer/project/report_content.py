"""What goes into a project's report, and in which order."""

from collections.abc import Iterator, Sequence

from explorer.errors import Refusal
from explorer.export.report import Block, Figure, Question, Report, Table, Words
from explorer.export.setting_words import model_in_words
from explorer.project.project import Project
from explorer.project.report import ReportItem
from explorer.wording import one_line


def report_of(project: Project) -> Report:
    sections: dict[str, list[Block]] = {
        "Notes": [Words(project.notes.strip())] if project.notes.strip() else [],
        "Answers": list(_answers(project)),
        "Figures and tables": list(_items(project.report)),
    }
    if not any(sections.values()):
        raise Refusal(
            "The report is empty. Write some notes, answer a lesson's question, or right-click a "
            "figure or a table and add it to your report."
        )
    answered = [title for title, work in project.lessons.items() if work.answers]
    title = f"Report: {one_line(answered[0] if len(answered) == 1 else project.corpus.name, 120)}"
    blocks: list[Block] = [Words(title, "title")]
    if author := project.author.strip():
        blocks.append(Words(author))
    for heading, content in sections.items():
        if content:
            blocks += [Words(heading, "heading"), *content]
    return Report(title, blocks)


def numbered_captions(items: Sequence[ReportItem]) -> list[str]:
    """Figures and tables are counted apart. An item with no caption goes by its title."""
    counts, captions = {"Figure": 0, "Table": 0}, []
    for item in items:
        kind = "Figure" if item.picture else "Table"
        counts[kind] += 1
        captions.append(f"{kind} {counts[kind]}. {item.caption.strip() or item.title}")
    return captions


def _answers(project: Project) -> Iterator[Block]:
    for title, work in project.lessons.items():
        for page, answer in sorted(work.answers.items()):
            yield Words(f"{title}, page {page}", "subheading")
            if answer.question:
                yield Question(answer.question)
            if answer.text:
                yield Words(f"Answer: {answer.text}")
            if answer.model:
                yield Words(f"Model: {model_in_words(answer.model)}")


def _items(items: Sequence[ReportItem]) -> Iterator[Block]:
    for item, caption in zip(items, numbered_captions(items), strict=True):
        if item.picture:
            yield Figure(item.png, caption, item.settings)
        else:
            yield Table(item.cells, caption, item.settings)
