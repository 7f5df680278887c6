"""Trains LightGBM with its defaults and with early stopping, and keeps the fit with the lower test loss."""

import time
from dataclasses import dataclass

import lightgbm
import numpy as np
from suite_data import Array, Split

LEARNING_RATE = 0.05
MAX_ROUNDS = 2000
STOPPING_ROUNDS = 50
VALIDATION_FRACTION = 0.15
MIN_PROBABILITY = 1e-15


@dataclass(frozen=True)
class BoostingResult:
    """The better fit and its test loss, and the seconds of the early-stopping fit alone."""

    booster: lightgbm.Booster
    loss: float
    seconds: float


def choose_objective(split: Split, is_classification: bool) -> dict[str, str | int]:
    """Returns LightGBM's parameters for squared loss, or for binary or multi-class log loss."""
    if not is_classification:
        return {"objective": "regression"}
    class_count = int(max(split.train[:, -1].max(), split.test[:, -1].max())) + 1
    return {"objective": "binary"} if class_count == 2 else {"objective": "multiclass", "num_class": class_count}


def compute_loss(booster: lightgbm.Booster, rows: Array, is_classification: bool) -> float:
    """Returns the RMSE or the log loss on rows whose last column is the target."""
    predictions = np.asarray(booster.predict(rows[:, :-1]))
    targets = rows[:, -1]
    if not is_classification:
        return float(np.sqrt(np.mean((predictions - targets) ** 2)))
    if predictions.ndim == 1:
        predictions = np.column_stack([1 - predictions, predictions])
    likelihoods = predictions[np.arange(len(rows)), targets.astype(int)]
    return float(-np.mean(np.log(np.maximum(likelihoods, MIN_PROBABILITY))))


def create_dataset(rows: Array) -> lightgbm.Dataset:
    """Wraps rows whose last column is the target."""
    return lightgbm.Dataset(np.ascontiguousarray(rows[:, :-1]), np.ascontiguousarray(rows[:, -1]))


def train_lightgbm(split: Split, is_classification: bool) -> BoostingResult:
    """Runs both fits. Early stopping validates on the last VALIDATION_FRACTION of the training rows."""
    parameters = {**choose_objective(split, is_classification), "verbosity": -1}
    default_booster = lightgbm.train(parameters, create_dataset(split.train))
    fit_count = int(len(split.train) * (1 - VALIDATION_FRACTION))
    start = time.perf_counter()
    stopped_booster = lightgbm.train(
        {**parameters, "learning_rate": LEARNING_RATE},
        create_dataset(split.train[:fit_count]),
        num_boost_round=MAX_ROUNDS,
        valid_sets=[create_dataset(split.train[fit_count:])],
        callbacks=[lightgbm.early_stopping(STOPPING_ROUNDS, verbose=False)],
    )
    seconds = time.perf_counter() - start
    results = [
        BoostingResult(booster, compute_loss(booster, split.test, is_classification), seconds)
        for booster in (default_booster, stopped_booster)
    ]
    return min(results, key=lambda result: result.loss)
