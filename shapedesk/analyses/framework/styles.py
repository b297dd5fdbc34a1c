"""The styles of a project's classes and of its references' classes together."""

from collections.abc import Iterable

from shapedesk.figures.palette import ClassStyle, class_styles


def styles_with(own: Iterable[str | None], borrowed: Iterable[str | None]) -> dict[str | None, ClassStyle]:
    """The project's classes are listed first. A borrowed class keeps its look once an object is given it."""
    ours, theirs = class_styles(own), list(filter(None, class_styles(borrowed)))
    labels = [*(label for label in ours if label not in theirs), *theirs]
    return ours | dict(zip(labels, class_styles(map(str, range(1, len(labels)))).values(), strict=True))
