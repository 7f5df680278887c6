"""The supported types and orders of a pipeline's steps."""

import itertools
from collections.abc import Iterable
from typing import Any

from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.utils.validation import check_is_fitted

from mercer_sklearn.estimators import KERNEL_MODELS, LINEAR_MODELS
from mercer_sklearn.preprocessing import PREPROCESSORS

MAPS = (Nystroem, RBFSampler)
FINAL_STEPS = (*MAPS, *LINEAR_MODELS, *KERNEL_MODELS)


def _format_types(types: Iterable[type]) -> str:
    return f"[{', '.join(kind.__name__ for kind in types)}]"


SUPPORTED = (
    f"any preprocessing by {_format_types(PREPROCESSORS)}, and then a kernel model {_format_types(KERNEL_MODELS)},"
    f" a map {_format_types(MAPS)}, or a linear model {_format_types(LINEAR_MODELS)} that may follow a map"
)


def split_steps(steps: list[Any]) -> tuple[list[Any], list[Any]]:
    """Returns the preprocessing steps and the one or two steps after them. Raises ValueError for any other pipeline."""
    # Exact types only: a subclass may compute anything.
    types = [type(step) for step in steps]
    for kind in types:
        if kind not in (*PREPROCESSORS, *FINAL_STEPS):
            raise ValueError(f"cannot export the step {kind.__name__}; Mercer takes {SUPPORTED}")
    final_types = tuple(itertools.dropwhile(PREPROCESSORS.__contains__, types))
    if final_types not in (*itertools.product(FINAL_STEPS), *itertools.product(MAPS, LINEAR_MODELS)):
        raise ValueError(f"cannot export the steps {_format_types(types)} in that order; Mercer takes {SUPPORTED}")
    for step in steps:
        check_is_fitted(step)
    return steps[: -len(final_types)], steps[-len(final_types) :]
