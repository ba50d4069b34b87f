"""The Llama architecture's forward pass, for scoring with SmolLM2 and its like.

Importing transformers takes longer than scoring twenty fixes, and would be most of a query's time.
Any other architecture, and all generation, goes through transformers.
"""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

# A model that differs in any of these needs more than this file does.
PLAIN = {"attention_bias": False, "mlp_bias": False, "hidden_act": "silu", "rope_scaling": None}
LAYER_WEIGHTS = (
    *("input_layernorm", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"),
    *("post_attention_layernorm", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"),
)


def is_plain_llama(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_bytes())
    return (
        config.get("model_type") == "llama"
        and all(config.get(key, value) == value for key, value in PLAIN.items())
        and config.get("rope_parameters", {}).get("rope_type", "default") == "default"
        and "quantization_config" not in config
        and (folder / "model.safetensors").is_file()
    )


class Llama:
    """Called as transformers' `LlamaForCausalLM` is, with one row of tokens and a full mask."""

    def __init__(self, folder: Path, device: str, dtype: Any) -> None:
        from safetensors.torch import load_file

        self.config = config = SimpleNamespace(**json.loads((folder / "config.json").read_bytes()))
        self.dtype = dtype
        self._theta = getattr(config, "rope_parameters", vars(config)).get("rope_theta", 10_000)
        # Weights stay as they are stored, mapped from the file, and are widened one at a time.
        weights = load_file(folder / "model.safetensors", device=device)
        self._embeddings, self._norm = weights["model.embed_tokens.weight"], weights["model.norm.weight"]
        self._head = self._embeddings if config.tie_word_embeddings else weights["lm_head.weight"]
        self._layers = [
            [weights[f"model.layers.{layer}.{name}.weight"] for name in LAYER_WEIGHTS]
            for layer in range(config.num_hidden_layers)
        ]

    def __call__(
        self, input_ids: Any, position_ids: Any, attention_mask: Any, logits_to_keep: Any, **_: Any
    ) -> SimpleNamespace:
        from torch.nn.functional import scaled_dot_product_attention, silu

        state = self._embeddings[input_ids].to(self.dtype)
        size = len(self._layers[0][1]) // self.config.num_attention_heads
        rotate = self._rotation(position_ids[0], size)
        for first_norm, query, key, value, output, second_norm, gate, up, down in self._layers:
            normal = self._normalised(state, first_norm)
            queries, keys, values = (
                self._times(normal, weight).unflatten(-1, (-1, size)).transpose(1, 2)
                for weight in (query, key, value)
            )
            attended = scaled_dot_product_attention(
                rotate(queries), rotate(keys), values, attention_mask, enable_gqa=True
            )
            state += self._times(attended.transpose(1, 2).flatten(2), output)
            normal = self._normalised(state, second_norm)
            state += self._times(silu(self._times(normal, gate), True).mul_(self._times(normal, up)), down)
        last = self._normalised(state[:, logits_to_keep], self._norm)
        return SimpleNamespace(logits=self._times(last, self._head))

    def _times(self, state: Any, weight: Any) -> Any:
        return state @ weight.to(self.dtype).T

    def _normalised(self, state: Any, weight: Any) -> Any:
        from torch.nn.functional import rms_norm

        return rms_norm(state, weight.shape, weight.to(self.dtype), self.config.rms_norm_eps)

    def _rotation(self, positions: Any, size: int) -> Any:
        """Rotary position embedding."""
        import torch

        angles = positions[:, None] / self._theta ** (
            torch.arange(0, size, 2, device=positions.device) / size
        )
        cosine, sine = angles.cos().to(self.dtype), angles.sin().to(self.dtype)

        def rotate(heads: Any) -> Any:
            first, second = heads.chunk(2, -1)
            return torch.cat([first * cosine - second * sine, second * cosine + first * sine], -1)

        return rotate
