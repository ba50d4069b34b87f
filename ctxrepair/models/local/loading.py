"""A checkpoint's files made into a network on a device. No code in them is ever run."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ctxrepair.errors import ModelUnavailable
from ctxrepair.feedback import shell_word
from ctxrepair.models.download import fetch, fingerprint, remember_problem
from ctxrepair.models.local.damage import damaged_file
from ctxrepair.models.local.device import USE_THE_CPU, choose_device, is_out_of_memory, precision
from ctxrepair.models.local.llama import load_plain_llama
from ctxrepair.models.local.tokenizer import Tokenizer
from ctxrepair.models.spec import Checkpoint, ModelSpec, Window

LONGEST_CAUSE = 120  # characters of a library's message that are shown


@dataclass(frozen=True)
class Model:
    network: Any
    tokenizer: Tokenizer
    device: str

    @property
    def padding_id(self) -> int:
        return int(getattr(self.network.config, "pad_token_id", None) or 0)

    def padded(self, rows: list[list[int]], filler: int) -> Any:
        """Rows of any lengths as one tensor on the device."""
        import torch

        width = max(map(len, rows))
        return torch.tensor([row + [filler] * (width - len(row)) for row in rows], device=self.device)


_loaded: dict[tuple[object, ...], Model] = {}  # a server answers many queries


def load(spec: ModelSpec, checkpoint: Checkpoint, device_setting: str) -> Model:
    """Downloads the checkpoint if need be, and keeps it in memory until its files change."""
    folder = fetch(spec, checkpoint)
    key = (fingerprint(spec, checkpoint), device_setting, spec.half_precision, bool(spec.beams))
    if key not in _loaded:
        _loaded[key] = load_afresh(spec, checkpoint, folder, choose_device(device_setting))
    return _loaded[key]


def load_for_windows(spec: ModelSpec, device_setting: str) -> dict[Window, Model]:
    """Windows that share a checkpoint share one model."""
    return {window: load(spec, spec.checkpoint_for(window), device_setting) for window in spec.windows}


def load_afresh(spec: ModelSpec, checkpoint: Checkpoint, folder: Path, device: str) -> Model:
    """A copy that nobody else holds, and that may therefore be trained."""
    try:
        tokenizer = Tokenizer(folder)
        return Model(_network(spec, folder, device), tokenizer, device)
    except Exception as error:  # each file format has errors of its own, and some are plain `Exception`
        if is_out_of_memory(error):
            raise ModelUnavailable(f"it does not fit in the memory of {device}; {USE_THE_CPU}") from None
        damaged = damaged_file(folder, spec.state_dict)
        if damaged is None:  # not remembered, since another version of a library may load it
            raise ModelUnavailable(
                f"{checkpoint} could not be loaded as a '{spec.format}' model ({_first_sentence(error)}); "
                "check its `format` in models.toml, or upgrade transformers"
            ) from error
        if checkpoint.folder or damaged == spec.state_dict:
            cure = "replace its files"
        else:
            cure = f"run `git ctx models pull --force {shell_word(spec.name)}`"
        problem = f"{checkpoint} is damaged ({damaged.name} cannot be read); {cure}"
        raise remember_problem(spec, checkpoint, problem) from error


def import_transformers() -> Any:
    """transformers, made to keep its remarks to itself and to stay off the network."""
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # else it warns whenever Git is started
    warnings.filterwarnings("ignore", module=r"(torch|transformers|accelerate)\b")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _network(spec: ModelSpec, folder: Path, device: str) -> Any:
    dtype = precision(spec, device)
    only_scores = spec.is_causal and not spec.beams
    if only_scores and not spec.state_dict and (llama := load_plain_llama(folder, device, dtype)):
        return llama
    return _transformers_network(spec, folder, dtype).to(device).eval()


def _transformers_network(spec: ModelSpec, folder: Path, dtype: Any) -> Any:
    transformers = import_transformers()
    options = {"dtype": dtype, "trust_remote_code": False, "weights_only": True, "local_files_only": True}
    if spec.is_encoder:
        auto_class = transformers.AutoModel
        options["is_decoder"] = False  # marked as a decoder, UniXcoder would attend only to the left
    elif spec.is_causal:
        auto_class = transformers.AutoModelForCausalLM
    else:
        auto_class = transformers.AutoModelForSeq2SeqLM
    network, report = auto_class.from_pretrained(folder, output_loading_info=True, **options)
    _insist_on_weights(report["missing_keys"])
    if spec.is_causal and _reads_both_ways(network.config):
        raise ValueError("it is a masked language model, which sees the tokens that it is to predict")
    if spec.state_dict:
        _load_state_dict(network, spec.state_dict)
    return network


def _reads_both_ways(config: Any) -> bool:
    """transformers loads BERT and its kin as causal models too, without making them so."""
    is_masked = type(config) in import_transformers().MODEL_FOR_MASKED_LM_MAPPING
    return is_masked and not getattr(config, "is_decoder", False)


def _load_state_dict(network: Any, path: Path) -> None:
    """Athena saves a wrapper, so each of its keys starts with one `encoder.` more."""
    import torch

    state = torch.load(path, map_location="cpu", weights_only=True)
    state = {key.removeprefix("module."): value for key, value in state.items()}
    if all(key.startswith("encoder.") for key in state):
        state = {key.removeprefix("encoder."): value for key, value in state.items()}
    _insist_on_weights(network.load_state_dict(state, strict=False).missing_keys)


def _insist_on_weights(missing_keys: list[str]) -> None:
    """transformers fills what is missing with random numbers. Only the unused pooler may be."""
    if missing := sorted(key for key in missing_keys if not key.startswith("pooler.")):
        raise ValueError(f"no weights for {missing[0]}")


def _first_sentence(error: Exception) -> str:
    message = str(error).strip() or type(error).__name__
    first_line = message.splitlines()[0]
    return first_line.split(". ")[0][:LONGEST_CAUSE]
