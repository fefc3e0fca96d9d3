"""A look that is built for a slide, while the one in the Train tab is hidden."""

import pytest

from explorer.gui.looks.host import LookHost
from explorer.gui.looks.registry import LOOKS
from explorer.gui.widgets.panel_style import PanelStyle
from tests.gui.driver import pixels


def copy_of(app, name):
    original = app.look(LOOKS[name].title)
    app.tab("Texts")
    host = LookHost(app.state, PanelStyle(slide=True))
    app.qtbot.addWidget(host)
    host.resize(700, 500)
    host.show()
    app.settle()
    assert not original.isVisible()
    return host


@pytest.mark.parametrize("name", LOOKS)
def test_the_copy_follows_the_run(app, name):
    app.seek(5)
    host = copy_of(app, name)
    before = pixels(host)
    app.seek(60)
    assert (pixels(host) != before).any()


@pytest.mark.parametrize(("name", "mark"), [("step", "preview"), ("sentence", "typed_text")])
def test_the_map_is_marked_until_the_last_copy_is_hidden(app, name, mark):
    app.seek(5)
    host = copy_of(app, name)
    assert getattr(app.state.scene, mark) is not None
    app.tab("Train")
    app.tab("Texts")
    assert getattr(app.state.scene, mark) is not None
    host.hide()
    assert getattr(app.state.scene, mark) is None
