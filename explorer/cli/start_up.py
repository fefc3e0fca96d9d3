"""Keeping the start and the end of a command short."""

import atexit
import gc
import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

_UNUSED_IN_NUMPY = ("f2py", "testing")


def shorten_start_and_end() -> None:
    """Call this before NumPy is imported."""
    # Nothing here gains from more, and waiting BLAS threads take a core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Loading libraries makes many objects and no garbage, so collecting would only slow the start.
    gc.set_threshold(200_000)
    # The system takes back all memory at the end, so Python need not look for garbage then.
    atexit.register(gc.freeze)
    if "numpy" not in sys.modules:
        _defer_unused_parts_of_numpy()


def _defer_unused_parts_of_numpy() -> None:
    """SciPy copies all of NumPy's names, which would load these large packages for nothing."""
    import numpy as np

    for name in _UNUSED_IN_NUMPY:
        spec = None if name in vars(np) else find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)
