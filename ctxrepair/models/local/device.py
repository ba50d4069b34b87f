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
FIRST_CUDA_WITH_BFLOAT16 = 8  # the compute capability of NVIDIA's Ampere
DRIVER_FILES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's, and NVIDIA's under WSL


def choose_device(setting: str) -> str:
    """What `ctx.device` comes to on this machine. Imports torch, unless it is plainly the CPU."""
    if setting == "cpu" or (setting == "auto" and not _has_gpu_driver()):
        return "cpu"
    present = _present_devices()
    if setting == "auto":
        return present[0]
    if setting not in present:
        raise ModelUnavailable(f"ctx.device is {setting}, which torch does not see here; {USE_THE_CPU}")
    return setting


def expected_device(setting: str) -> str:
    """As `choose_device`, but torch is asked only once a day, or when it or the visible GPUs change."""
    if setting == "cpu" or not _has_gpu_driver():
        return "cpu"
    torch = find_spec("torch")
    if torch is None or torch.origin is None:
        return "cpu"
    installed = Path(torch.origin).stat().st_mtime_ns
    key = digest(setting, platform.node(), torch.origin, installed, os.environ.get("CUDA_VISIBLE_DEVICES"))
    return notes.recall_or_ask(key, lambda: choose_device(setting))


def precision(spec: ModelSpec, device: str) -> Any:
    """Encoders are safe in float16. T5 and many causal models overflow it, and need bfloat16's range."""
    import torch

    if device == "cpu" or not spec.half_precision:
        return torch.float32
    if spec.is_encoder:
        return torch.float16
    if has_bfloat16(device):
        return torch.bfloat16
    return torch.float32


def has_bfloat16(device: str) -> bool:
    import torch

    return (
        device.startswith("cuda") and torch.cuda.get_device_capability(device)[0] >= FIRST_CUDA_WITH_BFLOAT16
    )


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


def _present_devices() -> list[str]:
    """The fastest first."""
    import torch

    devices = []
    if torch.cuda.is_available():
        devices.append("cuda")
        devices += [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if torch.backends.mps.is_available():
        devices.append("mps")
    return [*devices, "cpu"]


def _has_gpu_driver() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    return any(Path(file).exists() for file in DRIVER_FILES) or bool(shutil.which("nvidia-smi"))
