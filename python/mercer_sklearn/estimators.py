"""Reads the last step of a pipeline: its kernel expansion, its classes, and how it was fitted."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier, RidgeClassifierCV, RidgeCV
from sklearn.svm import SVC, SVR

from mercer_sklearn.kernels import Array, Kernel, Parts, convert_gaussian_process_kernel

LINEAR_MODELS = (Ridge, RidgeCV, RidgeClassifier, RidgeClassifierCV, LogisticRegression)
KERNEL_MODELS = (KernelRidge, SVR, SVC, GaussianProcessRegressor)


class KernelExpansion(NamedTuple):
    """The function intercepts + kernel(x, points)·weights of the estimator's inputs. Its arrays may be sparse."""

    kernel: Kernel
    points: Any
    weights: Any
    intercepts: Any
    has_all_training_rows: bool


def read_support_vectors(estimator: Any, kernel: Kernel) -> KernelExpansion:
    if is_classifier(estimator) and len(estimator.classes_) != 2:
        raise ValueError(
            f"cannot export an SVC with {len(estimator.classes_)} classes, which predicts by one-versus-one votes;"
            " it must have 2, or use Nystroem and LogisticRegression"
        )
    if len(estimator.support_) == 0:
        # Every target is within epsilon of the intercept, and a model file requires at least one point.
        return KernelExpansion(kernel, np.zeros((1, estimator.n_features_in_)), [0], estimator.intercept_, False)
    return KernelExpansion(kernel, estimator.support_vectors_, estimator.dual_coef_.T, estimator.intercept_, False)


def read_gaussian_process(estimator: Any) -> KernelExpansion:
    """Returns the posterior mean. A constant term of the kernel becomes part of the intercepts."""
    # check_is_fitted accepts an unfitted process, which predicts from its prior.
    if not hasattr(estimator, "X_train_"):
        raise ValueError("cannot export a GaussianProcessRegressor that is not fitted")
    constant, kernel = convert_gaussian_process_kernel(estimator.kernel_)
    if kernel is None:
        raise ValueError(f"cannot export the kernel {estimator.kernel_}; it must have a term that depends on the rows")
    # Only the private attributes keep the result of normalize_y.
    weights = estimator.alpha_ * estimator._y_train_std
    intercepts = estimator._y_train_mean + constant * weights.sum(axis=0)
    return KernelExpansion(kernel, estimator.X_train_, weights, intercepts, True)


def expand_binary_scores(estimator: Any, weights: Array, intercepts: Array) -> tuple[Array, Array]:
    """Converts a binary classifier's decision function f to the scores −f/2 and f/2, whose softmax is sigmoid(f)."""
    if not is_classifier(estimator) or weights.shape[1] > 1:
        return weights, intercepts
    factors = np.array([-1, 1]) * (1 if _is_binary_multinomial(estimator) else 0.5)
    return weights * factors, intercepts * factors


def _is_binary_multinomial(estimator: Any) -> bool:
    """Before scikit-learn 1.8, multi_class="multinomial" gives two classes the probabilities softmax(−f, f)."""
    return len(estimator.classes_) == 2 and getattr(estimator, "multi_class", None) == "multinomial"


def describe_classes(estimator: Any) -> tuple[Parts, list[str]]:
    """Returns a classifier's parts, and the schema's class labels if its classes are not themselves 32-bit integers."""
    if not is_classifier(estimator):
        return {}, []
    name, classes = type(estimator).__name__, estimator.classes_
    if hasattr(estimator, "_label_binarizer") and estimator._label_binarizer.y_type_.startswith("multilabel"):
        raise ValueError(f"cannot export a multilabel {name}; y must have one label for each row")
    if len(classes) < 2:
        raise ValueError(f"cannot export a {name} with {len(classes)} class; it must have at least 2")
    is_integer = classes.dtype.kind in "iuf" and -(2**31) <= int(classes[0]) and int(classes[-1]) < 2**31
    parts: Parts = {
        "type": "RidgeClassifier",
        "classes": (classes if is_integer else np.arange(len(classes))).astype(np.int32),
    }
    if type(estimator) is LogisticRegression:
        if len(classes) > 2 and (estimator.solver == "liblinear" or getattr(estimator, "multi_class", None) == "ovr"):
            raise ValueError(
                "cannot export a one-versus-rest LogisticRegression, whose probabilities are not a softmax;"
                " fit it with solver='lbfgs' and without multi_class"
            )
        parts["loss"] = "LOGISTIC"
    return parts, [] if is_integer else [str(label) for label in classes]


def describe_fit(estimator: Any) -> Parts:
    """Returns the fit.* keys if the estimator minimized Mercer's logistic objective on its inputs, and else none."""
    if type(estimator) is not LogisticRegression:
        return {}
    # scikit-learn 1.8 replaces penalty by l1_ratio.
    penalty = getattr(estimator, "penalty", "deprecated")
    is_l2 = not estimator.l1_ratio if penalty in ("deprecated", "elasticnet") else penalty in ("l2", None)
    penalizes_intercept = estimator.solver == "liblinear" and estimator.fit_intercept
    has_converged = np.max(estimator.n_iter_) < estimator.max_iter
    has_other_objective = penalizes_intercept or estimator.class_weight is not None or _is_binary_multinomial(estimator)
    if not is_l2 or has_other_objective or not has_converged:
        return {}
    return {
        "fit.loss": "LOGISTIC",
        "fit.loss.parameter": "0",
        "fit.penalty": repr(0.0 if penalty is None else 1 / float(estimator.C)),
        "fit.intercept": "FITTED" if estimator.fit_intercept else "NONE",
        "fit.deviation": "1",
    }
