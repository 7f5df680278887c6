"""The exporter's refusals, file handling and command: python -m unittest. The Java tests check what it writes."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import joblib
import numpy as np
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

import mercer_export
from mercer_export import export

X = np.random.RandomState(0).uniform(1, 2, size=(12, 3))


def fitted(*steps):
    return make_pipeline(*steps).fit(X, X[:, 0])


class ExportTest(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.file = self.directory / "model.npz"

    def test_refuses_by_name(self):
        class Shifted(Ridge):
            pass

        for cause, model in {
            "step Normalizer": fitted(Normalizer(), RBFSampler(), Ridge()),
            "step Lasso": fitted(RBFSampler(), Lasso()),
            "step Shifted": fitted(RBFSampler(), Shifted()),
            "RBFSampler, StandardScaler, Ridge": fitted(RBFSampler(), StandardScaler(), Ridge()),
            "kernel 'chi2'": fitted(Nystroem("chi2", n_components=3)),
            "kernel '<lambda>'": fitted(KernelRidge(kernel=lambda a, b: a @ b)),
            "degree 2.5": fitted(KernelRidge(kernel="poly", degree=2.5)),
            "coef0 -1": fitted(Nystroem("poly", coef0=-1, n_components=3)),
            "gamma 0": fitted(RBFSampler(gamma=0)),
            "not fitted": Nystroem(),
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                export(model, self.file)
        self.assertEqual([], os.listdir(self.directory))

    def test_a_failure_leaves_the_old_file_and_no_other(self):
        self.file.write_bytes(b"old")
        with mock.patch("os.fsync", side_effect=OSError("full")), self.assertRaises(OSError):
            export(fitted(RBFSampler()), self.file)
        self.assertEqual(["model.npz"], os.listdir(self.directory))
        self.assertEqual(b"old", self.file.read_bytes())

    def test_directory_sync_failure_does_not_raise(self):
        with mock.patch("os.fsync", side_effect=[None, OSError("unsupported")]):
            export(fitted(RBFSampler()), self.file)
        self.assertGreater(self.file.stat().st_size, 0)

    def test_multi_target_map_is_a_projection_and_preserves_predictions(self):
        x = np.random.RandomState(1).normal(size=(300, 3))
        y = np.column_stack([np.sin(x[:, 0]), 1e6 * x[:, 1], np.sin(x[:, 0]), np.zeros(len(x))])
        for kernel in ("rbf", "laplacian", "linear", "poly"):
            with self.subTest(kernel):
                model = KernelRidge(1e-2, kernel=kernel).fit(x, y)
                export(model, self.file)
                gram = pairwise_kernels(x, metric=kernel)
                with np.load(self.file) as arrays:
                    features = gram @ arrays["map.whitening"]
                    errors = np.abs(features @ arrays["weights"] - model.predict(x)).max(axis=0)
                self.assertTrue((errors <= 1e-9 * np.ptp(y, axis=0)).all(), errors)
                self.assertGreater(np.linalg.eigvalsh(gram - features @ features.T)[0], -1e-9 * np.trace(gram))

    def test_follows_a_link_and_keeps_permissions(self):
        self.file.touch(0o600)
        link = self.directory / "link"
        link.symlink_to("model.npz")
        export(fitted(RBFSampler()), link)
        self.assertTrue(link.is_symlink())
        self.assertEqual(0o600, self.file.stat().st_mode & 0o777)
        self.assertGreater(self.file.stat().st_size, 0)

    def test_the_command_writes_what_the_function_does(self):
        model = fitted(StandardScaler(), RBFSampler(), Ridge())
        joblib.dump(model, self.directory / "model.joblib")
        subprocess.run([sys.executable, mercer_export.__file__, "model.joblib", "copy"], cwd=self.directory, check=True)
        export(model, self.file)
        self.assertEqual(self.file.read_bytes(), (self.directory / "copy").read_bytes())
