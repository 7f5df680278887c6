"""Exports a fitted scikit-learn model to a Mercer model file.

    from mercer_export import export
    export(pipeline, "model.npz")

    python mercer_export.py pipeline.joblib model.npz

It takes optional preprocessing, and then a kernel model, or Nystroem or RBFSampler, a linear model, or both.
Anything else is refused by name. docs/scikit-learn.md gives the conventions, and docs/model-file.md the format.
"""

import argparse
import contextlib
import numbers
import os
import shutil
import sys
import uuid
import zipfile
from typing import Callable, NamedTuple

import joblib  # comes with scikit-learn
import numpy as np
from sklearn.base import is_classifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC, SVR

from mercer_sklearn import estimators
from mercer_sklearn.estimators import LINEAR_MODELS, KernelExpansion
from mercer_sklearn.kernels import Kernel, compute_gram, format_kernel
from mercer_sklearn.preprocessing import list_steps
from mercer_sklearn.schema import convert_preprocessing
from mercer_sklearn.steps import SUPPORTED, split_steps

PROBE_ROWS = 4
GRAM_BLOCK_ROWS = 256
MAX_MANIFEST_BYTES = 16 * 2**20


class Exported(NamedTuple):
    """A section of the file, with its probe rows and the function that it stands for.

    Probe outputs come from that function and not from scikit-learn, whose distances lose digits far from the origin.
    """

    parts: dict  # text goes to the manifest, and arrays to entries of their own
    rows: np.ndarray
    function: Callable


def export(model, path):
    """Writes a fitted pipeline or estimator to path, in one step. Raises ValueError for what Mercer cannot compute."""
    exported = _convert(list_steps(model))
    parts = {"format": "mercer-model", "version": "1", **exported.parts}
    parts["probe.rows"] = exported.rows
    parts["probe.outputs"] = exported.function(exported.rows).reshape(PROBE_ROWS, -1)
    for name, part in parts.items():
        if not isinstance(part, str) and not name.endswith(("lowest", "highest")) and not np.isfinite(part).all():
            raise ValueError(f"the model's {name} is not finite; refit it on finite, scaled data")
    with _replacing(path) as file:
        _write(parts, file)


def _convert(steps):
    preprocessors, rest = split_steps(steps)
    classifier_parts, class_labels = estimators.describe_classes(rest[-1])
    scaling, schema = convert_preprocessing(preprocessors, steps[0], class_labels)
    convert = {
        Nystroem: _nystroem,
        RBFSampler: _sampler,
        KernelRidge: _kernel_ridge,
        SVR: _convert_svm,
        SVC: _convert_svm,
        GaussianProcessRegressor: _convert_gaussian_process,
    }.get(type(rest[0]))
    exported = convert(rest[0], scaling) if convert else _create_identity_map(len(scaling.means))
    if type(rest[-1]) in LINEAR_MODELS:
        coefficients = np.atleast_2d(_doubles(rest[-1].coef_)).T, _doubles(rest[-1].intercept_)
        coefficients = coefficients if convert else scaling.fold_weights(*coefficients)
        exported = _linear(exported, *estimators.expand_binary_scores(rest[-1], *coefficients))
        # The penalty applies to the weights before a scaling is folded into them.
        if convert or scaling.is_permutation():
            exported.parts.update(estimators.describe_fit(rest[-1]))
    exported.parts.update({**classifier_parts, **schema})
    return exported


def _create_identity_map(d):
    return Exported({"type": "IdentityMap", **_unknown_range(d)}, _scatter_rows(np.zeros(d), np.ones(d)), lambda x: x)


def _nystroem(step, scaling):
    own = {name: getattr(step, name) for name in ("gamma", "degree", "coef0") if getattr(step, name) is not None}
    kernel = _kernel(step, {**(step.kernel_params or {}), **own})
    landmarks = _raw(step.components_, scaling)
    return _nystrom_map(kernel, scaling, landmarks, _doubles(step.normalization_).T, step.random_state)


def _nystrom_map(kernel, scaling, landmarks, whitening, seed):
    parts = {
        "type": "NystromMap",
        **format_kernel(scaling.select_columns(kernel)),
        **_provenance(scaling, seed),
        "landmarks": landmarks,
        "normalization": "PSEUDOINVERSE",
        "normalization.parameter": "0",
        "cutoff": "0",
        "whitening": whitening,
    }
    return Exported(parts, _near(landmarks), lambda x: _gram(kernel, scaling, x, landmarks) @ whitening)


