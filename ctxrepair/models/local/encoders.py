"""One vector for a method: the mean of an encoder's last layer, as in Athena."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.models.local.dataflow import Flow, data_flow
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.loading import Model
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.spec import ModelSpec
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.tokens import words

METHODS_PER_BATCH = {"cpu": 8, "mps": 32, "cuda": 128}
NODE_SHARE = 5  # up to a fifth of the input is kept for nodes: 64 of 320
BLOCKED = -10_000.0  # added to an attention score; what GraphCodeBERT was trained with
NODE_POSITION, PADDING_POSITION, FIRST_POSITION = 0, 1, 2


class FlowNode(NamedTuple):
    """A node of the data-flow graph."""

    span: range  # where its own sub-tokens are among the ids; empty if they were cut off
    sources: list[int]  # other nodes


class Input(NamedTuple):
    ids: list[int]
    nodes: Sequence[FlowNode] = ()

    @property
    def length(self) -> int:
        return len(self.ids) + len(self.nodes)


def prepare(spec: ModelSpec, tokenizer: Tokenizer, language: Language, method: str) -> Input:
    if spec.format == "dataflow":
        return _with_graph(tokenizer, data_flow(language, method), spec.input_tokens)
    # A model of prose knows `parse header`, and not `parseHeader`.
    pieces = words(method) if spec.format == "words" else data_flow(language, method).tokens
    mode = [tokenizer.id_of("<encoder-only>"), *tokenizer.end] if spec.format == "unixcoder" else []
    ids = mode + tokenizer.encode(" ".join(pieces[: spec.input_tokens]))
    return Input(tokenizer.wrap(ids[: spec.input_tokens - len(tokenizer.wrap([]))]))


def embed(spec: ModelSpec, model: Model, inputs: Sequence[Input]) -> Iterator[tuple[int, np.ndarray]]:
    """The number of each input with its unit vector. Inputs of like length share a batch, longest first."""
    order = sorted(range(len(inputs)), key=lambda number: -inputs[number].length)
    run = partial(_embed_batch, model, spec.format == "dataflow")
    size = METHODS_PER_BATCH[model.device.partition(":")[0]]
    return zip(order, in_batches([inputs[number] for number in order], size, run), strict=True)


def _with_graph(tokenizer: Tokenizer, flow: Flow, length: int) -> Input:
    room = length - 2 - min(len(flow.sources), length // NODE_SHARE)
    pieces = [tokenizer.encode(f" {token}" if n else token) for n, token in enumerate(flow.tokens[:room])]
    ids = tokenizer.wrap([number for piece in pieces for number in piece][:room])
    starts = list(accumulate(map(len, pieces), initial=1))
    kept = {token: node for node, token in enumerate(list(flow.sources)[: length - len(ids)])}

    def span(token: int) -> range:
        whole = token < len(pieces) and starts[token + 1] < len(ids)
        return range(starts[token], starts[token + 1]) if whole else range(0)

    nodes = [FlowNode(span(t), [kept[each] for each in flow.sources[t] if each in kept]) for t in kept]
    return Input(ids, nodes)


def _embed_batch(model: Model, with_graph: bool, inputs: Sequence[Input]) -> list[np.ndarray]:
    import torch

    padding = model.network.config.pad_token_id or 0
    ids = model.padded([each.ids + [padding] * len(each.nodes) for each in inputs], padding)
    present = model.padded([[1] * each.length for each in inputs], 0)
    if with_graph:
        states = _graph_guided_states(model, inputs, ids)
    else:
        states = model.network(input_ids=ids, attention_mask=present).last_hidden_state
    total = (states.float() * present[..., None]).sum(1)
    return list(torch.nn.functional.normalize(total, dim=-1).cpu().numpy())


def _graph_guided_states(model: Model, inputs: Sequence[Input], ids: Any) -> Any:
    import torch

    count, width = ids.shape
    sees = np.zeros((count, width, width), bool)
    positions = np.full((count, width), PADDING_POSITION)
    for row, (tokens, nodes) in enumerate(inputs):
        first_node, end = len(tokens), len(tokens) + len(nodes)
        positions[row, :first_node] = FIRST_POSITION + np.arange(first_node)
        positions[row, first_node:end] = NODE_POSITION
        sees[row, :first_node, :first_node] = True
        sees[row, [0, first_node - 1], :end] = True
        for place, node in enumerate(nodes, first_node):
            sees[row, place, node.span] = sees[row, node.span, place] = True
            sees[row, place, [first_node + source for source in node.sources]] = True

    visible, position_ids = (torch.from_numpy(array).to(model.device) for array in (sees, positions))
    is_node, is_token = position_ids == NODE_POSITION, position_ids >= FIRST_POSITION
    vectors = model.network.get_input_embeddings()(ids)
    own_tokens = (visible & is_node[:, :, None] & is_token[:, None, :]).to(vectors.dtype)
    means = own_tokens @ vectors / own_tokens.sum(-1, keepdim=True).clamp(min=1)
    # A node cut off from its tokens may be blocked from everything alike, which is to see everything.
    # Saying so outright keeps padding and half precision from changing its vector.
    blind = ~visible.any(-1, keepdim=True)
    visible |= blind & (position_ids != PADDING_POSITION)[:, None, :]
    return model.network(
        inputs_embeds=torch.where(is_node[..., None], means, vectors),
        position_ids=position_ids,
        attention_mask=((~visible) * BLOCKED).to(vectors.dtype)[:, None],
    ).last_hidden_state
