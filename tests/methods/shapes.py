"""Shapes for the tests of the methods."""

import numpy as np

from shapedesk.analyses.comparing.distances import distances
from shapedesk.geometry.outline import Landmark, Outline
from shapedesk.geometry.start import as_complex, as_points
from shapedesk.project.item import Item


def circle(count=240):
    return np.exp(2j * np.pi * np.arange(count) / count)


def closed(curve, **landmarks):
    marks = [Landmark(name, place.real, place.imag) for name, place in landmarks.items()]
    return Outline.of(as_points(np.asarray(curve, complex)), True, marks)


def opened(curve):
    return Outline.of(as_points(np.asarray(curve, complex)), False)


def curve_of(outline):
    return as_complex(outline.points)


def blob(seed, count=240):
    """A smooth shape with no symmetry."""
    waves = np.arange(2, 7)[:, None]
    amounts = np.random.default_rng(seed).normal(size=(5, 2)) @ [1, 1j]
    return closed(
        circle(count) * np.exp((0.3 * amounts[:, None] / waves * circle(count) ** waves).real.sum(axis=0))
    )


def ellipse(ratio, count=240):
    return closed(circle(count).real + 1j * ratio * circle(count).imag)


def vase(belly, neck):
    """Upright and exactly symmetric, with corners at its rim and foot."""
    height = np.linspace(0, 2, 90)
    width = 0.25 + belly * np.exp(-8 * (height - 0.9) ** 2) + neck * np.maximum(height - 1.5, 0)
    return closed(np.r_[width + 1j * height, (-width + 1j * height)[::-1]])


def arc(turning, count=400):
    """An open piece of a circle, of length 1, whose tangent runs from -turning / 2 to turning / 2."""
    return opened(np.exp(1j * turning * np.linspace(-0.5, 0.5, count)) / (1j * turning))


def moved(outline, factor=1, offset=0, first=0, backwards=False):
    curve = np.roll(curve_of(outline), -first)[:: -1 if backwards else 1] * factor + offset
    marks = {name: complex(x, y) * factor + offset for name, x, y in outline.landmarks}
    return Outline.of(as_points(curve), outline.closed, [(name, z.real, z.imag) for name, z in marks.items()])


def turned_over(outline):
    """The mirror image as it would be traced: elsewhere, from another first point, with its arc the same."""
    names = {"start": "end", "end": "start"}
    marks = [(names.get(name, name), 5 - 2 * x, 2 * y) for name, x, y in outline.landmarks]
    points = np.roll(outline.points, 17 * outline.closed, axis=0) * (-2, 2) + (5, 0)
    return Outline.of(points, outline.closed, marks)


def hook(seed, reach=0.5):
    """One of a kind that plainly has a left and a right: an L, with a bump on its longer arm."""
    corners = np.array([0, 1 + reach, 1 + reach + 0.4j, 0.4 + 0.4j, 0.4 + 1.6j, 0.8 + 2j, 0.4 + 2.4j, 3j])
    return closed(corners + np.random.default_rng(seed).normal(0, 0.02, (len(corners), 2)) @ [1, 1j])


def items_of(outlines):
    return [Item(f"shape {number}", outline) for number, outline in enumerate(outlines)]


def matrix(project, method, outlines, **parameters):
    return distances(project, method, parameters, rows=items_of(outlines)).matrix


def distance(project, method, first, second, **parameters):
    return matrix(project, method, [first, second], **parameters)[0, 1]


def gap(points, outline, turn=0.0):
    """The Hausdorff distance, in radii, between a closed polygon and an outline turned by some degrees."""
    import shapely

    def ring(curve):
        line = shapely.LinearRing(as_points(curve))
        even = shapely.get_coordinates(
            shapely.line_interpolate_point(line, np.arange(1000) / 1000, normalized=True)
        )
        centre = as_complex(even).mean()
        return shapely.LinearRing(as_points((curve - centre) / as_complex(even).std()))

    return ring(as_complex(points)).hausdorff_distance(
        ring(curve_of(outline) * np.exp(1j * np.radians(turn)))
    )
