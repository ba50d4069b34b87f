"""Telling a damaged file from the many other reasons for which a model may fail to load."""

import json
from pathlib import Path

from ctxrepair.models.hub import SMALL_FILES


def damaged_file(folder: Path, state_dict: Path | None) -> Path | None:
    """The first of a checkpoint's files that is not of the format that its name promises."""
    files = [folder / name for name in SMALL_FILES if name.endswith(".json")]
    files += sorted(folder.glob("model*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))
    if state_dict:
        files.append(state_dict)
    for file in files:
        try:
            _read(file)
        except (FileNotFoundError, PermissionError, ImportError, MemoryError):
            continue  # no fault of its content
        except Exception:  # each format has errors of its own
            return file
    return None


def _read(file: Path) -> None:
    import torch
    from safetensors import safe_open

    if file.suffix == ".json":
        json.loads(file.read_bytes())
    elif file.suffix == ".safetensors":
        safe_open(file, "pt")
    else:
        torch.load(file, map_location="cpu", weights_only=True)
