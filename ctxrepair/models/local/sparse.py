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
        with torch.sparse.check_sparse_tensor_invariants():  # unless told whether to check, torch warns
            return torch.sparse.mm(torch.sparse_coo_tensor(places, cells.data, cells.shape).to(device), dense)

    try:
        dense = torch.from_numpy(vectors).to(device)
        return np.asarray((times(sparse, dense) + times(members, times(members.T, dense))).cpu())
    except torch.OutOfMemoryError:
        return propagate(sparse, members, vectors, "cpu")
