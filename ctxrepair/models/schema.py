"""Reading and checking `models.toml`. Every complaint names the file, the key and what it takes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ctxrepair.errors import CtxError
from ctxrepair.models.spec import ENCODER_FORMATS, FIX_FORMATS, Checkpoint, Window

VERSION = 1
BUILT_IN_NAMES = ("auto", "edits", "lexical")

Table = dict[str, Any]
Reader = Callable[[Any], Any]  # raises ValueError with a description of what it takes


def read_file(path: Path) -> tuple[dict[str, Table], Table]:
    """The models of a `models.toml`, and its defaults."""
    document = _read_table(_load(path), {"defaults": _table, "models": _table}, f"{path}: ")
    models = {}
    for name, table in document.get("models", {}).items():
        if name in BUILT_IN_NAMES:
            raise CtxError(f"{path}: '{name}' is a built-in name; call the model something else")
        if not isinstance(table, dict):
            raise CtxError(f"{path}: models.{name} must be a table; put its keys under [models.NAME]")
        models[name] = _read_model(table, path, f"{path}: models.{name}.")
    defaults = {"fix": lambda names: [_text(name) for name in _items(names)], "gpu_encoder": _text}
    return models, _read_table(document.get("defaults", {}), defaults, f"{path}: defaults.")


def read_model(path: Path) -> Table:
    """A file that holds the keys of a single model."""
    return _read_model(_load(path), path, f"{path}: ")


def read_windows(value: object) -> tuple[Window, ...]:
    found = [re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", str(item)) for item in _items(value)]
    if not found or not all(found):
        raise ValueError('windows of lines before/after, such as "32/8"')
    return tuple(dict.fromkeys(Window(int(match[1]), int(match[2])) for match in found if match))


def _load(path: Path) -> Table:
    import tomllib

    from ctxrepair.text import Unreadable, decode

    try:
        document = tomllib.loads(re.sub("\r\n?", "\n", decode(path.read_bytes()).text))
    except (tomllib.TOMLDecodeError, Unreadable) as error:
        advice = (
            "; write a Windows path in 'single quotes'" if "\\" in str(error) or "hex" in str(error) else ""
        )
        raise CtxError(f"{path} is not valid TOML: {error}{advice}") from None
    if str(version := document.pop("version", VERSION)) != str(VERSION):
        raise CtxError(f"{path} has version {version}, and this program reads {VERSION}; upgrade ctxrepair")
    return document


def _read_model(table: Table, path: Path, place: str) -> Table:
    def location(value: object) -> Path:
        return path.parent / Path(_text(value)).expanduser()

    source: dict[str, Reader] = {"hub": _hub_id, "revision": _text, "folder": location}

    def checkpoints(value: object) -> dict[Window, Checkpoint]:
        return {
            read_windows(window)[0]: Checkpoint(**_read_table(_table(own), source, f"{place}checkpoints."))
            for window, own in _table(value).items()
        }

    readers = source | {
        "format": _format,
        "windows": read_windows,
        "checkpoints": checkpoints,
        "state_dict": location,
        "input_tokens": _number(16),
        "output_tokens": _number(1),
        "following_tokens": _number(0),
        "beams": _number(0),
        "download_mb": _number(0),
        "half_precision": _boolean,
    }
    return _read_table(table, readers, place)


def _read_table(table: Table, readers: dict[str, Reader], place: str) -> Table:
    values = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in readers:
            raise CtxError(f"{place}{written} is not a key; the keys here are {', '.join(readers)}")
        try:
            values[key] = readers[key](value)
        except ValueError as expected:
            raise CtxError(f"{place}{written} is {value!r} but takes {expected}") from None
    if "hub" in values and "folder" in values:
        raise CtxError(f"{place}hub and folder are both given; keep one")
    return values


def _table(value: object) -> Table:
    if not isinstance(value, dict):
        raise ValueError('a table, such as { "40/0" = { folder = "PATH" } } for checkpoints')
    return value


def _items(value: object) -> Iterable[object]:
    return value if isinstance(value, list) else str(value).split(",")


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("text in quotes")
    return value.strip()


def _hub_id(value: object) -> str:
    name = _text(value).removeprefix("https://huggingface.co/").rstrip("/")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise ValueError('a hub id such as "OWNER/NAME"; for files on this machine use `folder`')
    return name


def _format(value: object) -> str:
    if (name := str(value).strip().lower()) not in FIX_FORMATS + ENCODER_FORMATS:
        raise ValueError(f"one of {', '.join(FIX_FORMATS + ENCODER_FORMATS)}")
    return name


def _number(least: int) -> Reader:
    def read(value: object) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text := str(value).strip()) or int(text) < least:
            raise ValueError(f"a whole number of at least {least}")
        return int(text)

    return read


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false, without quotes")
    return value
