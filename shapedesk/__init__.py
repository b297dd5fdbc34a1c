"""Classify things by their outlines. `__init__.pyi` lists the Python interface, and all else is private."""

import lazy_loader

__version__ = "0.1.0"

# Loaded on first use, so that `shapedesk --help` stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
