"""Times the Python peers. Each input line is "peer operation n d r dtype seconds", and each answer is seconds per call.

The inputs are those of Work.java: standard normal rows, and a Gaussian kernel with length scale sqrt(d).
"""
import math
import sys
import time
import warnings
from functools import lru_cache, partial

import numpy as np
import scipy
import sklearn
from scipy.linalg import eigh, pinv
from scipy.linalg.lapack import dgejsv
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.decomposition import PCA, KernelPCA
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge, RidgeClassifier, RidgeCV
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

RANDOM = np.random.default_rng(0)
PENALTY = 1e-3
COMPONENTS = 5


def rows(n, d, dtype=np.float64):
    return RANDOM.standard_normal((n, d)).astype(dtype)


def targets(x):
    return np.sin(x[:, 0])


def labels(x):
    return np.arange(len(x)) % 3


def seeds(x, m, random_state=None):
    """Plain k-means++, which is several times as fast as the greedy default."""
    return kmeans_plusplus(x, m, n_local_trials=1, random_state=random_state)[0]


def scikit_learn(operation, n, d, r, dtype=np.float64):
    gamma = 1 / (2 * d)
    x = rows(n, d, dtype)
    y, classes = targets(x), labels(x)
    points, queries = rows(r, d, dtype), rows(100, d, dtype)
    nystrom = operation.startswith("NYSTROM")
    training = rows(2 * r if nystrom else 100, d, dtype)
    features = (Nystroem if nystrom else RBFSampler)(gamma=gamma, n_components=max(r, 1), random_state=0)
    m = min(n, r)
    # The estimators may overwrite Z, which spares them a copy.
    ridge, classifier = Ridge(alpha=PENALTY, copy_X=False), RidgeClassifier(alpha=PENALTY, copy_X=False)
    pca = PCA(COMPONENTS, copy=False)

    def fit(estimator, y=None):
        features.fit(training)
        return lambda: estimator.fit(features.transform(x), y)

    def apply(estimator, method, y=None):
        return partial(getattr(make_pipeline(features, estimator).fit(training, y), method), x)

    match operation.split("_"):
        case ["GAUSSIAN", "GRAM"]:
            return partial(rbf_kernel, x, points, gamma=gamma)
        case ["LAPLACIAN", "GRAM"]:
            return partial(laplacian_kernel, x, points)
        case ["MATERN", "GRAM"]:
            return partial(Matern(math.sqrt(d), nu=2.5), x, points)
        case ["POLYNOMIAL", "GRAM"]:
            return partial(polynomial_kernel, x, points)
        case ["STANDARDIZE"]:
            return partial(StandardScaler().fit_transform, x)
        case ["NYSTROM", "SEEDED", "FIT"]:
            return lambda: features.fit(seeds(x, m))
        case ["NYSTROM", "KMEANS", "FIT"]:
            means = KMeans(m, init=seeds, max_iter=10, n_init=1)
            return lambda: features.fit(means.fit(x).cluster_centers_)
        case [*_, "FIT"]:
            return partial(features.fit, x)
        case ["PCA", "TRANSFORM"]:
            return apply(pca, "transform")
        case [*_, "TRANSFORM"]:
            return partial(features.fit(training).transform, x)
        case ["EXACT", "RIDGE"]:
            return partial(KernelRidge(alpha=PENALTY, kernel="rbf", gamma=gamma).fit, x, y)
        case ["EXACT", "PCA"]:
            return partial(KernelPCA(COMPONENTS, kernel="rbf", gamma=gamma, tol=1e-6).fit, x)
        case [_, "RIDGE"]:
            return lambda: ridge.fit(features.fit_transform(x), y)
        case [_, "PREDICT"]:
            return apply(ridge, "predict", targets(training))
        case ["RIDGE"]:
            return fit(ridge, y)
        case ["CLASSIFIER"]:
            return fit(classifier, classes)
        case ["CLASSIFY"]:
            return apply(classifier, "predict", labels(training))
        case ["LEAVE", "ONE", "OUT"]:
            return fit(RidgeCV(np.logspace(-6, 3, 10)), y)
        case ["PCA"]:
            return fit(pca)
        case ["NEIGHBOURS"]:
            index = fit(NearestNeighbors(n_neighbors=COMPONENTS, algorithm="brute"))
            return lambda: index().kneighbors(features.transform(queries))
    raise ValueError(f"scikit-learn has no {operation}")


def openblas(operation, n, d, r, dtype):
    if operation == "GEMM":
        a, b, out = rows(n, d, dtype), rows(d, r, dtype), np.empty((n, r), dtype)
        return lambda: np.matmul(a, b, out=out)
    x = rows(n, d)
    if operation == "PSEUDOINVERSE":
        return lambda: pinv(x)
    gram = np.asfortranarray(rbf_kernel(x, gamma=1 / (2 * d)))
    return {
        # Like Mercer's, this Jacobi solver returns one set of vectors.
        "JACOBI": lambda: dgejsv(gram, joba=0, jobu=0, jobv=3),
        "EIGEN": lambda: eigh(gram, driver="evd"),
        "SYMMETRIC_PSEUDOINVERSE": lambda: pseudoinverse_by_dsyevd(gram),
    }[operation]


def pseudoinverse_by_dsyevd(a):
    """Several times as fast as scipy.linalg.pinvh, which uses the QR iteration."""
    values, vectors = eigh(a, driver="evd")
    kept = np.abs(values) > len(a) * np.finfo(float).eps * np.abs(values).max()
    return (vectors[:, kept] / values[kept]) @ vectors[:, kept].T


def pytorch(*work):
    import torch_peer

    return torch_peer.prepare(*work)


PEERS = {"SCIKIT_LEARN": scikit_learn, "OPENBLAS": openblas, "PYTORCH": pytorch}


@lru_cache(maxsize=2)
def prepare_call(peer, operation, n, d, r, dtype):
    """Keeps the calls of the peers that take turns."""
    return PEERS[peer](operation, int(n), int(d), int(r), dtype)


def measure_mean_time(call, seconds):
    """Repeats the call, at least once, for one iteration of the given length."""
    calls, start = 0, time.perf_counter()
    while calls == 0 or time.perf_counter() - start < seconds:
        call()
        calls += 1
    return (time.perf_counter() - start) / calls


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # about more landmarks than rows
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(
        f"scikit-learn {sklearn.__version__}, NumPy {np.__version__}, SciPy {scipy.__version__},",
        f"{blas['internal_api']} {blas['version']} ({blas.get('architecture')} kernels)",
        flush=True,
    )
    for line in sys.stdin:
        *work, seconds = line.split()
        print(measure_mean_time(prepare_call(*work), float(seconds)), flush=True)
