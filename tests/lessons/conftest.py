from tests.gui.conftest import app, themed

__all__ = ["app", "themed"]