def _sampler(step, scaling):
    omega, phases = scaling.scatter_columns(_doubles(step.random_weights_).T), _doubles(step.random_offset_)
    # Only the private attribute keeps what "scale" came to.
    gamma = step._gamma if isinstance(step.gamma, str) else step.gamma
    parts = {
        "type": "FourierMap",
        **format_kernel(scaling.select_columns(_gaussian(_positive(step, "gamma", gamma)))),
        **_provenance(scaling, step.random_state),
        "form": "dense",
        "centre": scaling.means,
        "frequencies": omega,
        "phases": phases,
    }
    means, deviations = scaling.means, scaling.deviations
    rows = _scatter_rows(means, deviations)
    return Exported(parts, rows, lambda x: np.sqrt(2 / len(phases)) * np.cos((x - means) / deviations @ omega.T + phases))


def _kernel_ridge(step, scaling):
    # KernelRidge ignores kernel_params for a kernel that it knows by name.
    kernel = _kernel(step, {"gamma": step.gamma, "degree": step.degree, "coef0": step.coef0})
    return _convert_expansion(step, KernelExpansion(kernel, step.X_fit_, step.dual_coef_, 0, True), scaling)


def _convert_svm(step, scaling):
    # Only the private attribute has the value of gamma="scale" or "auto".
    kernel = _kernel(step, {"gamma": step._gamma, "degree": step.degree, "coef0": step.coef0})
    return _convert_expansion(step, estimators.read_support_vectors(step, kernel), scaling)


def _convert_gaussian_process(step, scaling):
    return _convert_expansion(step, estimators.read_gaussian_process(step), scaling)


def _convert_expansion(step, expansion, scaling):
    kernel, intercepts = expansion.kernel, _doubles(expansion.intercepts)
    points = _raw(expansion.points, scaling)
    alpha = _doubles(expansion.weights).reshape(len(points), -1)
    training_range = scaling.compute_range(points if expansion.has_all_training_rows else None)
    if alpha.shape[1] > 1 or is_classifier(step):
        whitening, weights = _factor_dual_coefficients(kernel, scaling, points, alpha)
        features = _nystrom_map(kernel, scaling, points, whitening, None)
        features.parts.update({"normalization": "RANK", "normalization.parameter": str(len(weights)), **training_range})
        model = _linear(features, *estimators.expand_binary_scores(step, weights, intercepts))
        model.parts.update(training_range)
        return model
    parts = {
        "type": "KernelRidgeModel",
        **format_kernel(Kernel("RESCALED", [*scaling.means, *scaling.deviations], [scaling.select_columns(kernel)])),
        "points": points,
        "weights": alpha[:, 0],
        "intercept": repr(intercepts.item()),
        **training_range,
    }
    return Exported(parts, _near(points), lambda x: _gram(kernel, scaling, x, points) @ alpha + intercepts)


def _factor_dual_coefficients(kernel, scaling, points, alpha):
    """Returns R and B with R·B = alpha and RᵀKR = I, or less than I in directions where K is numerically singular.

    k(x, points)·R is then the orthogonal projection onto the span of the fitted functions, so k(x, x) − ‖z‖² is its
    residual. R has one column per target, where a whitening of all of K would have one per training row.
    """
    basis, coordinates = np.linalg.qr(alpha)
    projected_gram, trace = np.zeros((basis.shape[1],) * 2), 0.0
    for start in range(0, len(points), GRAM_BLOCK_ROWS):
        rows = slice(start, start + GRAM_BLOCK_ROWS)
        block = _gram(kernel, scaling, points[rows], points)
        projected_gram += basis[rows].T @ (block @ basis)
        trace += np.trace(block, offset=start)
    eigenvalues, eigenvectors = np.linalg.eigh(projected_gram)
    # The rounding error of projected_gram. A floor keeps every direction, which the predictions need.
    floor = max(len(points) * np.finfo(float).eps * trace, np.finfo(float).tiny)
    norms = np.sqrt(np.maximum(eigenvalues, floor))
    return basis @ eigenvectors / norms, norms[:, None] * (eigenvectors.T @ coordinates)


def _linear(features, weights, intercepts):
    intercepts = np.broadcast_to(_doubles(intercepts), weights.shape[1])
    if weights.shape[1] == 1:
        parts = {"type": "RidgeModel", "weights": weights[:, 0], "intercept": repr(float(intercepts[0]))}
    else:
        parts = {"type": "MultiRidgeModel", "weights": weights, "intercepts": intercepts}
    parts.update(_unknown_range(features.rows.shape[1]))
    parts.update({f"map.{name}": part for name, part in features.parts.items()})
    return Exported(parts, features.rows, lambda x: features.function(x) @ weights + intercepts)


