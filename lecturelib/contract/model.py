"""What a user can ask of every model: its settings by name, and a score."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

import numpy as np

from .limits import chunks
from .parameters import Named
from .validation import (
    Array,
    Inputs,
    as_labels,
    as_matrix,
    as_vector,
    column_names,
    same_columns,
    same_length,
    same_names,
    same_order,
)


class NotFittedError(ValueError, AttributeError):
    """A model was asked for something that only `fit` can provide."""


class Model(Named):
    """A method's settings are its dataclass fields; what `fit` learns ends in an underscore."""

    X_: Array
    y_: Array
    predict: Callable[..., Any]
    _estimator_type: ClassVar[str]
    _has_prior: ClassVar[bool] = False  # so it can predict with no data
    _two_classes: ClassVar[bool] = False

    def set_params(self, **params: Any) -> Self:
        """Change settings for the next `fit`."""
        vars(self).update(self._changed(params))
        return self

    @property
    def n_features_in_(self) -> int:
        """How many inputs the model was fitted on. A word or another object counts as one."""
        self._require_fit()
        return self.X_.shape[1] if self.X_.ndim > 1 else 1

    # The checks that `wrappers.py` runs before a model's equations.

    def _inputs(self, X: Inputs) -> Array:
        return as_matrix(X)

    def _targets(self, y: Inputs) -> Array:
        return as_vector(y)

    def _keep(self, X: Inputs, y: Inputs) -> None:
        """Check the training data, and store a copy."""
        self.X_, self.y_ = self._inputs(X).copy(), self._targets(y).copy()
        self._columns = column_names(X)
        for name, setting in self.get_params(deep=False).items() if self._columns else []:
            same_order(setting, name, X)  # such as centres or inducing points
        same_length(self.X_, self.y_)
        if not len(self.y_) and not self._has_prior:
            raise ValueError(f"X and y are empty. {type(self).__name__} needs at least one point.")

    def _require_fit(self) -> None:
        if not hasattr(self, "X_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")

    def _queries(self, X: Inputs) -> Array:
        self._require_fit()
        same_names(X, "X", self._columns, "the model was fitted on")
        X = self._inputs(X)
        if not len(X):
            return self.X_[:0]
        same_columns(X, self.X_, "the training X")
        return X

    def _chunks(self, X: Array) -> Iterator[slice]:
        """The rows of X, in as many pieces as it takes to keep the memory small."""
        return chunks(len(X), len(self.X_))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, RegressorTags, Tags, TargetTags

        tags = Tags(
            self._estimator_type, TargetTags(required=True), requires_fit=not self._has_prior
        )
        if self._estimator_type == "classifier":
            tags.classifier_tags = ClassifierTags(multi_class=not self._two_classes)
        else:
            tags.regressor_tags = RegressorTags()
        return tags


class Regressor(Model):
    _estimator_type = "regressor"

    def score(self, X: Inputs, y: Inputs) -> float:
        """R²: 1 for perfect predictions, 0 for predicting the mean of y."""
        predicted, y = _scored(self, X, y)
        if not np.ptp(y):
            return float(np.allclose(predicted, y, atol=0))
        return float(1 - np.mean((y - predicted) ** 2) / y.var())


class Classifier(Model):
    _estimator_type = "classifier"

    def score(self, X: Inputs, y: Inputs) -> float:
        """The share of labels predicted correctly."""
        predicted, y = _scored(self, X, y)
        return float(np.mean(predicted == y))

    def _targets(self, y: Inputs) -> Array:
        return as_labels(y)


def _scored(model: Model, X: Inputs, y: Inputs) -> tuple[Array, Array]:
    predicted, y = model.predict(X), model._targets(y)
    same_length(predicted, y)
    if not len(y):
        raise ValueError("X and y are empty. A score needs at least one point.")
    return predicted, y
