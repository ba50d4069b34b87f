"""Sparse matrices times dense vectors, on any device."""

from typing import Any

import numpy as np


def propagate(sparse: Any, members: Any, vectors: np.ndarray, device: str) -> np.ndarray:
    """(S + M M') X, for scipy's sparse S and M."""
    if not device.startswith("cuda"):  # MPS lacks sparse products, and on a CPU scipy's are as fast
        return np.asarray(sparse @ vectors + members @ (members.T @ vectors))
    import torch

    def times(matrix: Any, dense: Any) -> Any:
        cells = matrix.tocoo()
        places = torch.from_numpy(np.stack(cells.coords).astype(np.int64))
        tensor = torch.sparse_coo_tensor(
            places, cells.data, cells.shape, device=device, check_invariants=False
        )
        return torch.sparse.mm(tensor, dense)

    try:
        dense = torch.from_numpy(vectors).to(device)
        return np.asarray((times(sparse, dense) + times(members, times(members.T, dense))).cpu())
    except torch.OutOfMemoryError:
        return propagate(sparse, members, vectors, "cpu")
