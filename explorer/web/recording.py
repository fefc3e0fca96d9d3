"""One run, recorded at some of its steps as all that the page shows."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from explorer.arrays import Floats, Indices, evenly_spread
from explorer.charts import round_top
from explorer.corpus.corpus import Part
from explorer.engine.settings import METRIC_NAMES
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.snapshot import Snapshot
from explorer.explain.class_styles import rival_styles, sign_styles
from explorer.explain.notation import USUAL
from explorer.explain.scores import headline, place_in_run, score_text
from explorer.explain.step.chain import label_sentence, links_of
from explorer.export.frames import steps_shown
from explorer.web.document import PALETTE, Data, Shared
from explorer.web.ground import axis_of, ground_of
from explorer.web.sentence import sentence_of
from explorer.wording import figure, one_line
from explorer.work import Progress, Work

GRID = 400
"""A text's place is a whole number up to this, along each side of the map."""
_MOST_TEXTS = 600
_MOST_CHARACTERS = 300
_MOST_CLASSES, _WORDS = 6, 6
_CURVE_POINTS = 80
_DOING = "Recording the runs"


class Recorder:
    """The runs of one page share their texts, and much else."""

    def __init__(self) -> None:
        self.shared, self._cache = Shared(), RunCache()
        self.work = 0.0
        """About how many seconds the runs so far took, counted rather than timed."""
        self._texts: dict[object, tuple[Indices, int]] = {}
        self._grounds: dict[object, int] = {}
        self.last: Snapshot | None = None

    def record(
        self, experiment: Experiment, points: Iterable[Fraction], later_frames: int | None
    ) -> Work[Data]:
        """It includes the `points`, in epochs. With `later_frames` None, it has few others."""
        dataset = yield from self._cache.dataset(experiment)
        plan = experiment.plan(dataset.trainable())
        steps = {min(plan.step_at(point), plan.last_step) for point in points} | {0, plan.last_step}
        if later_frames:
            steps.update(steps_shown(plan.last_step, later_frames))
        frames, places = list[Data](), np.zeros((2, 1), int)
        for step in sorted(steps):
            yield Progress(_DOING, 0.0)
            frame = yield from self._cache.frame(experiment, plan.epochs_at(step))
            if (snapshot := frame.snapshot) is None:
                raise Refusal(frame.dataset.trouble)
            if frames and snapshot.step == frames[-1]["step"]:
                break  # The run has stopped early.
            shown, texts = self._shown(snapshot)
            before, places = places, _on_grid(snapshot, shown)
            frames.append(self._frame(snapshot, shown, places - before))
            self.work += 1e-3 + 2e-8 * snapshot.multiplications
            self.last = snapshot
        assert snapshot is not None
        self.work += 1e-5 * snapshot.step * (4 if snapshot.network else 1)
        self.work += 1e-6 * snapshot.multiplications
        return {
            "title": snapshot.trained.title,
            "texts": texts,
            "frames": {name: [frame[name] for frame in frames] for name in frames[0]},
            "curves": _curves(snapshot, self.shared),
            "sentence": sentence_of(snapshot, self.shared),
        }

    def _shown(self, snapshot: Snapshot) -> tuple[Indices, int]:
        """Which of the map's texts the page has. The map never has test texts."""
        dataset, rows = snapshot.dataset, snapshot.map_layout.rows
        key = dataset, snapshot.map_layout.focus
        if key not in self._texts:
            shown = np.sort(evenly_spread(np.arange(len(rows))).argsort()[:_MOST_TEXTS])
            styles, some = rival_styles(snapshot), rows[shown].tolist()
            caption = ""
            if len(shown) < len(rows):
                caption = (
                    f"The map shows a fixed sample of {len(shown):,} of the {len(rows):,} texts."
                )
            if snapshot.picture.piles and not snapshot.picture.texts_move:
                caption += " Texts at one place hide each other, and a number says how many."
            texts = {
                "words": self.shared(
                    [one_line(dataset.corpus.texts[row], _MOST_CHARACTERS) for row in some]
                ),
                "classes": dataset.truth_on_map[shown].tolist(),
                "held": (dataset.parts[some] == Part.VALIDATION).astype(int).tolist(),
                "styles": [[one_line(s.name, 40), PALETTE.class_colour(s), s.slot] for s in styles],
                "caption": caption,
            }
            self._texts[key] = shown, self.shared(texts)
        return self._texts[key]

    def _frame(self, snapshot: Snapshot, shown: Indices, moves: Indices) -> Data:
        rows, measures, metric = snapshot.map_layout.rows[shown], snapshot.measures, snapshot.metric
        parts = {"training": measures.training, "validation": measures.validation}
        return {
            "step": snapshot.step,
            "epochs": float(snapshot.plan.epochs_at(snapshot.step)),
            "place": self.shared(place_in_run(snapshot)),
            "headline": self.shared(headline(snapshot)),
            "loss": [figure(scores.loss) for scores in parts.values() if scores],
            "score": [score_text(scores.by(metric), metric) for scores in parts.values() if scores],
            "ground": self._ground(snapshot),
            "x": moves[0].tolist(),
            "y": self.shared(moves[1].tolist()),
            "wrong": np.diff(np.flatnonzero(snapshot.wrong[shown]), prepend=0).tolist(),
            "ringed": self.shared(np.flatnonzero(np.isin(rows, snapshot.batch_rows[:50])).tolist()),
            "words": self._strongest(snapshot),
            "zeros": f"{snapshot.zeros:,} of {snapshot.model.size:,} weights are 0",
            "line": self._line(snapshot),
        }

    def _ground(self, snapshot: Snapshot) -> int:
        picture = snapshot.picture
        # While the texts move, the ground changes only with the view and the loss.
        key = snapshot.map_layout, picture.bounds, picture.shaded, picture.margins
        if not picture.texts_move or key not in self._grounds:
            self._grounds[key] = self.shared(ground_of(picture, snapshot.dataset.styles))
        return self._grounds[key]

    def _strongest(self, snapshot: Snapshot) -> list[object]:
        if snapshot.network:
            return []
        problem, found = snapshot.problem, list[object]()
        for index, style in enumerate(snapshot.dataset.styles[:_MOST_CLASSES]):
            column = 0 if problem.shares_a_column else index
            sign = -1 if problem.shares_a_column and not index else 1
            features = snapshot.strongest(index, _WORDS)
            weights = snapshot.weights[features, column].tolist()
            kept = [
                (at, weight)
                for at, weight in zip(features, weights, strict=True)
                if sign * weight > 0
            ]
            found.append([
                self.shared([one_line(style.name, 40), PALETTE.class_colour(style)]),
                [self.shared(one_line(problem.features[at], 40)) for at, _ in kept],
                [figure(weight, signed=True) for _, weight in kept],
                [_brief(abs(weight)) for _, weight in kept],
            ])  # fmt: skip
        return found

    def _line(self, snapshot: Snapshot) -> Data | None:
        if (line := snapshot.line) is None or snapshot.record is None:
            return None
        names, values = zip(
            *links_of(snapshot, line, snapshot.record.step, USUAL, rounded=True), strict=True
        )
        scored = one_line(snapshot.problem.columns[line.column], 30)
        about = [label_sentence(snapshot, line, USUAL)]
        if line.batch_size > 1:
            about.append(f"This is the first of {line.batch_size:,} texts in the batch.")
        about.append(f"The numbers are for the class “{scored}”, before the update.")
        pieces = line.pieces[:120]
        return {
            "about": self.shared(" ".join(about)),
            "pieces": self.shared([piece.text for piece in pieces]),
            "amounts": [_brief(piece.amount or 0) for piece in pieces],
            "colours": self.shared(
                [*map(PALETTE.class_colour, sign_styles(snapshot, line.column))]
            ),
            "names": self.shared(names),
            "values": values,
        }