def _kernel(step, given):
    owner = type(step).__name__
    if step.kernel == "linear":
        return Kernel("POLYNOMIAL", [1, 1, 0])
    if step.kernel not in ("rbf", "laplacian", "poly", "polynomial"):
        name = getattr(step.kernel, "__name__", step.kernel)
        raise ValueError(f"cannot export {owner}'s kernel '{name}'; use rbf, laplacian, linear or poly")
    gamma = _positive(step, "gamma", 1 / step.n_features_in_ if given.get("gamma") is None else given["gamma"])
    if step.kernel == "rbf":
        return _gaussian(gamma)
    if step.kernel == "laplacian":
        return Kernel("LAPLACIAN", [1 / gamma])
    degree, offset = given.get("degree", 3), given.get("coef0", 1)
    if degree not in range(1, 101):
        raise ValueError(f"cannot export {owner}'s degree {degree}; use a whole number from 1 to 100")
    if offset < 0:
        raise ValueError(f"cannot export {owner}'s coef0 {offset}, which gives an indefinite kernel; use 0 or more")
    return Kernel("POLYNOMIAL", [int(degree), gamma, float(offset)])


def _gaussian(gamma):
    return Kernel("GAUSSIAN", [np.sqrt(0.5 / gamma)])


def _positive(step, name, value):
    if not (isinstance(value, numbers.Real) and value > 0):
        raise ValueError(f"cannot export {type(step).__name__}'s {name} {value!r}; use one number above 0")
    return float(value)


def _gram(kernel, scaling, rows, points):
    return compute_gram(scaling.select_columns(kernel), rows, points, scaling.means, scaling.deviations)


def _provenance(scaling, seed):
    seed = int(seed) if isinstance(seed, numbers.Integral) else 0
    d = len(scaling.means)
    return {"seed": str(seed), "means": scaling.means, "deviations": scaling.deviations, **_unknown_range(d)}


def _unknown_range(d):
    return {"lowest": np.full(d, -np.inf), "highest": np.full(d, np.inf)}


def _near(points):
    i = np.arange(PROBE_ROWS)
    start = i * len(points) // PROBE_ROWS
    return _between(points[start], points[(start + 1) % len(points)], i[:, None] / 16)


def _scatter_rows(means, deviations):
    t = np.outer(np.arange(1, PROBE_ROWS + 1), np.arange(1, len(means) + 1)) * 37 % 101 / 101
    return _between(means - deviations, means + deviations, t)


def _between(a, b, t):
    return (1 - t) * a + t * b


def _raw(standardized, scaling):
    return scaling.scatter_columns(_doubles(standardized)) * scaling.deviations + scaling.means


def _doubles(values):
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values, dtype=np.float64)


def _write(parts, file):
    def entry(name):
        return zipfile.ZipInfo(name, date_time=(2000, 1, 1, 0, 0, 0))

    lines = sorted(f"{key}={_escaped(text)}\n" for key, text in parts.items() if isinstance(text, str))
    if (size := sum(map(len, lines))) > MAX_MANIFEST_BYTES:
        raise ValueError(f"the manifest has {size} bytes, above {MAX_MANIFEST_BYTES}; use fewer categories")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(entry("manifest.properties"), "".join(lines))
        for name, array in parts.items():
            if not isinstance(array, str):
                dtype = "<i4" if array.dtype.kind == "i" else "<f8"
                with archive.open(entry(name + ".npy"), "w", force_zip64=array.nbytes > 2**30) as out:
                    np.lib.format.write_array(out, np.ascontiguousarray(array, dtype=dtype), version=(1, 0))


def _escaped(text):
    """As java.util.Properties reads a value: ASCII, with UTF-16 escapes for the rest and for a leading space."""
    units = np.frombuffer(text.encode("utf-16-be", "surrogatepass"), ">u2").tolist()
    plain = range(ord(" "), ord("~") + 1)
    return "".join(
        chr(unit) if unit in plain and unit != ord("\\") and (i > 0 or unit != ord(" ")) else f"\\u{unit:04x}"
        for i, unit in enumerate(units)
    )


@contextlib.contextmanager
def _replacing(path):
    """A new file that takes the place of path once it is whole and synced."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise OSError(f"{path} is not a regular file")
    directory = os.path.dirname(target)
    temporary = os.path.join(directory, f".mercer-{uuid.uuid4()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                shutil.copymode(target, temporary)
                if os.name == "posix":
                    old = os.stat(target)
                    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                        with contextlib.suppress(OSError):
                            os.chown(temporary, owner, group)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
    # The file is already replaced, so a directory that cannot be synced is not an error.
    with contextlib.suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def main():
    parser = argparse.ArgumentParser(description=f"Exports to a Mercer model file: {SUPPORTED}.")
    parser.add_argument("model", help="a file from joblib.dump; loading it runs its code, so it must be trusted")
    parser.add_argument("output", help="the model file to create or replace")
    arguments = parser.parse_args()
    try:
        export(joblib.load(arguments.model), arguments.output)
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
