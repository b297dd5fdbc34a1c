"""A prediction in words, the same in the window, at the command line and on paper."""

import math

from shapedesk.analyses.learning.prediction import Estimate, Prediction
from shapedesk.core.wording import listed
from shapedesk.project.item import Item

NOTHING_CLOSE, FITS_MANY = "Nothing close", "Fits many types"
EXPLANATIONS = {
    NOTHING_CLOSE: "It is unlike any class that you have. These chances hold only if it is one of them.",
    FITS_MANY: "Too little of its shape is left to tell them apart.",
}


def caution(prediction: Prediction) -> str:
    """Why a prediction should not be accepted without a look, if there is a reason."""
    if prediction.nothing_close:
        return NOTHING_CLOSE
    return FITS_MANY if prediction.fit and prediction.fit.fits_many else ""


def percent(chance: float) -> str:
    """Rounded down, so that nothing is called certain, and 90% is never less than 90%."""
    return f"{min(int(100 * chance), 99) or '<1'}%"


def estimates(item: Item, prediction: Prediction) -> list[str]:
    """The whole vessel's height and capacity, with their ranges, where they are known in true units."""
    if not (fit := prediction.fit):
        return []
    known = [("Height", fit.height if item.scale else None, item.unit), ("Capacity", fit.capacity, "l")]
    return [_estimate_text(name, estimate, unit) for name, estimate, unit in known if estimate]


def grounds(prediction: Prediction) -> str:
    """What a fragment was matched by."""
    return f"Matched by {listed(prediction.fit.used)}." if prediction.fit and prediction.fit.used else ""


def catalogue_entry(item: Item) -> str:
    cells = {**item.columns, **({"note": item.note} if item.note else {})}
    return "  ·  ".join(" ".join(f"{name}: {text}".split()) for name, text in cells.items())


def _estimate_text(name: str, estimate: Estimate, unit: str) -> str:
    places = max(1 - math.floor(math.log10(estimate.value)), 0) if estimate.value > 0 else 0
    value, low, high = (f"{each:,.{places}f}" for each in estimate)
    return f"{name} about {value} {unit}" + f" ({low} to {high})" * (low != high)