def _brief(amount: float) -> float:
    """For the length of a bar or the depth of a tint."""
    return float(f"{amount:.2g}") if math.isfinite(amount) and abs(amount) >= 0.005 else 0


def _on_grid(snapshot: Snapshot, shown: Indices) -> Indices:
    left, right, bottom, top = snapshot.picture.bounds
    shares = (snapshot.picture.points[:, shown] - [[left], [bottom]]) / [
        [right - left],
        [top - bottom],
    ]
    return np.asarray((np.nan_to_num(shares).clip(0, 1) * GRID).round(), int)


def _curves(snapshot: Snapshot, shared: Shared) -> Data:
    samples = snapshot.curves_so_far()
    samples = samples[
        np.unique(np.linspace(0, len(samples) - 1, _CURVE_POINTS).round().astype(int))
    ]
    parts = ["training", *["validation"] * bool(snapshot.measures.validation)]
    field = "accuracy" if snapshot.metric == "accuracy" else "macro_f1"
    losses = [samples[f"{part}_loss"] for part in parts]
    top, end = (
        round_top(*(loss[np.isfinite(loss)] for loss in losses)),
        snapshot.plan.settings.epochs,
    )
    scores = {
        "title": METRIC_NAMES[snapshot.metric],
        "ticks": [[at / 4, score_text(at / 4, snapshot.metric)] for at in range(5)],
    }
    return {
        "epochs": shared(samples["epochs"].round(4).tolist()),
        "end": end,
        "x": shared(axis_of(0, end, "epoch")),
        "loss": {
            "top": top,
            "y": shared(axis_of(0, top, "loss", 5)),
            "lines": [*map(_thinned, losses)],
        },
        "score": {
            "top": 1,
            "y": shared(scores),
            "lines": [_thinned(samples[f"{part}_{field}"]) for part in parts],
        },
    }


def _thinned(values: Floats) -> list[float | None]:
    return [float(f"{value:.3g}") if math.isfinite(value) else None for value in values.tolist()]
