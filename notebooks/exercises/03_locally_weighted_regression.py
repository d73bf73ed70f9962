"""Exercises of lesson 03, locally weighted regression."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _neighbours(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 1.0, 3.0]), 1.0, 2.0
    for n, bandwidth in [(5, 0.7), (8, 1.5)]:
        yield rng.uniform(-2, 2, n), rng.uniform(-1, 1), bandwidth


@exercise(
    _neighbours,
    hints=[
        "x - query holds all n differences at once.",
        "Square them, divide by 2ℓ², change the sign, and apply np.exp.",
    ],
)
def local_weights(x: Array, query: float, bandwidth: float) -> Array:
    return np.exp(-((x - query) ** 2) / (2 * bandwidth**2))


@local_weights.mistake("you used the distance itself. The exponent needs its square.")
def _distance_not_squared(x: Array, query: float, bandwidth: float) -> Array:
    return np.exp(-np.abs(x - query) / (2 * bandwidth**2))


@local_weights.mistake("you did not square x − query, so points on one side get weights above 1.")
def _difference_not_squared(x: Array, query: float, bandwidth: float) -> Array:
    return np.exp(-(x - query) / (2 * bandwidth**2))


@local_weights.mistake("you divided by ℓ². Divide by 2ℓ² instead.")
def _no_two(x: Array, query: float, bandwidth: float) -> Array:
    return local_weights.reference(x, query, bandwidth / np.sqrt(2))


@local_weights.mistake(
    "you made the weights sum to 1. Do not rescale them: a point at the query gets 1."
)
def _normalised(x: Array, query: float, bandwidth: float) -> Array:
    w = local_weights.reference(x, query, bandwidth)
    return w / w.sum()


@local_weights.mistake("/ 2 * bandwidth**2 multiplies by ℓ². Put brackets round 2 * bandwidth**2.")
def _no_brackets(x: Array, query: float, bandwidth: float) -> Array:
    return local_weights.reference(x, query, 1 / bandwidth)


@local_weights.mistake("you divided by 2ℓ. Square the bandwidth.")
def _width_not_squared(x: Array, query: float, bandwidth: float) -> Array:
    return local_weights.reference(x, query, np.sqrt(bandwidth))


@local_weights.mistake("the exponent needs a minus sign, or far points get the largest weights.")
def _no_minus(x: Array, query: float, bandwidth: float) -> Array:
    return 1 / local_weights.reference(x, query, bandwidth)


def _weighted_problems(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    yield X, np.array([0.0, 1.0, 4.0]), np.array([1.0, 0.5, 0.25])
    for n, p in [(6, 2), (9, 3)]:
        X = np.column_stack([np.ones(n), rng.normal(size=(n, p - 1))])
        yield X, rng.normal(size=n), rng.uniform(0.05, 1, n)


@exercise(
    _weighted_problems,
    hints=[
        "X.T * w multiplies column i of Xᵀ by w[i], which is XᵀW.",
        "Call that XtW, and solve (XtW @ X) θ = XtW @ y with np.linalg.solve.",
    ],
)
def weighted_fit(X: Array, y: Array, w: Array) -> Array:
    XtW = X.T * w
    return np.linalg.solve(XtW @ X, XtW @ y)


@weighted_fit.mistake(
    "your fit uses the weights w². Least squares squares each row's error, so if you scale "
    "the rows of both X and y, scale them by √w."
)
def _weights_squared(X: Array, y: Array, w: Array) -> Array:
    return weighted_fit.reference(X, y, w**2)


@weighted_fit.mistake("that is ordinary least squares: it does not use the weights.")
def _unweighted(X: Array, y: Array, w: Array) -> Array:
    return weighted_fit.reference(X, y, np.ones_like(w))


@weighted_fit.mistake("the right-hand side needs the weights too: XᵀWy, not Xᵀy.")
def _targets_unweighted(X: Array, y: Array, w: Array) -> Array:
    return weighted_fit.reference(X, y / w, w)


@weighted_fit.mistake("**-1 and 1 / A invert each entry, not the matrix. Use np.linalg.solve.")
def _entry_by_entry(X: Array, y: Array, w: Array) -> Array:
    return ((X.T * w) @ X) ** -1 @ (X.T * w) @ y


@weighted_fit.mistake("your fit uses the weights √w. In XᵀWX and XᵀWy, use w itself.")
def _weights_rooted(X: Array, y: Array, w: Array) -> Array:
    return weighted_fit.reference(X, y, np.sqrt(w))


def _curves(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([0.0, 1.0, 2.0, 3.0]), np.array([0.0, 1.0, 4.0, 9.0]), np.array([0.5, 2.0]), 1.0
    for n, m, bandwidth in [(10, 3, 0.8), (20, 5, 0.5)]:
        x = rng.uniform(-2, 2, n)
        yield x, np.sin(2 * x) + 0.1 * rng.normal(size=n), rng.uniform(-1.5, 1.5, m), bandwidth


@exercise(
    _curves,
    hints=[
        "Build X = np.column_stack([np.ones(len(x)), x]) once, then loop over the queries.",
        "For each query, compute the weights, then θ, then the prediction θ[0] + θ[1] * query.",
    ],
)
def local_predict(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    X = np.column_stack([np.ones(len(x)), x])
    predictions = []
    for query in queries:
        XtW = X.T * np.exp(-((x - query) ** 2) / (2 * bandwidth**2))
        theta = np.linalg.solve(XtW @ X, XtW @ y)
        predictions.append(theta[0] + theta[1] * query)
    return np.array(predictions)


def _line_around(query: float, x: Array, y: Array, bandwidth: float) -> Array:
    X = np.column_stack([np.ones(len(x)), x])
    return weighted_fit.reference(X, y, local_weights.reference(x, query, bandwidth))


def _on_one_line(result: Array, x: Array, y: Array, queries: Array, bandwidth: float) -> bool:
    slopes = np.diff(result) / np.diff(queries)
    return len(result) == len(queries) > 2 and np.allclose(slopes, slopes[0])


@local_predict.mistake(
    "your predictions all lie on one straight line. Each query needs its own weights and its own θ.",
    symptom=_on_one_line,
)
def _one_fit(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    intercept, slope = _line_around(queries[0], x, y, bandwidth)
    return intercept + slope * queries


@local_predict.mistake(
    "θ[0] is the line's height at x = 0. You need its height at the query: θ[0] + θ[1] * query."
)
def _intercept_only(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    return np.array([_line_around(query, x, y, bandwidth)[0] for query in queries])


@local_predict.mistake("that is the weighted mean of y, a local constant. Fit a slope as well.")
def _local_constant(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    return np.array(
        [np.average(y, weights=local_weights.reference(x, query, bandwidth)) for query in queries]
    )


@local_predict.mistake("your weights use ℓ² instead of 2ℓ², or you applied them twice.")
def _narrower(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    return local_predict.reference(x, y, queries, bandwidth / np.sqrt(2))


@local_predict.mistake("/ 2 * bandwidth**2 multiplies by ℓ². Put brackets round 2 * bandwidth**2.")
def _predict_without_brackets(x: Array, y: Array, queries: Array, bandwidth: float) -> Array:
    return local_predict.reference(x, y, queries, 1 / bandwidth)
