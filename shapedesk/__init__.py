"""Classify things by their outlines."""

__version__ = "0.1.0"
