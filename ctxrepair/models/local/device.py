"""Which device runs a model, at what precision, and in what batches."""

import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from ctxrepair.errors import ModelUnavailable
from ctxrepair.models import notes
from ctxrepair.models.spec import ModelSpec
from ctxrepair.store.cache import digest

Item = TypeVar("Item")
Result = TypeVar("Result")

USE_THE_CPU = "run `git config ctx.device cpu`"


def choose_device(setting: str) -> str:
    """What `ctx.device` comes to on this machine. Imports torch, unless it is plainly the CPU."""
    if setting == "cpu" or (setting == "auto" and not _has_gpu_driver()):
        return "cpu"
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    present = [*["cuda"] * bool(gpus), *(f"cuda:{number}" for number in range(gpus))]
    present += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if setting != "auto" and setting not in present:
        raise ModelUnavailable(f"ctx.device is {setting}, which torch does not see here; {USE_THE_CPU}")
    return present[0] if setting == "auto" else setting


def expected_device(setting: str) -> str:
    """As `choose_device`, but torch is asked only once a day, or when it or the visible GPUs change."""
    torch = find_spec("torch") if setting != "cpu" and _has_gpu_driver() else None
    if torch is None or torch.origin is None:
        return "cpu"
    installed = Path(torch.origin).stat().st_mtime_ns
    key = digest(setting, platform.node(), torch.origin, installed, os.environ.get("CUDA_VISIBLE_DEVICES"))
    if (device := notes.recall(key)) is None:
        notes.keep(key, device := choose_device(setting))
    return device


def precision(spec: ModelSpec, device: str) -> Any:
    """Encoders are safe in float16. T5 and many causal models overflow it, and need bfloat16's range."""
    import torch

    if device == "cpu" or not spec.half_precision:
        return torch.float32
    if spec.is_encoder:
        return torch.float16
    return torch.bfloat16 if has_bfloat16(device) else torch.float32


def has_bfloat16(device: str) -> bool:
    import torch

    return device.startswith("cuda") and torch.cuda.get_device_capability(device)[0] >= 8


def in_batches(
    items: Sequence[Item], size: int, run: Callable[[Sequence[Item]], Sequence[Result]]
) -> Iterator[Result]:
    """One result for each item. Whenever memory runs out, the batches are halved from there on."""
    import torch

    done = 0
    while done < len(items):
        batch = items[done : done + size]
        try:
            with torch.inference_mode():
                results = run(batch)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise ModelUnavailable(f"the device is out of memory; free some, or {USE_THE_CPU}") from None
            size = len(batch) // 2
        else:
            done += len(batch)
            yield from results


def is_out_of_memory(error: BaseException) -> bool:
    # Only CUDA has an exception class for it.
    return "out of memory" in str(error) or "can't allocate memory" in str(error)


def _has_gpu_driver() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    nvidia, amd, nvidia_under_wsl = Path("/dev/nvidiactl"), Path("/dev/kfd"), Path("/dev/dxg")
    return nvidia.exists() or amd.exists() or nvidia_under_wsl.exists() or bool(shutil.which("nvidia-smi"))
