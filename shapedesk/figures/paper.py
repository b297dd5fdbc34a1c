"""A blank figure, and a finished one as a file."""

import warnings
from pathlib import Path
from typing import BinaryIO

import matplotlib
from matplotlib.figure import Figure

from shapedesk.core.errors import ShapedeskError
from shapedesk.formats.writing import whole_file

FIGURE_SUFFIXES = (".svg", ".pdf", ".png")

# Set once and not in a context, which two workers drawing at the same time would undo for each other.
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # a class may be called $x$
        "font.size": 9,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
)
warnings.filterwarnings("ignore", "Glyph .* missing from font")


def new_figure(width: float, height: float) -> Figure:
    """The size is in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def render(figure: Figure, target: Path | BinaryIO, suffix: str) -> None:
    figure.savefig(target, format=suffix.removeprefix("."), dpi=300, bbox_inches="tight")


def save_figure(figure: Figure, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in FIGURE_SUFFIXES:
        raise ShapedeskError(f"{path}: a figure's name must end in {', '.join(FIGURE_SUFFIXES)}.")
    with whole_file(path) as draft:
        render(figure, draft, suffix)
