"""The classifier as a scikit-learn estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from shapedesk.analyses.comparing.arrays import Outlines, as_items
from shapedesk.analyses.learning.approach import Approach
from shapedesk.analyses.learning.examples import Examples
from shapedesk.analyses.learning.measuring import Measurer
from shapedesk.core.errors import ShapedeskError
from shapedesk.core.progress import QUIET
from shapedesk.methods.registry import AUTO, Settings
from shapedesk.project.edit import Collection
from shapedesk.statistics.classifier import ClassProbabilities
from shapedesk.statistics.sample import Sample


class ShapeClassifier(ClassifierMixin, BaseEstimator):
    """Classify outlines by their shape. Every choice and every fit uses the training outlines alone.

    Parameters
    ----------
    method
        "auto" weighs the quick methods. Any name that `shapedesk methods` lists uses that method alone.
    classifier
        "knn" or "kernel". The default is "kernel" for "auto", and "knn" for any other method.
    parameters
        The method's parameters by name, such as ``{"mirror": True}``.
    closed
        Whether arrays are closed outlines, or else open curves. An `Outline` knows which it is.
    upright
        Whether the outlines stand the right way up, so that they are not rotated to fit.
    either_face
        Whether either face may be up, so that a mirror image counts as the same shape.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The classes, in the order of the columns of `predict_proba`.
    method_weights_ : dict
        How much each method counts.
    """

    def __init__(
        self,
        method: str = AUTO,
        classifier: str | None = None,
        parameters: Settings | None = None,
        closed: bool = True,
        upright: bool = False,
        either_face: bool = False,
    ) -> None:
        self.method = method
        self.classifier = classifier
        self.parameters = parameters
        self.closed = closed
        self.upright = upright
        self.either_face = either_face

    def fit(self, X: Outlines, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the classes.

        Parameters
        ----------
        X
            Each an `Outline`, or an (n, 2) array of x and y with y up. They may differ in n.
        y
            The class of each outline.
        groups
            What each outline belongs to, such as its grave. A group is left out whole while settings are
            chosen and probabilities are calibrated.

        Returns
        -------
        ShapeClassifier
            The estimator itself.
        """
        items, labels = as_items(X, self.closed), column_or_1d(y)
        check_consistent_length(items, labels, groups)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        digests = [item.outline.digest for item in items]
        if len(classes) < 2 or len(set(digests)) < 2:
            raise ShapedeskError("There must be different outlines in at least two classes.")
        blocks = digests if groups is None else column_or_1d(groups).tolist()
        sample = Sample.of(list(map(str, numbers)), zip(digests, blocks, numbers, strict=True), blocks)

        collection = Collection(settings={"upright": self.upright, "either_face": self.either_face})
        approach = Approach.of(self.method, self.classifier, self.parameters)
        self._measurer = Measurer(collection, approach, Examples(items, sample), QUIET)
        self._model = self._measurer.learner(QUIET)(np.arange(len(items)))
        self._choice = self._model.choose()
        self.classes_, self.method_weights_ = classes, dict(self._choice.shares)
        return self

    def predict(self, X: Outlines) -> np.ndarray:
        """The class of each outline in `X`."""
        numbers = self._probabilities(X).predicted
        return self.classes_[numbers]

    def predict_proba(self, X: Outlines) -> np.ndarray:
        """Calibrated probabilities, with a row for each outline in `X` and a column for each class."""
        return self._probabilities(X).probabilities

    def _probabilities(self, outlines: Outlines) -> ClassProbabilities:
        check_is_fitted(self)
        items, measurer = as_items(outlines, self.closed), self._measurer
        if not items:
            raise ShapedeskError("There are no outlines to classify.")
        return ClassProbabilities.stacked(
            self._model.predict_proba(self._choice, measurer.for_model(items[block], QUIET))
            for block in measurer.blocks(len(items))
        )
