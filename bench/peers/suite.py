"""The Python side of the suite benchmark. Usage: suite.py DATA_DIRECTORY WORK_DIRECTORY

Reads lines of the form "COMMAND CASE TASK", where TASK is regression or classification, and answers each with a line
of numbers.

prepare  writes CASE.train.csv and CASE.test.csv; answers with their row counts
train    writes CASE.lightgbm; answers with its test loss and the seconds of the early-stopping fit
export   converts CASE.lightgbm to CASE.onnx and CASE.xgboost, and writes its test predictions to CASE.expected.csv;
         answers with the test loss, the tree count and the absolute tolerance for float32 predictions
"""

import math
import sys
from pathlib import Path

import lightgbm
import numpy as np
from boosting import compute_loss, train_lightgbm
from suite_data import Array, read_case
from tree_export import extract_ensemble, write_onnx, write_xgboost


def compute_tolerance(booster: lightgbm.Booster, x: Array) -> float:
    """Returns seven standard deviations of the rounding error in a float32 sum of one leaf per boosting round.

    An addition has a uniform error of at most 2^-24 |margin|. Sigmoid and softmax do not amplify it.
    """
    max_margin = float(np.abs(np.asarray(booster.predict(x, raw_score=True))).max())
    return 7 * math.sqrt(booster.current_iteration() / 3) * 2.0**-24 * max_margin


def export_trees(booster: lightgbm.Booster, rows: Array, work_directory: Path, name: str) -> float:
    """Writes both converted models and the expected predictions for rows, and returns their tolerance."""
    ensemble = extract_ensemble(booster)
    write_onnx(ensemble, work_directory / f"{name}.onnx")
    write_xgboost(ensemble, work_directory / f"{name}.xgboost")
    x = rows[:, :-1].astype(np.float32).astype(np.float64)  # both runtimes take float32 inputs
    np.savetxt(work_directory / f"{name}.expected.csv", np.asarray(booster.predict(x)), delimiter=",")
    return compute_tolerance(booster, x)


def run_command(data_directory: Path, work_directory: Path, line: str) -> tuple[float, ...]:
    """Runs one input line and returns the numbers of its answer."""
    command, name, task = line.split()
    is_classification = task == "classification"
    split = read_case(data_directory, name)
    model_path = work_directory / f"{name}.lightgbm"
    if command == "prepare":
        split.write(work_directory, name)
        return len(split.train), len(split.test)
    if command == "train":
        result = train_lightgbm(split, is_classification)
        result.booster.save_model(model_path)
        return result.loss, result.seconds
    if command == "export":
        booster = lightgbm.Booster(model_file=model_path)
        tolerance = export_trees(booster, split.test, work_directory, name)
        return compute_loss(booster, split.test, is_classification), booster.num_trees(), tolerance
    raise ValueError(f"command must be prepare, train or export, but was {command!r}")


def main() -> None:
    data_directory, work_directory = map(Path, sys.argv[1:])
    for line in sys.stdin:
        print(*run_command(data_directory, work_directory, line), flush=True)


if __name__ == "__main__":
    main()
