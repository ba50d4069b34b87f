"""The `ctx.*` keys of `git config`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice
from ctxrepair.repo.git import Repository, git_anywhere

ROLES = ("tests", "generated", "vendored")
RANKERS = ("learned", "athena")
SENSITIVITIES = ("low", "normal", "high")


@dataclass(frozen=True)
class Settings:
    include: tuple[str, ...] = ()  # the ROLES that results may come from, besides production code
    exclude: tuple[str, ...] = ()  # globs of further paths to leave out
    ranker: str = "learned"
    encoder: str = "auto"
    history: int = 2000  # commits
    models: tuple[str, ...] = ()  # none: the default ensemble
    device: str = "auto"
    impact_model: str | None = None
    lists_model: str | None = None
    check_model: str | None = None
    edits_model: str | None = None
    sensitivity: str = "normal"
    block: bool = False
    deadline: float = 3.0  # seconds
    cache_limit: int = 2 * 2**30  # bytes
    share: tuple[str, ...] = ()  # folders that `fix --test` links to instead of copying


def _choice(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{', '.join(choices[:-1])} or {choices[-1]}")
        return text.lower()

    return read


def _names(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;\"'\[\]]+", text))


def _roles(text: str) -> tuple[str, ...]:
    usual = {"test": "tests", "vendor": "vendored"}
    roles = [_choice(*ROLES, "all", "none")(usual.get(name.lower(), name)) for name in _names(text)]
    return ROLES if "all" in roles else tuple(role for role in roles if role != "none")


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0", ""):
        raise ValueError("true or false")
    return text.lower() in ("true", "yes", "on", "1")


def _quantity(text: str, units: dict[str, float], expected: str) -> float:
    found = re.fullmatch(r"(\d{1,12}(?:\.\d+)?|\.\d+)\s*([a-z]*)", text.lower())
    if not found or found[2] not in units:
        raise ValueError(expected)
    return float(found[1]) * units[found[2]]


def _count(text: str) -> int:
    return min(int(_quantity(text, {"": 1, "k": 1000}, "a number of commits, such as 2000")), 10**9)


def _seconds(text: str) -> float:
    units = {"": 1, "s": 1, "sec": 1, "seconds": 1, "ms": 0.001}
    return _quantity(text, units, "seconds, such as 3 or 0.5")


def _size(text: str) -> int:
    units: dict[str, float] = {"": 1, "b": 1}
    for power, prefix in enumerate("kmgt", 1):
        units |= dict.fromkeys((prefix, f"{prefix}b", f"{prefix}ib"), 1024**power)
    return int(_quantity(text, units, "a size, such as 500m or 2g"))


def _device(text: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", text.lower()):
        raise ValueError("auto, cpu, mps, cuda or cuda:N")
    return text.lower()


def _path(text: str) -> str | None:
    return os.path.expanduser(text) or None  # noqa: PTH111


# Key, as the manual spells it -> how to read its value.
KEYS: dict[str, Callable[[str], Any]] = {
    "include": _roles,
    "exclude": lambda text: (text,) if text else (),
    "ranker": _choice(*RANKERS),
    "encoder": lambda text: text or "auto",
    "history": _count,
    "models": _names,
    "device": _device,
    "impactModel": _path,
    "listsModel": _path,
    "checkModel": _path,
    "editsModel": _path,
    "sensitivity": _choice(*SENSITIVITIES),
    "block": _boolean,
    "deadline": _seconds,
    "cacheLimit": _size,
    "share": lambda text: (text,) if text else (),
}
ADDITIVE_KEYS = ("include", "exclude", "share")  # their values add up; for the others the last one wins


def read_settings(repo: Repository | None = None) -> Settings:
    """Without a repository, those of the current folder, which may be only the global ones."""
    values: dict[str, Any] = {}
    for key, texts in _configured_texts(repo).items():
        field = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key)
        if key in ADDITIVE_KEYS:
            values[field] = ()
            for text in texts:
                values[field] += _read(key, text)
        else:
            values[field] = _read(key, texts[-1])
    return Settings(**values)


def _configured_texts(repo: Repository | None) -> dict[str, list[str]]:
    """Every value that each key has been given, in Git's order."""
    spelling = {key.lower(): key for key in KEYS}
    question = ("config", "-z", "--get-regexp", r"^ctx\.")
    listing = repo.git(*question, check=False) if repo else git_anywhere(*question)
    texts: dict[str, list[str]] = {}
    for entry in os.fsdecode(listing).split("\0")[:-1]:
        name, has_value, text = entry.removeprefix("ctx.").partition("\n")
        if key := spelling.get(name.replace("-", "")):
            texts.setdefault(key, []).append(text.strip() if has_value else "true")
        else:
            notice(f"ctx.{name} is not a setting and is ignored; the settings are {', '.join(KEYS)}")
    return texts


def _read(key: str, text: str) -> Any:
    try:
        return KEYS[key](text)
    except ValueError as expected:
        raise CtxError(f"ctx.{key} is '{text}' but takes {expected}; set it with `git config`") from None
