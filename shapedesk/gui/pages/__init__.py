"""The pages, in the order of the work. Each is imported only when it is needed."""

from importlib import import_module
from typing import Any

# For each page, its icon and what it is for.
PAGES = {
    "Collection": ("view-grid-outline", "See every object, and give classes"),
    "Outline": ("vector-polyline-edit", "Check and correct the outlines"),
    "Classify": ("tag-search-outline", "Propose a class for each object that has none"),
    "Evaluate": ("chart-box-outline", "See how well shape tells the classes apart"),
    "Explore": ("chart-scatter-plot", "Shape space, mean shapes, trees and distances"),
    "Morph": ("transition", "Watch one shape turn into another"),
}


def page_class(name: str) -> Any:
    return getattr(import_module(f"{__name__}.{name.lower()}.page"), f"{name}Page")
