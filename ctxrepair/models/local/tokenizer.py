"""Text to token ids. A user's code is always plain text; control tokens are added by id."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ctxrepair.errors import ModelUnavailable


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        self.backend = _load_backend(folder)
        self.backend.no_padding()
        self.backend.no_truncation()
        # Otherwise a `</s>` inside a string literal would end the input.
        self.backend.encode_special_tokens = True
        # The control tokens around every input are those that come around a single letter.
        probe = self.backend.encode("a")
        plain = [place for place, special in enumerate(probe.special_tokens_mask) if not special]
        self.start: list[int] = probe.ids[: plain[0]]
        self.end: list[int] = probe.ids[plain[-1] + 1 :]

    def encode(self, text: str) -> list[int]:
        valid = text.encode(errors="replace").decode()
        return list(self.backend.encode(valid, add_special_tokens=False).ids)

    def decode(self, ids: Sequence[int]) -> str:
        return str(self.backend.decode(ids, skip_special_tokens=True))

    def wrap(self, ids: Iterable[int]) -> list[int]:
        """Between the tokens that start and end every input."""
        return [*self.start, *ids, *self.end]

    def id_of(self, token: str) -> int:
        if (number := self.backend.token_to_id(token)) is None:
            raise ModelUnavailable(f"its tokenizer has no {token}; correct `format` in models.toml")
        return int(number)

    def ids_starting_with(self, prefix: str) -> list[int]:
        added = self.backend.get_added_tokens_decoder()
        return [number for number, token in added.items() if token.content.startswith(prefix)]


def _load_backend(folder: Path) -> Any:
    import tokenizers

    if (folder / "tokenizer.json").is_file():
        return tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    if (folder / "vocab.json").is_file() and (folder / "merges.txt").is_file():
        return _byte_level_backend(folder)
    if not any((folder / name).is_file() for name in ("vocab.txt", "spiece.model", "tokenizer.model")):
        # transformers would make up a tokenizer of five tokens.
        raise ValueError("no tokenizer files")
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer


def _byte_level_backend(folder: Path) -> Any:
    """Built here because transformers 5 rejects the way in which CodeT5 stores its sentinels."""
    from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers, processors

    backend = Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    for token in _special_tokens(folder):
        if isinstance(token, dict):
            backend.add_special_tokens([AddedToken(token["content"], lstrip=token.get("lstrip", False))])
        else:
            backend.add_special_tokens([AddedToken(token)])
    start = backend.token_to_id("<s>")
    end = backend.token_to_id("</s>")
    if start is not None and end is not None:
        backend.post_processor = processors.RobertaProcessing(
            ("</s>", end), ("<s>", start), add_prefix_space=False
        )
    return backend


def _special_tokens(folder: Path) -> list[Any]:
    """Each is its text, or a table with the text as `content`."""
    added = _json_if_any(folder / "added_tokens.json")
    tokens = sorted(added, key=lambda token: added[token])  # they take the next free ids, so order matters
    for named in _json_if_any(folder / "special_tokens_map.json").values():
        if isinstance(named, list):
            tokens += named
        else:
            tokens.append(named)
    return tokens


def _json_if_any(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    return dict(json.loads(path.read_bytes()))
