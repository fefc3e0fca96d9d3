"""Saved weights along a run, in bounded memory, so that any step is a short replay away."""

from explorer.engine.weights import Weights

_BYTES = 48_000_000
_MOST = 2000


class Checkpoints:
    """Weights at least `gap` steps apart. When they fill their room, every other one goes."""

    def __init__(self, weights: Weights, gap: int) -> None:
        self._gap = gap
        self._room = min(_MOST, _BYTES // max(1, weights.stored.nbytes))
        self._kept: list[tuple[int, Weights]] = []

    def __len__(self) -> int:
        return len(self._kept)

    def offer(self, step: int, weights: Weights) -> None:
        if not self._room or step < (self._kept[-1][0] if self._kept else 0) + self._gap:
            return
        self._kept.append((step, weights.copy()))
        if len(self._kept) > self._room:
            self._kept = self._kept[1::2]
            self._gap *= 2

    def latest_before(self, step: int) -> tuple[int, Weights] | None:
        return next((kept for kept in reversed(self._kept) if kept[0] < step), None)
