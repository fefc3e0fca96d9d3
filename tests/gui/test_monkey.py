"""A short run by default. For a long one: MONKEY_SEEDS=0-99 MONKEY_ACTIONS=1000 pytest -k monkey"""

import os

import pytest

from explorer.reading import public
from tests.gui.monkey import Monkey

FIRST, LAST = map(int, os.environ.get("MONKEY_SEEDS", "0-2").split("-"))
ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "250"))
BURST = 50


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_the_monkey_breaks_nothing(app, qtbot, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(public, "fetch", lambda name: pytest.fail("The monkey must not download"))
    monkeypatch.chdir(tmp_path)
    monkey = Monkey(app, seed, tmp_path)
    try:
        for _ in range(ACTIONS // BURST):
            with qtbot.captureExceptions() as errors:
                monkey.burst(BURST)
                if not errors:
                    monkey.check()
            if errors:
                raise errors[0][1]
        app.player.play()
        monkey.answerer.start()
        assert any(app.window.close() for _ in range(100))
    finally:
        monkey.answerer.stop()
        print("The last actions:", *monkey.log, sep="\n")
