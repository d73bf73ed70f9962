"""Exercises of lesson 08, non-linear features."""

from collections.abc import Iterator

import numpy as np

from lecturelib.exercises.exercise import Array, Case, exercise


def _planes(rng: np.random.Generator) -> Iterator[Case]:
    yield (np.array([[2.0, 3.0], [-1.0, 4.0]]),)
    for n in (3, 7):
        yield (rng.normal(size=(n, 2)),)


@exercise(
    _planes,
    hints=[
        "X[:, 0] is x₁ for every point, and X[:, 1] is x₂. The operator * works entry by entry.",
        "np.column_stack([X, new]) puts a vector beside a matrix, as its last column.",
    ],
)
def lift(X: Array) -> Array:
    return np.column_stack([X, X[:, 0] * X[:, 1]])


@lift.mistake(
    "your third column is x₁ + x₂. A linear model can form that sum itself, so it gains nothing. "
    "Use the product."
)
def _sum(X: Array) -> Array:
    return np.column_stack([X, X.sum(axis=1)])


@lift.mistake("that is the new feature alone. Keep x₁ and x₂ as the first two columns.")
def _product_alone(X: Array) -> Array:
    return X.prod(axis=1)


@lift.mistake("your features are rows. Each point needs a row, and each feature a column.")
def _transposed(X: Array) -> Array:
    return lift.reference(X).T


@lift.mistake("your third column is a sum of squares. Use the product x₁x₂.")
def _squares(X: Array) -> Array:
    return np.column_stack([X, np.sum(X**2, axis=1)])


@lift.mistake("leave out the column of ones: return x₁, x₂ and x₁x₂ only.")
def _with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), lift.reference(X)])


@exercise(
    lambda rng: [(2, 2), (1, 3), (3, 1), (4, 0), (8, 3), (100, 5)],
    hints=[
        "Check by hand: 2 inputs and degree 2 give 1, x₁, x₂, x₁², x₁x₂, x₂², which is 6.",
        "The count is (D + p)! / (D! p!), for D inputs and degree p. math.comb computes it.",
    ],
)
def count_features(n_inputs: int, degree: int) -> int:
    count = 1
    for k in range(1, degree + 1):
        count = count * (n_inputs + k) // k
    return count


@count_features.mistake(
    "D to the power of the degree counts x₁x₂ and x₂x₁ as two features, and misses the lower degrees."
)
def _ordered_products(n_inputs: int, degree: int) -> int:
    return n_inputs**degree


@count_features.mistake("you counted the powers of each input, but no mixed terms such as x₁x₂.")
def _no_cross_terms(n_inputs: int, degree: int) -> int:
    return 1 + n_inputs * degree


@count_features.mistake("your count is too small by one. The constant 1 is a feature too.")
def _no_constant(n_inputs: int, degree: int) -> int:
    return count_features.reference(n_inputs, degree) - 1


@count_features.mistake("you counted the terms of exactly that degree. Include the lower ones.")
def _top_degree_only(n_inputs: int, degree: int) -> int:
    return count_features.reference(n_inputs - 1, degree)


@count_features.mistake("(D + 1) to the power of the degree counts x₁x₂ and x₂x₁ as two features.")
def _ordered_with_constant(n_inputs: int, degree: int) -> int:
    return (n_inputs + 1) ** degree


def _cubics(rng: np.random.Generator) -> Iterator[Case]:
    yield np.array([1.0, 2.0, 3.0, 4.0]), np.array([2.0, 10.0])
    for m in (5, 100):
        yield rng.normal(size=4), np.linspace(0, 1, m)


@exercise(
    _cubics,
    hints=[
        "theta[0] is the constant, and theta[3] multiplies the cube.",
        "You need no loop: x**2 squares every entry of x. In Python a power is **, not ^.",
    ],
)
def predict_cubic(theta: Array, x: Array) -> Array:
    return theta[0] + theta[1] * x + theta[2] * x**2 + theta[3] * x**3


@predict_cubic.mistake("you raised the index to the power. Write x[i] ** 2, not x[i ** 2].")
def _power_of_index(theta: Array, x: Array) -> Array:
    i = np.arange(len(x))
    return theta[0] + theta[1] * x[i] + theta[2] * x[i**2] + theta[3] * x[i**3]


@predict_cubic.mistake("you squared and cubed the position i. Take the powers of the value x[i].")
def _index_for_value(theta: Array, x: Array) -> Array:
    i = np.arange(len(x))
    return theta[0] + theta[1] * x + theta[2] * i**2 + theta[3] * i**3


@predict_cubic.mistake(
    "your weights are in reverse order. np.polyval wants the highest power first; theta has it last."
)
def _reversed(theta: Array, x: Array) -> Array:
    return np.polyval(theta, x)


@predict_cubic.mistake("the intercept θ₀ is missing.")
def _no_intercept(theta: Array, x: Array) -> Array:
    return predict_cubic.reference(theta, x) - theta[0]
