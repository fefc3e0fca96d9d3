"""The rows that are compared, and what is said of them."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.engine.optimisers import OPTIMISERS
from explorer.experiment.assessment import Assessment, mcnemar
from explorer.explain.comparison.pins import (
    NOISE,
    Outcome,
    Recipe,
    differing_settings,
    level_with,
    pooled,
)
from explorer.explain.notation import notation_of
from explorer.gui.phrasing import brief, counted, one_line, setting_value
from explorer.learners.catalogue import LEARNERS

NOW, BASELINE = "Now", "Baseline"


class Row(NamedTuple):
    key: str
    """A pin's letter, `NOW` or `BASELINE`."""
    words: str
    colour: str
    recipe: Recipe | None = None
    outcome: Outcome | None = None
    validation: Assessment | None = None
    folds: Sequence[Assessment] = ()

    @property
    def title(self) -> str:
        return f"{self.key}: {self.words}"


def _distinct(rows: Sequence[Row]) -> list[Row]:
    """Without the model in use, if it is one of the other rows."""
    kept = [
        row.recipe.in_place_of(now.recipe.experiment) == now.recipe.experiment
        and row.recipe.point == now.recipe.point
        for now in rows
        if now.key == NOW and now.recipe
        for row in rows
        if row is not now and row.recipe
    ]
    return [row for row in rows if not (row.key == NOW and any(kept))]


def judged(rows: Sequence[Row]) -> list[tuple[Row, Assessment]]:
    """The rows that can be compared, all on the same texts: the folds', once there are any."""
    rows = _distinct(rows)
    if any(row.folds for row in rows):
        return [(row, pooled(row.folds)) for row in rows if row.folds]
    return [(row, row.validation) for row in rows if row.validation]


_PHRASES = {
    "loss": "{} loss",
    "penalty": "{} penalty",
    "output": "{}",
    "strength": "λ = {}",
    "learning_rate": "η = {}",
    "batch_size": "batches of {}",
    "epochs": "{} epochs",
    "add_k": "k = {}",
    "momentum": "β = {}",
    "hidden": "{} hidden units",
    "activation": "{}",
    "schedule": "{} schedule",
}


def described(recipe: Recipe, among: Sequence[Recipe], notation: object, texts: int) -> str:
    """Its learner, and whatever sets it apart from the others."""
    settings = recipe.experiment.settings
    own = notation_of(notation, texts, plain=recipe.experiment.plain)
    words = ["SGD" if settings.learner == "sgd" else LEARNERS[settings.learner].title]
    for name in differing_settings(settings, [other.experiment.settings for other in among]):
        value, plain = own.setting(name, getattr(settings, name)), name.replace("_", " ")
        if name == "optimiser":
            words[0] = OPTIMISERS[value].title
        elif (name, value) == ("hidden", 0):
            words.append("linear")
        elif name == "average":
            words.append("averaged" if value else "not averaged")
        elif value in (None, "", "none", ()) or value is False:
            words.append(f"no {plain}")
        elif name == "word_lists":
            words.append(counted(len(value), "word list"))
        elif value is True:
            words.append(plain)
        else:
            phrase = own.plain(_PHRASES.get(name, f"{plain} {{}}"))
            words.append(phrase.format(one_line(setting_value(value), 30)))
    if settings.learner == "sgd":
        if changes := recipe.experiment.interventions:
            words.append(f"changed at step {', '.join(f'{change.step:,}' for change in changes)}")
        if recipe.untrained:
            words.append("not trained yet")
        elif recipe.point < settings.epochs:
            words.append(f"at epoch {brief(float(recipe.point), 3)}")
    return ", ".join(words)


def ranking(rows: Sequence[Row]) -> str:
    """A row is called best only if it beats every other by more than noise."""
    if len(scored := judged(rows)) < 2:
        return ""
    top, found = max(scored, key=lambda pair: pair[1].accuracy)
    rivals = [row for row in _distinct(rows) if row.recipe and not row.recipe.untrained]
    if top.folds and (left := [row.key for row in rivals if not row.folds]):
        return f"Not cross-validated, and so left out below: {', '.join(left)}."
    texts = counted(len(found.right), f"{'cross-validated' if top.folds else 'validation'} text")
    if level := [row.key for row, own in scored if row is not top and level_with(found, own)]:
        return f"No clear winner: {top.key} is within noise of {', '.join(level)} on {texts}."
    others = ", ".join(row.key for row, _ in scored if row is not top)
    return f"{top.key} is best: it beats {others} by more than noise on {texts}."


def verdict(one: str, first: Assessment, other: str, second: Assessment) -> str:
    wins, losses = (first.right & ~second.right).sum(), (second.right & ~first.right).sum()
    if not wins + losses:
        return f"No difference: {one} and {other} get exactly the same texts right."
    p = mcnemar(first.right, second.right)
    counts = (
        f"Of {counted(len(first.right), 'text')}, {one} alone is right on {wins:,}, "
        f"and {other} alone on {losses:,}."
    )
    test = f"(McNemar's test, p = {brief(p, 2)})"
    if p > NOISE:
        return f"Too close to call. {counts} Chance could give such a gap {test}."
    better = one if wins > losses else other
    return f"{better} is better. {counts} Chance would seldom give such a gap {test}."
