"""Encodes and splits the suite's data sets. Both Mercer and LightGBM read the resulting CSV files."""

import csv
import gzip
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SMALL_ROW_COUNT = 1000
SMALL_ROW_COUNT_BY_SET = {"concrete": 300}
NOISE_ROW_COUNT = 3000
NOISE_COLUMN_COUNT = 20


@dataclass(frozen=True)
class Split:
    """Training and test rows, with the target or class index in the last column."""

    train: Array
    test: Array

    def write(self, directory: Path, name: str) -> None:
        """Writes NAME.train.csv and NAME.test.csv without a header, in digits that round-trip."""
        for part, rows in (("train", self.train), ("test", self.test)):
            with (directory / f"{name}.{part}.csv").open("w", newline="") as file:
                csv.writer(file, lineterminator="\n").writerows(rows.tolist())


def encode_column(cells: tuple[str, ...]) -> Array:
    """Returns one column for numbers, or a 0/1 column for each level of text. An empty cell is a level."""
    try:
        return np.array(cells, dtype=np.float64)[:, np.newaxis]
    except ValueError:
        levels, indices = np.unique(cells, return_inverse=True)
        return np.eye(len(levels))[indices]


def split_rows(rows: Array) -> Split:
    """Splits n rows after the first floor(0.8 n)."""
    train_count = len(rows) * 4 // 5
    return Split(rows[:train_count], rows[train_count:])


def add_noise_columns(rows: Array, generator: np.random.Generator) -> Array:
    """Inserts NOISE_COLUMN_COUNT columns before the target: half normal, half log-normal."""
    shape = (len(rows), NOISE_COLUMN_COUNT // 2)
    return np.hstack([rows[:, :-1], generator.normal(size=shape), generator.lognormal(size=shape), rows[:, -1:]])


def read_case(data_directory: Path, name: str) -> Split:
    """Reads the case SET, SET-small or SET-noise from data_directory/suite/SET.csv.gz."""
    set_name, _, variant = name.partition("-")
    with gzip.open(data_directory / "suite" / f"{set_name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        _, *records = csv.reader(file)
    split = split_rows(np.hstack([encode_column(cells) for cells in zip(*records, strict=True)]))
    if variant == "":
        return split
    if variant == "small":
        return Split(split.train[: SMALL_ROW_COUNT_BY_SET.get(set_name, SMALL_ROW_COUNT)], split.test)
    if variant == "noise":
        generator = np.random.default_rng(0)
        train = add_noise_columns(split.train[:NOISE_ROW_COUNT], generator)
        return Split(train, add_noise_columns(split.test, generator))
    raise ValueError(f"name must be SET, SET-small or SET-noise, but was {name!r}")
