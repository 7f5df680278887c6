"""A script of pandas and 100 LightGBM trees, which CommandLine times beside `mercer fit` and `mercer predict`.

Usage: command_line.py fit TABLE MODEL, command_line.py predict MODEL TABLE OUTPUT, or command_line.py describe.
"""

import importlib.util
import sys

import lightgbm
import numpy as np
import pandas as pd
from numpy.typing import NDArray

TREE_COUNT = 100
# PyArrow's parser is the fastest of pandas, and uses every core.
CSV_ENGINE = "pyarrow" if importlib.util.find_spec("pyarrow") else "c"


def read_table(path: str) -> NDArray[np.float64]:
    """Reads a CSV file of numbers, with no type inference."""
    return np.asarray(pd.read_csv(path, engine=CSV_ENGINE, dtype=np.float64))


def fit_model(table_path: str, model_path: str) -> None:
    """Trains with LightGBM's defaults on a table whose last column is the target, and saves the trees."""
    table = read_table(table_path)
    dataset = lightgbm.Dataset(table[:, :-1], np.ascontiguousarray(table[:, -1]))
    # force_col_wise skips LightGBM's timing of both histogram layouts.
    parameters = {"objective": "regression", "force_col_wise": True, "verbosity": -1}
    lightgbm.train(parameters, dataset, num_boost_round=TREE_COUNT).save_model(model_path)


def write_predictions(model_path: str, table_path: str, output_path: str) -> None:
    """Writes the prediction for each row of a table of inputs, as CSV."""
    predictions = lightgbm.Booster(model_file=model_path).predict(read_table(table_path))
    pd.DataFrame({"prediction": predictions}).to_csv(output_path, index=False)


def print_versions() -> None:
    """Prints the libraries' versions and the CSV parser."""
    print(f"pandas {pd.__version__} with the {CSV_ENGINE} parser, LightGBM {lightgbm.__version__}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fit", table_path, model_path]:
            fit_model(table_path, model_path)
        case ["predict", model_path, table_path, output_path]:
            write_predictions(model_path, table_path, output_path)
        case ["describe"]:
            print_versions()
        case _:
            sys.exit(__doc__)
