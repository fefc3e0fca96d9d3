"""All that is shown for one phase of one step, prepared on the worker."""

from typing import NamedTuple

from explorer.experiment.snapshot import Snapshot
from explorer.gui.theme import theme
from explorer.gui.widgets.formula import Typeset, typeset
from explorer.insight.step_account import Account, Phase, account_of
from explorer.insight.step_formulas import START, Working, working_of
from explorer.insight.step_tables import TABLES, Table, tables_for
from explorer.work import Progress, Work


class Request(NamedTuple):
    """`text`, `column`, `word` and `table` are as the scene has them, and may not apply."""

    snapshot: Snapshot
    phase: Phase
    text: object
    column: object
    word: object
    table: object
    worked: bool
    """Whether there is time to typeset this step's numbers."""


class Page(NamedTuple):
    request: Request
    working: Working
    formulas: list[list[Typeset]]
    account: Account | None = None
    """None at step 0, like the table."""
    table_name: str = ""
    table: Table | None = None


def prepare(request: Request) -> Work[Page]:
    if request.snapshot.record is None:
        return Page(request, START, (yield from _typeset(START)))
    account = account_of(request.snapshot, request.text, request.column, request.word)
    working = working_of(account, request.phase)
    formulas = yield from _typeset(working if request.worked else working._replace(lines=[]))
    names = tables_for(account, request.phase)
    name = str(request.table) if request.table in names else names[0]
    return Page(request, working, formulas, account, name, TABLES[name](account, request.phase))


def _typeset(working: Working) -> Work[list[list[Typeset]]]:
    t = theme()
    lines = [[(rule, t.muted if working.lines else t.ink)] for rule in working.rules] + [[]]
    for line in working.lines:
        result = [(f"= {line.result}", t.accent)] if line.result else []
        lines.append([(line.working, t.ink), *result])
    formulas = []
    for parts in lines:
        yield Progress("Typesetting", 0.0)
        formulas.append([typeset(*part) for part in parts])
    return formulas
