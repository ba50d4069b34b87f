"""A left-to-right language model: how likely a text is, and which line comes next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from ctxrepair.models.local.device import in_batches
from ctxrepair.models.local.generation import beam_search
from ctxrepair.models.local.loading import Model
from ctxrepair.models.local.tokenizer import Tokenizer

TEXTS_PER_PASS = 48  # attention over a tree is quadratic in its size


@dataclass
class PrefixTree:
    """Token sequences with their shared starts stored once. A parent comes before its children."""

    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # -1 for a first token
    depths: list[int] = field(default_factory=list)
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, ids: Sequence[int]) -> list[int]:
        """The node of each token."""
        path, parent = [], -1
        for depth, token in enumerate(ids):
            node = self._nodes.setdefault((parent, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(parent)
                self.depths.append(depth)
            path.append(parent := node)
        return path


def log_probabilities(model: Model, prompt: str, continuations: Sequence[str]) -> list[float]:
    """Of each continuation after the prompt. All go through the network together, as one prefix tree."""
    # A token may span the joint, so each text is encoded whole and the prompt's last token is scored too.
    start = _start_of_text(model)
    given = max(len(start + model.tokenizer.encode(prompt)) - 1, 1)
    texts = [start + model.tokenizer.encode(prompt + continuation) for continuation in continuations]
    return list(in_batches(texts, TEXTS_PER_PASS, partial(_score_tree, model, given)))


def next_lines(model: Model, prompt: str, indent: str, beams: int, limit: int) -> list[tuple[str, float]]:
    """The likeliest lines at that indentation after the prompt, with their log-probabilities."""
    # The last space of an indentation belongs to the token after it, which the model has to choose.
    ids = _start_of_text(model) + model.tokenizer.encode(f"{prompt}\n{indent}x")[:-1]
    stops = _line_ends(model.tokenizer)

    def search(_: object) -> list[list[tuple[str, float]]]:
        (answers,) = beam_search(model, [ids], beams, limit, stops)
        return [[(model.tokenizer.decode(tokens).split("\n")[0], score) for tokens, score in answers]]

    return next(in_batches([ids], 1, search))


def _score_tree(model: Model, given: int, texts: Sequence[list[int]]) -> list[float]:
    import torch

    tree = PrefixTree()
    paths = [tree.add(ids[:-1]) for ids in texts]  # nothing is predicted from a last token
    if not tree.tokens:
        return [0.0] * len(texts)
    visible = torch.eye(len(tree.tokens), dtype=torch.bool).numpy()
    for node, parent in enumerate(tree.parents):
        if parent >= 0:
            visible[node] |= visible[parent]
    dtype = model.network.dtype
    mask = torch.zeros(visible.shape, dtype=dtype).masked_fill(~torch.tensor(visible), torch.finfo(dtype).min)

    predicting = sorted({node for path in paths for node in path[given - 1 :]})
    logits = model.network(
        input_ids=model.padded([tree.tokens], 0),
        position_ids=model.padded([tree.depths], 0),
        attention_mask=mask[None, None].to(model.device),
        logits_to_keep=torch.tensor(predicting, dtype=torch.long, device=model.device),
        use_cache=False,
    ).logits[0]
    if len(logits) != len(predicting):  # an architecture that ignores `logits_to_keep`
        logits = logits[predicting]
    table = logits.float().log_softmax(-1)
    row = {node: number for number, node in enumerate(predicting)}
    return [
        float(table[[row[node] for node in path[given - 1 :]], ids[given:]].sum())
        for ids, path in zip(texts, paths, strict=True)
    ]


def _start_of_text(model: Model) -> list[int]:
    start = model.network.config.bos_token_id
    return model.tokenizer.start or ([] if start is None else [start])


@cache
def _line_ends(tokenizer: Tokenizer) -> list[int]:
    pieces = tokenizer.backend.decode_batch([[token] for token in range(tokenizer.backend.get_vocab_size())])
    return [token for token, piece in enumerate(pieces) if "\n" in piece]
