"""The affine map from the columns of a Mercer row to the inputs of a scikit-learn estimator."""

from typing import NamedTuple

import numpy as np

from mercer_sklearn.kernels import Array, Kernel


class Scaling(NamedTuple):
    """The estimator's inputs are ((row − means)/deviations)[columns]. No column is selected twice."""

    means: Array
    deviations: Array
    columns: list[int]
    # Those of columns that hold a number, as opposed to a category or a missing indicator.
    numeric_columns: list[int]

    def scatter_columns(self, values: Array) -> Array:
        """Moves column k of values to column columns[k] of a matrix of zeros that is as wide as a row."""
        scattered = np.zeros((len(values), len(self.means)))
        scattered[:, self.columns] = values
        return scattered

    def select_columns(self, kernel: Kernel) -> Kernel:
        """Converts a kernel on the estimator's inputs to one on standardized rows."""
        return kernel if self.columns == list(range(len(self.means))) else Kernel("COLUMNS", self.columns, [kernel])

    def fold_weights(self, weights: Array, intercepts: Array) -> tuple[Array, Array]:
        """Converts a linear model on the estimator's inputs to one on rows. weights has a column for each output."""
        folded = (self.scatter_columns(weights.T) / self.deviations).T
        return folded, intercepts - self.means @ folded

    def is_permutation(self) -> bool:
        return len(self.columns) == len(self.means) and not self.means.any() and bool((self.deviations == 1).all())

    def compute_range(self, training_rows: Array | None) -> dict[str, Array]:
        """Returns the range of the numeric columns of training_rows. Any other bound is infinite, for unknown."""
        lowest, highest = np.full(len(self.means), -np.inf), np.full(len(self.means), np.inf)
        if training_rows is not None:
            lowest[self.numeric_columns] = training_rows.min(axis=0)[self.numeric_columns]
            highest[self.numeric_columns] = training_rows.max(axis=0)[self.numeric_columns]
        return {"lowest": lowest, "highest": highest}
