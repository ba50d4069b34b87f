"""Reading and checking `models.toml`. Every complaint names the file, the key and what it takes."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ctxrepair.errors import CtxError
from ctxrepair.models.spec import ENCODER_FORMATS, FIX_FORMATS, Checkpoint, Window

VERSION = 1
BUILT_IN_NAMES = ("auto", "edits", "lexical")
LARGEST_WEIGHT = 1000  # far above any fitted one
LONGEST_TIMEOUT = 86_400  # seconds
KEYS_THAT_MAY_HOLD_SECRETS = ("url", "api_key_env")  # by mistake; a complaint does not repeat their values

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
    readers: dict[str, Reader] = {"fix": _texts, "gpu_encoder": _text}
    defaults = _read_table(document.get("defaults", {}), readers, f"{path}: defaults.")
    return models, defaults


def read_model(path: Path) -> Table:
    """A file that holds the keys of a single model."""
    return _read_model(_load(path), path, f"{path}: ")


def read_windows(value: object) -> tuple[Window, ...]:
    expected = ValueError('windows of lines before/after, such as "32/8"')
    windows = []
    for item in _items(value):
        written = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", str(item))
        if written is None:
            raise expected
        windows.append(Window(int(written[1]), int(written[2])))
    if not windows:
        raise expected
    return tuple(dict.fromkeys(windows))


def _load(path: Path) -> Table:
    import tomllib

    from ctxrepair.text import Unreadable, decode

    try:
        text = decode(path.read_bytes()).text
        document = tomllib.loads(re.sub("\r\n?", "\n", text))
    except (tomllib.TOMLDecodeError, Unreadable) as error:
        problem = f"{path} is not valid TOML: {error}"
        if "\\" in str(error) or "hex" in str(error):
            problem += "; write a Windows path in 'single quotes'"
        raise CtxError(problem) from None
    version = document.pop("version", VERSION)
    if str(version) != str(VERSION):
        raise CtxError(f"{path} has version {version}, and this program reads {VERSION}; upgrade ctxrepair")
    return document


def _read_model(table: Table, path: Path, place: str) -> Table:
    def location(value: object) -> Path:
        return path.parent / Path(_text(value)).expanduser()

    source: dict[str, Reader] = {"hub": _hub_id, "revision": _text, "folder": location}

    def checkpoints(value: object) -> dict[Window, Checkpoint]:
        by_window = {}
        for window, keys in _table(value).items():
            checkpoint = Checkpoint(**_read_table(_table(keys), source, f"{place}checkpoints."))
            by_window[read_windows(window)[0]] = checkpoint
        return by_window

    readers = source | {
        "format": _format,
        "windows": read_windows,
        "checkpoints": checkpoints,
        "state_dict": location,
        "input_tokens": _whole_number(16),
        "output_tokens": _whole_number(1),
        "following_tokens": _whole_number(0),
        "beams": _whole_number(0),
        "download_mb": _whole_number(0),
        "half_precision": _boolean,
        "judge_weight": _number(-LARGEST_WEIGHT, LARGEST_WEIGHT),
        "credit_per_token": _number(-LARGEST_WEIGHT, LARGEST_WEIGHT),
        "weight": _number(0, LARGEST_WEIGHT),
        "url": _url,
        "model": _text,
        "api_key_env": _variable_name,
        "timeout": _number(0.01, LONGEST_TIMEOUT),
    }
    return _read_table(table, readers, place)


def _read_table(table: Table, readers: dict[str, Reader], place: str) -> Table:
    """Each key's value as its reader gives it. `place` is what comes before a key in a complaint."""
    values = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in readers:
            raise CtxError(f"{place}{written} is not a key; the keys here are {', '.join(readers)}")
        try:
            values[key] = readers[key](value)
        except ValueError as expected:
            given = "" if key in KEYS_THAT_MAY_HOLD_SECRETS else f" is {value!r} but"
            raise CtxError(f"{place}{written}{given} takes {expected}") from None
    if "hub" in values and "folder" in values:
        raise CtxError(f"{place}hub and folder are both given; keep one")
    return values


def _table(value: object) -> Table:
    if not isinstance(value, dict):
        raise ValueError('a table, such as { "40/0" = { folder = "PATH" } } for checkpoints')
    return value


def _items(value: object) -> Iterable[object]:
    """Of a list, or of a text with commas."""
    if isinstance(value, list):
        return value
    return str(value).split(",")


def _texts(value: object) -> list[str]:
    return [_text(item) for item in _items(value)]


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("text in quotes")
    return value.strip()


def _hub_id(value: object) -> str:
    name = _text(value).removeprefix("https://huggingface.co/").rstrip("/")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise ValueError('a hub id such as "OWNER/NAME"; for files on this machine use `folder`')
    return name


def _url(value: object) -> str:
    """The server's base, to which `chat/completions` is added."""
    expected = 'an address such as "http://localhost:11434/v1"'
    try:
        parts = urlsplit(_text(value))
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or re.search(r"\s", _text(value)):
        raise ValueError(expected)
    if "@" in parts.netloc:
        raise ValueError(f"{expected}, with no password; name the key's variable in api_key_env")
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()


def _variable_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z_]\w*", value.strip(), re.ASCII):
        raise ValueError('the name of the variable that holds the key, such as "MY_KEY", and not the key')
    return value.strip()


def _format(value: object) -> str:
    if (name := str(value).strip().lower()) not in FIX_FORMATS + ENCODER_FORMATS:
        raise ValueError(f"one of {', '.join(FIX_FORMATS + ENCODER_FORMATS)}")
    return name


def _whole_number(least: int) -> Reader:
    def read(value: object) -> int:
        text = str(value).strip()
        if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < least:
            raise ValueError(f"a whole number of at least {least}")
        return int(text)

    return read


def _number(least: float, most: float) -> Reader:
    def read(value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise ValueError(f"a number without quotes, from {least:g} to {most:g}")
        return float(value)

    return read


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false, without quotes")
    return value
