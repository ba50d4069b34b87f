"""The objective of code search: one encoder reads both sides, and each query must pick its own code."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from ctxrepair.batches import batches
from ctxrepair.models.local.encoders import EncoderInput, Tensors, methods_per_batch, tensors_of, unit_vectors
from ctxrepair.models.local.loading import Model
from ctxrepair.models.local.training import Objective
from ctxrepair.models.spec import ModelSpec

COSINE_SCALE = 20.0  # cosines differ too little for a softmax; UniXcoder's code search scales them so


class SearchPair(NamedTuple):
    query: EncoderInput
    code: EncoderInput


def search_objective(spec: ModelSpec, model: Model, device: str) -> Objective:
    import torch

    class SiameseEncoder(torch.nn.Module):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.network = model.network

        def forward(self, queries: list[Tensors], answers: list[Tensors]) -> dict[str, Any]:
            query_vectors = torch.cat([unit_vectors(self.network, part) for part in queries])
            code_vectors = torch.cat([unit_vectors(self.network, part) for part in answers])
            scores = COSINE_SCALE * query_vectors @ code_vectors.T
            own_code = torch.arange(len(scores), device=scores.device)
            return {"loss": torch.nn.functional.cross_entropy(scores, own_code)}

    # The pooler is not used, and several processes would wait for its gradient.
    if pooler := getattr(model.network, "pooler", None):
        pooler.requires_grad_(False)
    return Objective(SiameseEncoder(), partial(_collate, spec, model, methods_per_batch(device)))


def _collate(spec: ModelSpec, model: Model, part_size: int, batch: Sequence[SearchPair]) -> dict[str, Any]:
    """In parts of like length, since on a CPU the padding would cost more than the code."""
    queries = []
    answers = []
    for part in batches(sorted(batch, key=lambda pair: pair.code.length), part_size):
        queries.append(tensors_of(spec, model, [pair.query for pair in part]))
        answers.append(tensors_of(spec, model, [pair.code for pair in part]))
    return {"queries": queries, "answers": answers}
