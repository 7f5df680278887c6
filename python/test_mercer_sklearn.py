"""Tests rejected pipelines, the fit.* keys, and that the files of ScikitLearnParityTest are current."""

import tempfile
import unittest
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Kernel, Matern, RationalQuadratic, WhiteKernel
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

from fixtures.make_pipeline_fixtures import OUTPUT_DIRECTORY, fit_cases
from mercer_export import export

X = np.random.RandomState(0).uniform(1, 2, size=(12, 3))
BINARY = np.arange(12) % 2
TERNARY = np.arange(12) % 3


def fit_pipeline(*steps: Any, x: Any = X, y: Any = BINARY) -> Any:
    return make_pipeline(*steps).fit(x, y)


def fit_process(kernel: Kernel) -> Any:
    return fit_pipeline(GaussianProcessRegressor(kernel, optimizer=None))


def read_manifest(path: Path) -> dict[str, str]:
    with np.load(path) as entries:
        return dict(line.split("=", 1) for line in entries["manifest.properties"].decode().splitlines())


class PipelineExportTest(unittest.TestCase):
    def setUp(self) -> None:
        self.output_file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "model.npz"
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def test_rejects_with_the_cause(self) -> None:
        one_versus_rest = LogisticRegression().fit(X, TERNARY)
        one_versus_rest.multi_class = "ovr"
        text = np.resize(np.array(["a", None, np.nan], dtype=object), (12, 1))
        incomplete = np.where(BINARY[:, None], X, np.nan)
        empty_column = np.column_stack([X, np.full(12, np.nan)])
        twice = make_column_transformer((StandardScaler(), [0]), ("passthrough", [0]))
        two_encoders = make_column_transformer((OneHotEncoder(), [1]), (OneHotEncoder(), [1]))
        zero_weight = make_column_transformer((StandardScaler(), [0]))
        zero_weight.set_params(transformer_weights={"standardscaler": 0})
        logarithm = make_column_transformer((FunctionTransformer(np.log), [0]))
        imputer = SimpleImputer(add_indicator=True)
        partial_encoder = make_column_transformer((OneHotEncoder(), [3]), remainder="passthrough")
        for cause, model in {
            "SVC with 3 classes": fit_pipeline(SVC(), y=TERNARY),
            "kernel 'sigmoid'": fit_pipeline(SVR(kernel="sigmoid")),
            "RBFSampler, SVR": fit_pipeline(RBFSampler(), SVR()),
            r"steps \[StandardScaler\]": fit_pipeline(StandardScaler()),
            "kernel RationalQuadratic": fit_process(2 * RationalQuadratic()),
            "nu=0.7": fit_process(Matern(nu=0.7)),
            "depends on the rows": fit_process(WhiteKernel()),
            "GaussianProcessRegressor that is not fitted": GaussianProcessRegressor(),
            "multilabel": fit_pipeline(RidgeClassifier(), y=np.column_stack([BINARY, TERNARY > 0])),
            "with 1 class": fit_pipeline(RidgeClassifier(), y=np.zeros(12)),
            "one-versus-rest": one_versus_rest,
            "without best_estimator_": GridSearchCV(Ridge(), {"alpha": [1]}, cv=2, refit=False).fit(X, BINARY),
            "clip=True": fit_pipeline(MinMaxScaler(clip=True), Ridge()),
            "missing_values=-1": fit_pipeline(SimpleImputer(missing_values=-1), Ridge()),
            "'x0' after a scaler": fit_pipeline(StandardScaler(), OneHotEncoder(), Ridge()),
            "'x0', which has missing values of two kinds": fit_pipeline(OneHotEncoder(), Ridge(), x=text),
            "missing indicator of 'x0'": fit_pipeline(imputer, partial_encoder, Ridge(), x=incomplete),
            "'x0', which several transformers": fit_pipeline(twice, Ridge()),
            "'x1', which several transformers": fit_pipeline(two_encoders, Ridge()),
            "'x3', which had no value": fit_pipeline(StandardScaler(), clone(imputer), Ridge(), x=empty_column),
            "transformer_weights": fit_pipeline(zero_weight, Ridge()),
            "step FunctionTransformer": fit_pipeline(logarithm, Ridge()),
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                export(model, self.output_file)
        self.assertFalse(self.output_file.exists())

    def test_writes_fit_keys_only_for_the_same_objective(self) -> None:
        cases: list[tuple[dict[str, Any], str | None]] = [
            ({"C": 2}, "0.5"),
            ({"C": np.inf}, "0.0"),
            ({"solver": "liblinear", "fit_intercept": False}, "1.0"),
            ({"solver": "liblinear"}, None),
            ({"solver": "saga", "l1_ratio": 0.5, "max_iter": 10_000}, None),
            ({"class_weight": {0: 1, 1: 2}}, None),
            ({"max_iter": 1}, None),
        ]
        for options, expected_penalty in cases:
            with self.subTest(options):
                export(LogisticRegression(**options).fit(X, BINARY), self.output_file)
                self.assertEqual(expected_penalty, read_manifest(self.output_file).get("fit.penalty"))

    def test_manifest_size_is_linear_in_the_category_count(self) -> None:
        x = np.arange(3000)[:, None]
        export(fit_pipeline(OneHotEncoder(handle_unknown="ignore"), Ridge(), x=x, y=x), self.output_file)
        self.assertLess(self.output_file.stat().st_size, 200 * len(x))

    def test_rejects_a_manifest_that_java_cannot_read(self) -> None:
        self.enterContext(mock.patch("mercer_export.MAX_MANIFEST_BYTES", 500))
        with self.assertRaisesRegex(ValueError, "manifest has .* bytes"):
            export(fit_pipeline(OneHotEncoder(), Ridge()), self.output_file)

    def test_stored_fixtures_are_current(self) -> None:
        for name, case in fit_cases().items():
            stored_file = OUTPUT_DIRECTORY / f"{name}.npz"
            export(case.model, self.output_file)
            with self.subTest(name), np.load(stored_file) as expected, np.load(self.output_file) as actual:
                manifests = read_manifest(stored_file), read_manifest(self.output_file)
                for manifest in manifests:
                    # The probe outputs cover the intercept, whose last digits depend on the machine.
                    manifest.pop("intercept", None)
                    manifest.update({key: f"{float(manifest[key]):.9g}" for key in manifest if ".fill" in key})
                self.assertEqual(*manifests)
                # libsvm stops at a tolerance of 1e-3, so a refit on another machine may differ by a multiple of it.
                np.testing.assert_allclose(actual["probe.outputs"], expected["probe.outputs"], atol=1e-2)
