"""A left-to-right language model: how likely a text is, and which line comes next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from ctxrepair.errors import ModelUnavailable
from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.generation import Beam, beam_search
from ctxrepair.models.local.loading import Model
from ctxrepair.models.local.tokenizer import Tokenizer

TEXTS_PER_PASS = 48  # attention over a tree is quadratic in its size
NO_PARENT = -1

# The architectures that are tested to mix tokens only through attention, under the mask and the positions
# that they are given. A convolution or a recurrence would carry one branch of a tree into the next.
SCORED_AS_TREE = ("gemma", "gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3", "starcoder2")


@dataclass
class PrefixTree:
    """Token sequences with their shared starts stored once. A parent comes before its children."""

    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, ids: Sequence[int]) -> list[int]:
        """The node of each token."""
        path = []
        parent = NO_PARENT
        for depth, token in enumerate(ids):
            node = self._nodes.setdefault((parent, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(parent)
                self.depths.append(depth)
            path.append(node)
            parent = node
        return path


def log_probabilities(model: Model, prompt: str, continuations: Sequence[str]) -> list[float]:
    """Of each continuation after the prompt. Where the network allows it, all go through as one tree."""
    # A token may span the joint, so each text is encoded whole and the prompt's last token is scored too.
    start = _start_of_text(model)
    given = max(len(start + model.tokenizer.encode(prompt)) - 1, 1)
    texts = [start + model.tokenizer.encode(prompt + continuation) for continuation in continuations]
    longest = max(map(len, texts), default=0)
    _insist_on_room(model, longest)
    if not _can_score_tree(model.network.config, longest):
        return list(in_batches(texts, 1, partial(_score_plainly, model, given)))
    return list(in_batches(texts, TEXTS_PER_PASS, partial(_score_tree, model, given)))


def next_lines(model: Model, prompt: str, indent: str, beams: int, limit: int) -> list[tuple[str, float]]:
    """The likeliest lines at that indentation after the prompt, with their log-probabilities."""
    # The last space of an indentation belongs to the token after it, which the model has to choose.
    ids = _start_of_text(model) + model.tokenizer.encode(f"{prompt}\n{indent}x")[:-1]
    stops = _line_ends(model.tokenizer)

    def search(batch: Sequence[list[int]]) -> list[list[Beam]]:
        return beam_search(model, batch, beams, limit, stops)

    lines = []
    for beam in next(in_batches([ids], 1, search)):
        line, _, _ = model.tokenizer.decode(beam.ids).partition("\n")
        lines.append((line, beam.log_probability))
    return lines


def _insist_on_room(model: Model, tokens: int) -> None:
    """Rotary positions go on without end. Learned ones do not."""
    config = model.network.config
    is_rotary = hasattr(config, "rope_parameters") or hasattr(config, "rope_theta")
    positions = getattr(config, "max_position_embeddings", None) or 0
    if 0 < positions < tokens and not is_rotary:
        raise ModelUnavailable(
            f"the judge reads only {positions} tokens; lower `input_tokens` in models.toml"
        )


def _can_score_tree(config: Any, longest: int) -> bool:
    """The tree's mask takes the place of a sliding window's, so that window must hold each whole text."""
    window = getattr(config, "sliding_window", None) or longest
    return config.model_type in SCORED_AS_TREE and window >= longest


def _score_plainly(model: Model, given: int, texts: Sequence[list[int]]) -> list[float]:
    """As `_score_tree`, with a pass for each text."""
    scores = []
    for ids in texts:
        logits = model.network(input_ids=model.padded([ids], 0), use_cache=False).logits[0]
        table = logits[given - 1 : -1].float().log_softmax(-1)
        scores.append(float(table[range(len(table)), ids[given:]].sum()))
    return scores


def _score_tree(model: Model, given: int, texts: Sequence[list[int]]) -> list[float]:
    """The log-probability of each text, without that of its first `given` tokens."""
    tree = PrefixTree()
    predictors = []  # for each text, the node that predicts each of its scored tokens
    for ids in texts:
        path = tree.add(ids[:-1])  # nothing is predicted from a last token
        predictors.append(path[given - 1 :])
    if not tree.tokens:
        return [0.0] * len(texts)

    nodes = sorted(set[int]().union(*predictors))
    table = _next_token_log_probabilities(model, tree, nodes)
    row_of = {node: row for row, node in enumerate(nodes)}
    scores = []
    for ids, own_nodes in zip(texts, predictors, strict=True):
        rows = [row_of[node] for node in own_nodes]
        scores.append(float(table[rows, ids[given:]].sum()))
    return scores


def _next_token_log_probabilities(model: Model, tree: PrefixTree, nodes: list[int]) -> Any:
    """A row for each of the nodes, and a column for each token of the vocabulary."""
    import torch

    logits = model.network(
        input_ids=model.padded([tree.tokens], 0),
        position_ids=model.padded([tree.depths], 0),
        attention_mask=_ancestor_mask(tree, model.network.dtype)[None, None].to(model.device),
        logits_to_keep=torch.tensor(nodes, dtype=torch.long, device=model.device),
        use_cache=False,
    ).logits[0]
    if len(logits) != len(nodes):  # a version of the architecture that ignores `logits_to_keep`
        logits = logits[nodes]
    return logits.float().log_softmax(-1)


def _ancestor_mask(tree: PrefixTree, dtype: Any) -> Any:
    """Lets each node attend to itself and its ancestors only."""
    import torch

    visible = torch.eye(len(tree.tokens), dtype=torch.bool).numpy()
    for node, parent in enumerate(tree.parents):
        if parent != NO_PARENT:
            visible[node] |= visible[parent]
    return torch.zeros(visible.shape, dtype=dtype).masked_fill(~torch.tensor(visible), torch.finfo(dtype).min)


def _start_of_text(model: Model) -> list[int]:
    configured = getattr(model.network.config, "bos_token_id", None)
    if model.tokenizer.start or configured is None:
        return model.tokenizer.start
    return [configured]


@cache
def _line_ends(tokenizer: Tokenizer) -> list[int]:
    """The tokens that hold a line end."""
    pieces = tokenizer.backend.decode_batch([[token] for token in range(tokenizer.backend.get_vocab_size())])
    return [token for token, piece in enumerate(pieces) if "\n" in piece]
