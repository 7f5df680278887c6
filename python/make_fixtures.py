"""Regenerates the files that let Mercer's Java tests check the exporter without Python: python make_fixtures.py"""

import zipfile
from pathlib import Path

import numpy as np
import scipy.sparse
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mercer_export import export

FIXTURES = Path(__file__).resolve().parent.parent / "src/test/resources/dev/mercer/io"


def cases(x, y):
    """Each case's name, steps, training rows and targets."""

    def nystroem(**choices):
        return Nystroem(n_components=5, random_state=1, **choices)

    def sampler(**choices):
        return RBFSampler(n_components=5, random_state=1, **choices)

    one = y[:, 0]
    x32, one32 = x.astype(np.float32), one.astype(np.float32)
    polynomial = nystroem(kernel="poly", degree=2, kernel_params={"degree": 5, "gamma": 0.2, "coef0": 2})
    return [
        ("rbf", [StandardScaler(), nystroem(), Ridge(0.01)], x, one),
        ("laplacian-targets", [StandardScaler(with_mean=False), nystroem(kernel="laplacian"), Ridge(0.1)], x, y),
        ("poly-no-intercept", [StandardScaler(with_std=False), polynomial, Ridge(fit_intercept=False)], x, y),
        ("linear-map", [Nystroem("linear", n_components=2, random_state=1)], scipy.sparse.csr_matrix(x), None),
        ("rbf-float32", [StandardScaler(), nystroem(gamma=0.3), Ridge(0.01)], x32, one32),
        ("sampler-scale", [StandardScaler(), sampler(gamma="scale"), Ridge(0.01)], x, y[:, :1]),
        ("sampler-float32-map", ["passthrough", sampler(gamma=0.1)], x32, None),
        ("kernel-ridge", [StandardScaler(), KernelRidge(0.1, kernel="rbf", kernel_params={"gamma": 9})], x, one),
        ("kernel-ridge-targets", [KernelRidge(0.1, kernel="polynomial")], x, y),
    ]


def write_exports(directory):
    """Each line of expected.csv is a case's name, a row of three inputs, and scikit-learn's outputs for it."""
    random = np.random.RandomState(0)
    x, rows = np.split(random.normal(size=(16, 3)) * [1, 3, 0.2] + [2, -5, 0], [12])
    y = np.column_stack([np.sin(x[:, 0]) + x[:, 1], x[:, 2] * x[:, 0]])
    lines = []
    for name, steps, inputs, targets in cases(x, y):
        model = make_pipeline(*steps).fit(inputs, targets)
        outputs = model.transform(rows) if targets is None else model.predict(rows)
        lines += [",".join([name, *map(repr, line)]) + "\n" for line in np.column_stack([rows, outputs]).tolist()]
        if name == "rbf":
            # What fitting on a data frame records.
            model[0].feature_names_in_ = np.array(["größe", " a=b\\c", "📈\n"], dtype=object)
        export(model, directory / f"{name}.npz")
    (directory / "expected.csv").write_text("".join(lines))


def write_rewrites(original, directory):
    with np.load(original) as loaded:
        entries = dict(loaded)
    np.savez(directory / "savez.npz", **entries)
    unknown_arrays = {
        "float32": np.ones(3, np.float32),
        "string": np.array(["a", "bc"]),
        "object": np.array([{"a": 1}, None], dtype=object),
        "structured": np.zeros(2, [("descr", "<f8"), ("shape", "<i4", (2,))]),
        "version3": np.zeros(2, [("λ", "<f8")]),
        "tensor": np.ones((2, 2, 2)),
        "scalar": np.float64(1),
        "int64": np.array([2**40]),
        "big_endian": np.ones(2, ">f8"),
        "boolean": np.array([True]),
    }
    np.savez(directory / "unknown-arrays.npz", **unknown_arrays, **entries)
    # Also in reverse order, with matrices by columns and integers of 64 bits.
    changed = {
        name: part if isinstance(part, bytes) else np.asfortranarray(part, "<i8" if part.dtype.kind == "i" else "<f8")
        for name, part in reversed(entries.items())
    }
    np.savez_compressed(directory / "savez-compressed.npz", **changed)
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(directory / "zipfile-deflated.npz", "w") as copy:
        for entry in source.infolist():
            copy.writestr(entry, source.read(entry), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    for folder in ("scikit-learn", "rewritten"):
        (FIXTURES / folder).mkdir(exist_ok=True)
    write_exports(FIXTURES / "scikit-learn")
    write_rewrites(FIXTURES / "version1/classifier.npz", FIXTURES / "rewritten")
