"""What `models.toml` says about one model."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

FIX_FORMATS = ("marked", "t5apr", "infill", "causal", "chat")
ENCODER_FORMATS = ("dataflow", "unixcoder", "tokens", "words")

# How much a model's proposals count until it has been measured. `make figure-ensemble` shows what it costs.
CAUTIOUS_WEIGHT = 0.25


class Window(NamedTuple):
    """How many lines of context a model reads on each side of the bug."""

    before: int
    after: int

    def __str__(self) -> str:
        return f"{self.before}/{self.after}"


# Those of "Out of Context": 40 lines, shifted by 8 at a time.
PAPER_WINDOWS = tuple(Window(40 - after, after) for after in range(0, 41, 8))


class Checkpoint(NamedTuple):
    """One set of weights, with its tokenizer: on the hub or in a folder."""

    hub: str = ""
    revision: str = "main"
    folder: Path | None = None

    def __str__(self) -> str:
        return str(self.folder or self.hub)


class JudgeWeights(NamedTuple):
    """What a causal model's opinion of a fix adds to the logarithm of that fix's chance."""

    log_probability: float
    length: float  # for each token


class ModelSpec(NamedTuple):
    """The fields after `checkpoints` are keys of `models.toml`, with their defaults."""

    name: str
    format: str
    checkpoint: Checkpoint  # serves every window that has none of its own
    checkpoints: Mapping[Window, Checkpoint]
    windows: tuple[Window, ...] = PAPER_WINDOWS
    input_tokens: int = 512
    output_tokens: int = 256
    following_tokens: int = 8
    beams: int = 5
    download_mb: int = 0
    half_precision: bool = True
    state_dict: Path | None = None
    judge_weight: float = 0.12  # a judge that has no fitted weights takes smollm's
    credit_per_token: float = 0.2
    weight: float = CAUTIOUS_WEIGHT
    url: str = ""  # these four are for a model on a server, which has no checkpoint
    model: str = ""
    api_key_env: str = ""
    timeout: float = 120.0

    @property
    def is_encoder(self) -> bool:
        return self.format in ENCODER_FORMATS

    @property
    def is_causal(self) -> bool:
        return self.format == "causal"

    @property
    def is_on_server(self) -> bool:
        return self.format == "chat"

    @property
    def judge_weights(self) -> JudgeWeights:
        return JudgeWeights(self.judge_weight, self.credit_per_token)

    def checkpoint_for(self, window: Window) -> Checkpoint:
        return self.checkpoints.get(window, self.checkpoint)

    def all_checkpoints(self) -> list[Checkpoint]:
        if self.is_on_server:
            return []
        return list(dict.fromkeys(map(self.checkpoint_for, self.windows)))
