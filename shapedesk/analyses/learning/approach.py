"""Which methods measure, and which classifier decides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from shapedesk.analyses.comparing.distances import can_compare
from shapedesk.analyses.framework.study_parameters import CLASSIFIER
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.wording import listed
from shapedesk.methods.registry import AUTO, AUTO_TITLE, METHODS, TANGENTS, method_named
from shapedesk.project.item import Item
from shapedesk.project.study import Study
from shapedesk.statistics.classifier import Hyperparameters

# A method with less of the weight than this goes unmentioned.
_WORTH_NAMING = 0.05


@dataclass(frozen=True)
class Approach:
    method: str
    classifier: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, method: str = AUTO, classifier: str | None = None, parameters: Mapping[str, Any] | None = None
    ) -> "Approach":
        method = method if method == AUTO else method_named(TANGENTS.get(method, method)).name
        classifier = CLASSIFIER.checked(classifier) or ("kernel" if method == AUTO else "knn")
        return cls(method, classifier, dict(parameters or {}))

    @classmethod
    def for_study(cls, study: Study) -> "Approach":
        """Only the kernel classifier can weigh size against shape."""
        return cls.of(
            study.method, study.classifier or ("kernel" if study.counts_size else None), study.parameters
        )

    @property
    def title(self) -> str:
        return AUTO_TITLE if self.method == AUTO else METHODS[self.method].title

    def methods(self, items: Sequence[Item], upright: bool) -> dict[str, dict[str, Any]]:
        """The methods to measure with, and the parameters that each is given."""
        if self.method != AUTO:
            return {self.method: dict(self.parameters)}
        declared = {
            name: {each.name for each in METHODS[name].parameters} for name in candidates(items, upright)
        }
        for name in self.parameters.keys() - set().union(*declared.values()):
            raise ShapedeskError(
                f"None of the methods that auto combines has the parameter {name}. Name a method."
            )
        # The elastic distance sees which face is up. Pieces are found more steadily on both faces together,
        # and currents are there for the broad form, which noise on the edge cannot hide.
        usual: dict[str, dict[str, Any]] = {"currents": {"mesh": 12}}
        if all(item.outline.closed for item in items):
            usual["contour-fragments"] = {"mirror": True}
        return {
            method: usual.get(method, {})
            | {name: value for name, value in self.parameters.items() if name in names}
            for method, names in declared.items()
        }

    def sentence(self, choices: Sequence[Hyperparameters]) -> str:
        """What was chosen, on average if there were several training parts."""
        shares: dict[str, float] = {}
        for choice in choices:
            for method, share in choice.shares.items():
                shares[method] = shares.get(method, 0) + share / len(choices)
        ranked = sorted(shares, key=lambda method: -shares[method])
        if self.classifier == "knn":
            ks = [choice.k for choice in choices if ranked[0] in choice.shares]
            k = max(ks, key=ks.count)
            voters = "the nearest neighbour deciding" if k == 1 else f"the {k} nearest neighbours voting"
            return f"{'Most often chose' if len(choices) > 1 else 'Chose'} {ranked[0]}, with {voters}."
        if len(ranked) == 1:
            return f"Used kernel ridge on {ranked[0]}."
        named = [f"{method} ({shares[method]:.0%})" for method in ranked if shares[method] >= _WORTH_NAMING]
        return (
            f"Weighed {len(ranked)} ways of comparing on the training objects, and relied on {listed(named)}."
        )


def for_parallels(shares: Mapping[str, float]) -> dict[str, float]:
    """The shares that count, with that of contour fragments passed on evenly to the other methods.

    They see the grain of a tracing, by which an object from another source would have nothing close.
    """
    kept = dict(shares)
    if others := [name for name in shares if name in METHODS and name != "contour-fragments"]:
        spare = kept.pop("contour-fragments", 0) / len(others)
        kept |= {name: kept[name] + spare for name in others}
    return {name: share for name, share in kept.items() if share}


def candidates(items: Sequence[Item], upright: bool) -> list[str]:
    """What auto combines: one quick method for each way of seeing a shape. No class has a say in this."""
    # Fixed ends mean something only where the curves have ends, or the objects have a top.
    has_ends = upright or not all(item.outline.closed for item in items)
    wanted = ["contour-fragments", "curvature", "srvf-closed", *["srvf-open"] * has_ends, "currents"]
    return [method for method in wanted if can_compare(method, items)]
