"""Classify things by their outlines. These names are the Python interface, and all else is private."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `shapedesk --help` stays quick.
_HOMES = {
    "ShapedeskError": "core.errors",
    "Progress": "core.progress",
    "Outline": "geometry.outline",
    "Project": "project.project",
    "Edit": "project.edit",
    "ImportOptions": "workflows.importing.options",
    "import_files": "workflows.importing.run",
    "assign": "workflows.labels",
    "distances": "workflows.compare",
    "classify": "workflows.classifying.classify",
    "evaluate": "workflows.classifying.evaluate",
    "rank_methods": "workflows.classifying.evaluate",
    "learning_curve": "workflows.classifying.evaluate",
    "find_parallels": "workflows.classifying.parallels",
    "look_up": "workflows.classifying.parallels",
    "view_groups": "workflows.groups",
    "save_result": "workflows.classifying.output",
    "export_expert_test": "workflows.classifying.expert",
    "score_expert_test": "workflows.classifying.expert",
    "mean_shapes": "workflows.exploring.means",
    "morph_series": "workflows.exploring.morphing",
    "shape_space": "workflows.exploring.space",
    "object_distances": "workflows.exploring.matrix",
    "class_distances": "workflows.exploring.matrix",
    "class_tree": "workflows.exploring.matrix",
    "method_agreement": "workflows.exploring.matrix",
    "find_groups": "workflows.exploring.clusters",
    "class_differences": "workflows.exploring.differences",
    "allometry": "workflows.exploring.sizes",
    "discriminant_analysis": "workflows.exploring.discriminants",
    "harmonic_power": "workflows.exploring.harmonics",
    "shape_variables": "workflows.exploring.tables",
    "save_table": "workflows.exploring.output",
    "save_chart": "workflows.exploring.output",
    "write_report": "workflows.exploring.report",
    "export_objects": "workflows.export",
    "export_outlines": "workflows.export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'shapedesk' has no attribute {name!r}")
    return getattr(import_module(f"shapedesk.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
