"""One vector for a method: the mean of an encoder's last layer, as in Athena."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.models.local.dataflow import Flow, data_flow
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.loading import Model
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.spec import ModelSpec
from ctxrepair.syntax.language import Language
from ctxrepair.syntax.words import words

METHODS_PER_BATCH = {"cpu": 8, "mps": 32, "cuda": 128}
NODE_SHARE = 5  # up to a fifth of the input is kept for nodes: 64 of 320
BLOCKED = -10_000.0  # added to an attention score; what GraphCodeBERT was trained with

# GraphCodeBERT's position ids. Tokens count up from the last.
NODE_POSITION = 0
PADDING_POSITION = 1
FIRST_POSITION = 2

Tensors = dict[str, Any]  # a batch of inputs, padded to one length


class FlowNode(NamedTuple):
    """A node of the data-flow graph."""

    span: range  # where its own sub-tokens are among the ids; empty if they were cut off
    sources: list[int]  # other nodes


class EncoderInput(NamedTuple):
    ids: list[int]
    nodes: Sequence[FlowNode] = ()

    @property
    def length(self) -> int:
        return len(self.ids) + len(self.nodes)


def prepare(spec: ModelSpec, tokenizer: Tokenizer, language: Language, method: str) -> EncoderInput:
    """A method's text as the model's format wants it, cut to the model's limit."""
    if spec.format == "dataflow":
        return _with_graph(tokenizer, data_flow(language, method), spec.input_tokens)
    if spec.format == "words":  # a model of prose knows `parse header`, and not `parseHeader`
        return _without_graph(spec, tokenizer, words(method))
    return _without_graph(spec, tokenizer, data_flow(language, method).tokens)


def prepare_prose(spec: ModelSpec, tokenizer: Tokenizer, text: str) -> EncoderInput:
    """As `prepare`, for a query of code search."""
    if spec.format == "words":
        return _without_graph(spec, tokenizer, words(text))
    return _without_graph(spec, tokenizer, text.split())


def embed(spec: ModelSpec, model: Model, inputs: Sequence[EncoderInput]) -> Iterator[tuple[int, np.ndarray]]:
    """The number of each input with its unit vector. Inputs of like length share a batch, longest first."""
    order = sorted(range(len(inputs)), key=lambda number: -inputs[number].length)
    run = partial(_embed_batch, spec, model)
    size = methods_per_batch(model.device)
    return zip(order, in_batches([inputs[number] for number in order], size, run), strict=True)


def methods_per_batch(device: str) -> int:
    return METHODS_PER_BATCH[device.partition(":")[0]]


def tensors_of(spec: ModelSpec, model: Model, inputs: Sequence[EncoderInput]) -> Tensors:
    import torch

    padding = model.padding_id
    tensors = {
        "ids": model.padded([method.ids + [padding] * len(method.nodes) for method in inputs], padding),
        "present": model.padded([[1] * method.length for method in inputs], 0),
    }
    if spec.format == "dataflow":
        width = tensors["ids"].shape[1]
        visible = np.stack([_visibility(method, width) for method in inputs])
        positions = np.stack([_positions(method, width) for method in inputs])
        tensors["visible"] = torch.from_numpy(visible).to(model.device)
        tensors["positions"] = torch.from_numpy(positions).to(model.device)
    return tensors


def unit_vectors(network: Any, tensors: Tensors) -> Any:
    """A row for each input. Training takes its gradients through this too."""
    import torch

    if "visible" in tensors:
        states = _graph_guided_states(network, tensors["ids"], tensors["visible"], tensors["positions"])
    else:
        states = network(input_ids=tensors["ids"], attention_mask=tensors["present"]).last_hidden_state
    total = (states.float() * tensors["present"][..., None]).sum(1)
    return torch.nn.functional.normalize(total, dim=-1)


def _without_graph(spec: ModelSpec, tokenizer: Tokenizer, pieces: Sequence[str]) -> EncoderInput:
    ids = tokenizer.encode(" ".join(pieces[: spec.input_tokens]))
    if spec.format == "unixcoder":
        ids = [tokenizer.id_of("<encoder-only>"), *tokenizer.end, *ids]
    room = spec.input_tokens - len(tokenizer.start) - len(tokenizer.end)
    return EncoderInput(tokenizer.wrap(ids[:room]))


def _with_graph(tokenizer: Tokenizer, flow: Flow, length: int) -> EncoderInput:
    """The sub-tokens that fit, and then as many nodes as do."""
    control_tokens = 2  # one at each end
    room = length - control_tokens - min(len(flow.sources), length // NODE_SHARE)
    sub_tokens: list[int] = []
    spans = {}  # of the tokens that fit whole, among the ids
    for token, text in enumerate(flow.tokens[:room]):
        start = len(sub_tokens)
        sub_tokens += tokenizer.encode(f" {text}" if token else text)
        if len(sub_tokens) <= room:
            spans[token] = range(start + 1, len(sub_tokens) + 1)
    ids = tokenizer.wrap(sub_tokens[:room])

    kept_tokens = list(flow.sources)[: length - len(ids)]
    node_of = {token: node for node, token in enumerate(kept_tokens)}
    nodes = []
    for token in kept_tokens:
        sources = [node_of[source] for source in flow.sources[token] if source in node_of]
        nodes.append(FlowNode(spans.get(token, range(0)), sources))
    return EncoderInput(ids, nodes)


def _embed_batch(spec: ModelSpec, model: Model, inputs: Sequence[EncoderInput]) -> list[np.ndarray]:
    vectors = unit_vectors(model.network, tensors_of(spec, model, inputs))
    return list(vectors.cpu().numpy())


def _graph_guided_states(network: Any, ids: Any, visible: Any, positions: Any) -> Any:
    """The last layer, where a node enters as the mean of its sub-tokens and attention follows the graph."""
    import torch

    is_node = positions == NODE_POSITION
    is_token = positions >= FIRST_POSITION

    vectors = network.get_input_embeddings()(ids)
    sub_tokens = (visible & is_node[:, :, None] & is_token[:, None, :]).to(vectors.dtype)
    node_vectors = sub_tokens @ vectors / sub_tokens.sum(-1, keepdim=True).clamp(min=1)

    # A node cut off from its tokens may be blocked from everything alike, which is to see everything.
    # Saying so outright keeps padding and half precision from changing its vector.
    blind = ~visible.any(-1, keepdim=True)
    visible = visible | (blind & (positions != PADDING_POSITION)[:, None, :])
    return network(
        inputs_embeds=torch.where(is_node[..., None], node_vectors, vectors),
        position_ids=positions,
        attention_mask=torch.where(visible, 0.0, BLOCKED).to(vectors.dtype)[:, None],
    ).last_hidden_state


def _visibility(method: EncoderInput, width: int) -> np.ndarray:
    """Whether the place of each row may attend to the place of each column."""
    first_node = len(method.ids)
    control_tokens = [0, first_node - 1]
    sees = np.zeros((width, width), bool)
    sees[:first_node, :first_node] = True
    sees[control_tokens, : method.length] = True
    for place, node in enumerate(method.nodes, first_node):
        sees[place, node.span] = True
        sees[node.span, place] = True
        for source in node.sources:
            sees[place, first_node + source] = True
    return sees


def _positions(method: EncoderInput, width: int) -> np.ndarray:
    first_node = len(method.ids)
    positions = np.full(width, PADDING_POSITION)
    positions[:first_node] = FIRST_POSITION + np.arange(first_node)
    positions[first_node : method.length] = NODE_POSITION
    return positions
