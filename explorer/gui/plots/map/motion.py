"""When the map eases to a new picture, from where, and for how long."""

from dataclasses import replace

from PySide6.QtCore import QObject

from explorer.experiment.snapshot import Snapshot
from explorer.gui.plots.map.plot import Drawn, MapPlot
from explorer.gui.state.player import Player

_STEP_SECONDS = 0.5
_GLIDE_SECONDS = 0.7
_MISTAKE_SECONDS = 0.9
"""How long a mistake that was asked for is seen before it is mended."""
_SLOW_STEPS_A_SECOND = 8
_MOST_EASED = 200_000


class MapMotion(QObject):
    def __init__(self, plot: MapPlot, player: Player) -> None:
        super().__init__(plot)
        self._plot, self._player = plot, player
        self._mistake: int | None = None
        player.found_mistake.connect(self._expect_mistake)

    def show(self, new: Snapshot | None) -> None:
        plot, player, old = self._plot, self._player, self._plot.snapshot
        pace = player.rate
        plot.shows_step = not player.playing or pace <= _SLOW_STEPS_A_SECOND
        plot.shows_step &= not (plot.on_slide and new and new.step == new.last_step)
        plot.shows_shared_words &= plot.shows_step and not player.playing
        if new is old:
            return plot.show_map(new)
        if old is None or new is None or len(new.map_layout.rows) > _MOST_EASED:
            plot.shows_shared_words = False
            return plot.show_map(new)

        same_run = new.map_layout is old.map_layout and new.plan is old.plan
        mistake = same_run and new.step == self._mistake
        stepped = same_run and abs(new.step - old.step) <= 1 and plot.shows_step
        # A setting that moves the texts of a map with moving texts is followed at once.
        rearranged = (
            new.map_layout is not old.map_layout and new.dataset.source is old.dataset.source
        )
        rearranged &= len(new.map_layout.rows) == len(old.map_layout.rows)
        origin = plot.drawn() if mistake or stepped or rearranged else None
        plot.shows_shared_words = not player.playing and (
            mistake or (stepped and new.step >= old.step)
        )
        plot.show_map(new)
        if origin is None:
            if same_run and not player.playing:
                plot.zoom.stop()  # A jump through the run takes its scale with it.
            return None
        if rearranged:
            return plot.glide.begin(origin._replace(field=None), _GLIDE_SECONDS)
        if mistake and new.movement and new.movement.before:
            self._mistake, (picture, wrong) = None, new.movement.before
            origin = Drawn(plot.pixels_of(picture.points), picture.field, wrong)
        if origin.field is None and not old.picture.bent and (field := new.picture.field):
            zero = replace(field, slopes=0 * field.slopes, offsets=0 * field.offsets)
            origin = origin._replace(field=zero)
        seconds = min(_STEP_SECONDS, 0.8 / pace) if player.playing else _STEP_SECONDS
        return plot.glide.begin(origin, seconds, _MISTAKE_SECONDS if mistake else 0.0)

    def _expect_mistake(self, step: int) -> None:
        self._mistake = step
