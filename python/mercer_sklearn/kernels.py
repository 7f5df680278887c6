"""Kernel expressions: their form in a model file, their values, and their translation from a Gaussian process."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import kernels as gp

Array = NDArray[np.float64]
# Text goes to the manifest, and each array to an entry of its own.
Parts = dict[str, str | NDArray[Any]]

MATERN_KINDS = {0.5: "MATERN12", 1.5: "MATERN32", 2.5: "MATERN52", np.inf: "GAUSSIAN"}


class Kernel(NamedTuple):
    """A node of a Mercer kernel expression. docs/model-file.md lists the kinds."""

    kind: str
    parameters: Sequence[float]
    operands: Sequence["Kernel"] = ()


def format_kernel(kernel: Kernel) -> Parts:
    nodes = _list_postfix(kernel)
    return {
        "kernel": " ".join(f"{node.kind}:{len(node.parameters)}:{len(node.operands)}" for node in nodes),
        "kernel.parameters": np.array([number for node in nodes for number in node.parameters], dtype=np.float64),
    }


def _list_postfix(kernel: Kernel) -> list[Kernel]:
    return [node for operand in kernel.operands for node in _list_postfix(operand)] + [kernel]


def compute_gram(kernel: Kernel, rows: Array, points: Array, origins: Array, units: Array) -> Array:
    """Returns k((rows − origins)/units, (points − origins)/units).

    Distances subtract before they scale, so they keep their precision far from the origin.
    """
    parameters = np.array(kernel.parameters, dtype=np.float64)
    if not kernel.operands:
        return _compute_leaf_gram(kernel.kind, parameters, rows, points, origins, units)
    if kernel.kind == "COLUMNS":
        rows, points, origins, units = (a[..., parameters.astype(int)] for a in (rows, points, origins, units))
    elif kernel.kind == "RESCALED":
        origins, units = origins + units * parameters[: len(units)], units * parameters[len(units) :]
    grams = [compute_gram(operand, rows, points, origins, units) for operand in kernel.operands]
    if kernel.kind == "AMPLITUDE":
        return kernel.parameters[0] * grams[0]
    return functools.reduce(np.multiply if kernel.kind == "PRODUCT" else np.add, grams)


def _compute_leaf_gram(kind: str, parameters: Array, rows: Array, points: Array, origins: Array, units: Array) -> Array:
    if kind == "POLYNOMIAL":
        degree, scale, offset = parameters
        return np.asarray((scale * (((rows - origins) / units) @ ((points - origins) / units).T) + offset) ** degree)
    weights = 1 / (units * parameters[0])
    if kind == "LAPLACIAN":
        return np.asarray(np.exp(-cdist(rows, points, "cityblock", w=weights)))
    squares = cdist(rows, points, "sqeuclidean", w=weights**2)
    if kind == "GAUSSIAN":
        return np.asarray(np.exp(-squares / 2))
    # s = √(2ν)·distance, and the kernel is a polynomial in s times exp(−s).
    twice_nu, polynomial = {"MATERN12": (1, [1.0]), "MATERN32": (3, [1.0, 1.0]), "MATERN52": (5, [1 / 3, 1, 1])}[kind]
    s = np.sqrt(twice_nu * squares)
    return np.asarray(np.polyval(polynomial, s) * np.exp(-s))


def convert_gaussian_process_kernel(kernel: Any) -> tuple[float, Kernel | None]:
    """Returns c and k such that kernel(x, y) = c + k(x, y) at prediction. k is None if it would be 0."""
    kind = type(kernel)
    if kind is gp.WhiteKernel:
        # Its noise is added only to the diagonal of the training matrix.
        return 0.0, None
    if kind is gp.ConstantKernel:
        return float(kernel.constant_value), None
    if kind is gp.DotProduct:
        return 0.0, Kernel("POLYNOMIAL", [1, 1, float(kernel.sigma_0) ** 2])
    if kind in (gp.RBF, gp.Matern):
        return 0.0, _convert_matern(np.inf if kind is gp.RBF else kernel.nu, np.ravel(kernel.length_scale).tolist())
    if kind not in (gp.Sum, gp.Product):
        raise ValueError(
            f"cannot export GaussianProcessRegressor's kernel {kind.__name__};"
            " use sums and products of RBF, Matern, DotProduct, ConstantKernel and WhiteKernel"
        )
    (c1, k1), (c2, k2) = convert_gaussian_process_kernel(kernel.k1), convert_gaussian_process_kernel(kernel.k2)
    if kind is gp.Sum:
        return c1 + c2, _add_kernels(k1, k2)
    product = Kernel("PRODUCT", [], [k1, k2]) if k1 and k2 else None
    return c1 * c2, _add_kernels(_scale_kernel(c1, k2), _scale_kernel(c2, k1), product)


def _convert_matern(nu: float, length_scales: list[float]) -> Kernel:
    if nu not in MATERN_KINDS:
        raise ValueError(f"cannot export a Matern kernel with nu={nu}; nu must be 0.5, 1.5, 2.5 or inf")
    if len(length_scales) == 1:
        return Kernel(MATERN_KINDS[nu], length_scales)
    return Kernel("RESCALED", [0.0] * len(length_scales) + length_scales, [Kernel(MATERN_KINDS[nu], [1])])


def _add_kernels(*terms: Kernel | None) -> Kernel | None:
    present = [term for term in terms if term]
    return functools.reduce(lambda a, b: Kernel("SUM", [], [a, b]), present) if present else None


def _scale_kernel(factor: float, kernel: Kernel | None) -> Kernel | None:
    if kernel and factor < 0:
        raise ValueError(f"cannot export a kernel with the constant factor {factor}; it must be at least 0")
    return Kernel("AMPLITUDE", [factor], [kernel]) if kernel and factor > 0 else None
