"""The Llama architecture's forward pass, for scoring with SmolLM2 and its like.

It spares `fix` the import of transformers, which is over a third of a query's time; docs/models.md has the
timing. It serves only checkpoints in which every setting and weight is known here. Any other, and all
generation, goes through transformers.
"""

import json
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

Tensor = Any  # torch is imported late

# The keys of config.json: those that are read, those that may have one value only, and those that either
# have no bearing on a score or show in the shapes of the weights.
READ_KEYS = {
    "bos_token_id",
    "num_attention_heads",
    "num_hidden_layers",
    "rms_norm_eps",
    "tie_word_embeddings",
}
FIXED_KEYS = {
    "attention_bias": False,
    "hidden_act": "silu",
    "mlp_bias": False,
    "model_type": "llama",
    "rope_interleaved": False,
    "rope_scaling": None,
}
IGNORED_KEYS = {
    "_name_or_path",
    "architectures",
    "attention_dropout",
    "dtype",
    "eos_token_id",
    "head_dim",
    "hidden_size",
    "initializer_range",
    "intermediate_size",
    "is_llama_config",
    "max_position_embeddings",
    "num_key_value_heads",
    "pad_token_id",
    "pretraining_tp",
    "torch_dtype",
    "transformers.js_config",
    "transformers_version",
    "use_cache",
    "vocab_size",
}


class Layer(NamedTuple):
    attention_norm: Tensor
    query: Tensor
    key: Tensor
    value: Tensor
    output: Tensor
    feed_forward_norm: Tensor
    gate: Tensor
    up: Tensor
    down: Tensor


LAYER_NAMES = Layer(
    attention_norm="input_layernorm",
    query="self_attn.q_proj",
    key="self_attn.k_proj",
    value="self_attn.v_proj",
    output="self_attn.o_proj",
    feed_forward_norm="post_attention_layernorm",
    gate="mlp.gate_proj",
    up="mlp.up_proj",
    down="mlp.down_proj",
)


class Llama:
    """Called as transformers' `LlamaForCausalLM` is, with one row of tokens and a full mask."""

    def __init__(self, config: SimpleNamespace, weights: dict[str, Tensor], dtype: Any) -> None:
        """Takes out of `weights` each one that it uses, and raises `KeyError` for one that is missing."""
        self.config = config
        self.dtype = dtype
        self._embeddings = weights.pop("model.embed_tokens.weight")
        self._last_norm = weights.pop("model.norm.weight")
        self._head = self._embeddings if config.tie_word_embeddings else weights.pop("lm_head.weight")
        self._layers = []
        for number in range(config.num_hidden_layers):
            tensors = [weights.pop(f"model.layers.{number}.{name}.weight") for name in LAYER_NAMES]
            self._layers.append(Layer(*tensors))
        self._head_size = len(self._layers[0].query) // config.num_attention_heads

    def __call__(
        self,
        input_ids: Tensor,
        position_ids: Tensor,
        attention_mask: Tensor,
        logits_to_keep: Tensor,
        **_: Any,
    ) -> SimpleNamespace:
        state = self._embeddings[input_ids].to(self.dtype)
        rotate = self._rotation(position_ids[0])
        for layer in self._layers:
            state += self._attend(layer, state, rotate, attention_mask)
            state += self._feed_forward(layer, state)
        last = self._normalised(state[:, logits_to_keep], self._last_norm)
        return SimpleNamespace(logits=self._linear(last, self._head))

    def _attend(
        self, layer: Layer, state: Tensor, rotate: Callable[[Tensor], Tensor], mask: Tensor
    ) -> Tensor:
        from torch.nn.functional import scaled_dot_product_attention

        state = self._normalised(state, layer.attention_norm)
        queries = rotate(self._heads(state, layer.query))
        keys = rotate(self._heads(state, layer.key))
        values = self._heads(state, layer.value)
        attended = scaled_dot_product_attention(queries, keys, values, mask, enable_gqa=True)
        return self._linear(attended.transpose(1, 2).flatten(2), layer.output)

    def _feed_forward(self, layer: Layer, state: Tensor) -> Tensor:
        from torch.nn.functional import silu

        state = self._normalised(state, layer.feed_forward_norm)
        hidden = silu(self._linear(state, layer.gate), inplace=True)
        hidden *= self._linear(state, layer.up)
        return self._linear(hidden, layer.down)

    def _heads(self, state: Tensor, weight: Tensor) -> Tensor:
        """Shaped (row, head, token, size of a head)."""
        return self._linear(state, weight).unflatten(-1, (-1, self._head_size)).transpose(1, 2)

    def _linear(self, state: Tensor, weight: Tensor) -> Tensor:
        # Weights stay as they are stored, mapped from the file, and are widened one at a time.
        return state @ weight.to(self.dtype).T

    def _normalised(self, state: Tensor, weight: Tensor) -> Tensor:
        from torch.nn.functional import rms_norm

        return rms_norm(state, weight.shape, weight.to(self.dtype), self.config.rms_norm_eps)

    def _rotation(self, positions: Tensor) -> Callable[[Tensor], Tensor]:
        """Rotary position embedding."""
        import torch

        exponents = torch.arange(0, self._head_size, 2, device=positions.device) / self._head_size
        angles = positions[:, None] / self.config.rope_theta**exponents
        cosine = angles.cos().to(self.dtype)
        sine = angles.sin().to(self.dtype)

        def rotate(heads: Tensor) -> Tensor:
            first, second = heads.chunk(2, -1)
            return torch.cat([first * cosine - second * sine, second * cosine + first * sine], -1)

        return rotate


def load_plain_llama(folder: Path, device: str, dtype: Any) -> Llama | None:
    """None if the checkpoint has anything that `Llama` does not know, or lacks anything that it needs."""
    from safetensors.torch import load_file

    config = _plain_config(json.loads((folder / "config.json").read_bytes()))
    if config is None or not (folder / "model.safetensors").is_file():
        return None
    weights = load_file(folder / "model.safetensors", device=device)
    try:
        network = Llama(config, weights, dtype)
    except KeyError:
        return None
    if weights:  # those that were not used
        return None
    return network


def _plain_config(config: dict[str, Any]) -> SimpleNamespace | None:
    # transformers 5 moved `rope_theta` into `rope_parameters`. A file with both is left to it.
    if "rope_theta" not in config:
        rope = config.pop("rope_parameters", None) or {}
        if rope.keys() != {"rope_type", "rope_theta"} or rope["rope_type"] != "default":
            return None
        config["rope_theta"] = rope["rope_theta"]
    required = {"model_type", "rope_theta", *READ_KEYS}
    known = {*required, *FIXED_KEYS, *IGNORED_KEYS}
    if not required <= config.keys() <= known:
        return None
    if any(config.get(key, value) != value for key, value in FIXED_KEYS.items()):
        return None
    return SimpleNamespace(**config)
