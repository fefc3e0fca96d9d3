from tests.gui.conftest import app

__all__ = ["app"]
