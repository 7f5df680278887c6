"""Fits scikit-learn's SVC(C=10) to Fashion-MNIST, and prints its seconds and its test error: see FashionMnist.java."""

import gzip
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

IMAGE_HEADER_BYTES = 16
LABEL_HEADER_BYTES = 8
CACHE_MEGABYTES = 2000


def read_part(directory: Path, prefix: str) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
    """Return the images, scaled to [0, 1], and the labels."""
    images = gzip.decompress((directory / f"{prefix}-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((directory / f"{prefix}-labels-idx1-ubyte.gz").read_bytes())
    y = np.frombuffer(labels, np.uint8, offset=LABEL_HEADER_BYTES)
    pixels = np.frombuffer(images, np.uint8, offset=IMAGE_HEADER_BYTES)
    return pixels.reshape(len(y), -1).astype(np.float64) / 255, y


def main() -> None:
    x, y = read_part(Path(sys.argv[1]), "train")
    test_x, test_y = read_part(Path(sys.argv[1]), "t10k")
    start = time.perf_counter()
    predicted = SVC(C=10, cache_size=CACHE_MEGABYTES).fit(x, y).predict(test_x)
    print(time.perf_counter() - start, np.mean(predicted != test_y))


if __name__ == "__main__":
    main()
