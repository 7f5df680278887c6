"""The operations as a PyTorch user who cares for speed writes them: in place, with folded weights, in row blocks.

The inputs are those of Work.java: standard normal rows, and a Gaussian kernel with length scale sqrt(d).
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

# Intermediate results of this many rows stay in the level 2 cache.
BLOCK_ROWS = 256
PENALTY = 1e-3

Call = Callable[[], object]
Transform = Callable[[Tensor, Tensor], Tensor]


def create_kernel(landmarks: Tensor) -> Transform:
    """Returns (x, out) -> k(x, landmarks), as exp(2γ x·l − γ‖l‖² − γ‖x‖²)."""
    gamma = 1 / (2 * landmarks.shape[1])
    doubled = (2 * gamma * landmarks).T.contiguous()
    norms = -gamma * landmarks.square().sum(1)
    return lambda x, out: torch.addmm(norms, x, doubled, out=out).sub_(gamma * x.square().sum(1, keepdim=True)).exp_()


def fit_nystrom(x: Tensor, landmark_count: int) -> tuple[Transform, Tensor]:
    """Returns the kernel of uniform landmarks and the whitening matrix, the inverse of a Cholesky factor of W."""
    landmarks = x[torch.randperm(len(x))[:landmark_count]]
    kernel = create_kernel(landmarks)
    w = kernel(landmarks, x.new_empty((landmark_count, landmark_count)))
    w.diagonal().add_(landmark_count * torch.finfo(x.dtype).eps)
    identity = torch.eye(landmark_count, dtype=x.dtype)
    return kernel, torch.linalg.solve_triangular(torch.linalg.cholesky(w, upper=True), identity, upper=True)


def create_fourier(x: Tensor, feature_count: int) -> Transform:
    """Returns (x, out) -> paired Fourier features."""
    pair_count = feature_count // 2
    omega = torch.randn((x.shape[1], pair_count), dtype=x.dtype) / math.sqrt(x.shape[1])
    buffer = x.new_empty((len(x), pair_count))

    def transform(rows: Tensor, out: Tensor) -> Tensor:
        angles = torch.mm(rows, omega, out=buffer[: len(rows)])
        torch.cos(angles, out=out[:, :pair_count])
        torch.sin(angles, out=out[:, pair_count:])
        return out.mul_(math.sqrt(2 / feature_count))

    return transform


def predict_in_blocks(basis: Transform, weights: Tensor, x: Tensor) -> Tensor:
    buffer = x.new_empty((BLOCK_ROWS, len(weights)))
    return torch.cat([basis(rows, buffer[: len(rows)]) @ weights for rows in x.split(BLOCK_ROWS)])


def solve_ridge(z: Tensor, y: Tensor) -> Tensor:
    scatter = z.T @ z
    scatter.diagonal().add_(PENALTY)
    solution: Tensor = torch.linalg.solve(scatter, z.T @ y)
    return solution


def prepare(operation: str, n: int, d: int, r: int, dtype_name: str) -> Call:
    """Returns the timed call of an operation on n rows of d columns, with r features."""
    dtype = getattr(torch, dtype_name)
    x = torch.randn((n, d), dtype=dtype)
    y = x[:, 0].sin()
    # PyTorch's aligned allocations fragment the heap, so new n × r tensors would keep paying for page faults.
    out, kernel_values = torch.empty((2, n, r), dtype=dtype)

    def compute_nystrom(kernel: Transform, whitening: Tensor) -> Tensor:
        return torch.mm(kernel(x, kernel_values), whitening, out=out)

    match operation:
        case "FOURIER_TRANSFORM":
            fourier = create_fourier(x, r)
            return lambda: fourier(x, out)
        case "FOURIER_PREDICT":
            # A pair folds into one cosine with a phase.
            omega = torch.randn((d, r // 2), dtype=dtype) / math.sqrt(d)
            phases, weights = torch.rand((2, r // 2), dtype=dtype)
            return lambda: predict_in_blocks(
                lambda rows, block: torch.addmm(phases, rows, omega, out=block).cos_(), weights, x
            )
        case "FOURIER_RIDGE":
            fourier = create_fourier(x, r)
            return lambda: solve_ridge(fourier(x, out), y)
        case "NYSTROM_UNIFORM_FIT":
            return lambda: fit_nystrom(x, r)
        case "NYSTROM_TRANSFORM":
            parts = fit_nystrom(x, r)
            return lambda: compute_nystrom(*parts)
        case "NYSTROM_PREDICT":
            kernel, weights = create_kernel(x[:r]), torch.randn(r, dtype=dtype)
            return lambda: predict_in_blocks(kernel, weights, x)
        case "NYSTROM_RIDGE":
            return lambda: solve_ridge(compute_nystrom(*fit_nystrom(x, r)), y)
    raise ValueError(f"PyTorch has no operation {operation}")
