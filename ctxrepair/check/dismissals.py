"""Pairs of places that the check must never bring up, in a file that a team can commit."""

import re
from collections.abc import Mapping

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, printable
from ctxrepair.repo.git import Repository
from ctxrepair.repo.writing import rewrite_files
from ctxrepair.text import Unreadable, decode

FILE = ".ctx-dismissed"
FORMAT_VERSION = 1
HEADER = f"# Pairs of places that `git ctx check` keeps quiet about.\nversion {FORMAT_VERSION}\n"

Pair = frozenset[str]

# What a path may hold that would be read as a comment, an arrow or padding. It is written as an escape.
_FILE_SYNTAX = re.compile(r"(?<!\S)#|<(?=->)|^\s|\s$")


def without_parameters(symbol: str) -> str:
    return re.sub(r"\([^()#]*\)$", "", symbol)


def pair_of(first: str, second: str) -> Pair:
    """Two names of `identities`, as the file holds them."""
    return frozenset((_as_written(first), _as_written(second)))


def _as_written(name: str) -> str:
    """Without parameters, so that a dismissal outlives a change of signature."""
    name = printable(without_parameters(name))
    return _FILE_SYNTAX.sub(lambda match: f"\\x{ord(match[0]):02x}", name)


def line_of(pair: Pair) -> str:
    return f"{min(pair)} <-> {max(pair)}"


def read_dismissals(repo: Repository, commit: str | None, unsaved: Mapping[str, bytes] = {}) -> set[Pair]:
    """From an editor or the working tree, so that a dismissal counts at once; or else from the commit."""
    if FILE in unsaved:
        content = unsaved[FILE]
    elif repo.root and (repo.root / FILE).is_file():
        content = (repo.root / FILE).read_bytes()
    else:
        content = repo.git("cat-file", "blob", f"{commit}:{FILE}", check=False)
    pairs, ignored = _parse(content)
    _note_ignored(ignored)
    return pairs


def dismiss(repo: Repository, pair: Pair) -> bool:
    """Add a pair to the file. Returns False if it was there already."""
    is_new = False

    def with_pair(content: bytes | None) -> bytes:
        nonlocal is_new
        content = content or b""
        pairs, ignored = _parse(content)
        if ignored and repo.root and (repo.root / FILE).is_symlink():
            raise CtxError(
                f"{FILE} is a link to a file that holds other things; replace it with a plain file"
            )
        _note_ignored(ignored)
        is_new = pair not in pairs
        if not is_new:
            return content
        return _with_pair(content, pair)

    rewrite_files(repo, {FILE: with_pair})
    return is_new


def addition_to(text: str, pair: Pair) -> str:
    """What to append to the file's text, in its own line ends."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    line = line_of(pair) + line_end
    if not text:
        return HEADER + line
    return line if text.endswith("\n") else line_end + line


def _with_pair(content: bytes, pair: Pair) -> bytes:
    source = decode(content)
    try:
        return source.encode(source.text + addition_to(source.text, pair))
    except UnicodeEncodeError:
        raise CtxError(f"the encoding of {FILE} cannot hold these names; save it as UTF-8") from None


def _parse(content: bytes) -> tuple[set[Pair], list[int]]:
    """The pairs, and the numbers of the lines that are not understood."""
    try:
        lines = decode(content).text.splitlines()
    except Unreadable:
        raise CtxError(f"{FILE} is not text; restore it from Git or delete it") from None
    pairs = set()
    ignored = []
    for number, written in enumerate(lines, 1):
        line = re.sub(r"(^|\s)#.*", "", written).strip()
        first, arrow, second = map(str.strip, line.partition("<->"))
        if version := re.fullmatch(r"version\W+(\d+)", line, re.IGNORECASE):
            if int(version[1]) > FORMAT_VERSION:
                raise CtxError(f"{FILE} was written by a newer ctxrepair; upgrade to read it")
        elif arrow and first and second:
            pairs.add(frozenset((without_parameters(first), without_parameters(second))))
        elif line:
            ignored.append(number)
    return pairs, ignored


def _note_ignored(line_numbers: list[int]) -> None:
    for number in line_numbers:
        notice(f"{FILE}:{number} is ignored; write each pair as `Foo#bar <-> Foo#baz`")
