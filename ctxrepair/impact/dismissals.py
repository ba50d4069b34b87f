"""Pairs of methods that the check must never bring up, in a file that a team can commit."""

import re

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, printable
from ctxrepair.files import write_atomically
from ctxrepair.index.index import MethodInfo
from ctxrepair.repo.git import Repository
from ctxrepair.syntax.source import Unreadable, decode

FILE = ".ctx-dismissed"
FORMAT_VERSION = 1
HEADER = f"# Pairs of methods that `git ctx check` keeps quiet about.\nversion {FORMAT_VERSION}\n"

Pair = frozenset[str]


def name_of(method: MethodInfo) -> str:
    """Without parameters, so that a dismissal outlives a change of signature."""
    return printable(_without_parameters(method.symbol))


def pair_of(first: MethodInfo, second: MethodInfo) -> Pair:
    return frozenset((name_of(first), name_of(second)))


def read_dismissals(repo: Repository, commit: str | None) -> set[Pair]:
    """From the working tree, so that a dismissal counts at once; failing that, from the commit."""
    if repo.root and (repo.root / FILE).is_file():
        return _parse((repo.root / FILE).read_bytes())
    return _parse(repo.git("cat-file", "blob", f"{commit}:{FILE}", check=False))


def dismiss(repo: Repository, pair: Pair) -> bool:
    """False if it was dismissed already."""
    if repo.root is None:
        raise CtxError(f"there is no working tree here to hold {FILE}; run this in a checkout")
    path = repo.root / repo.relative_path(str(repo.root / FILE))  # a link may not lead outside
    content = path.read_bytes() if path.exists() else b""
    if pair in _parse(content):
        return False
    source = decode(content)
    line_end = "\r\n" if "\r\n" in source.text else "\n"
    text = source.text or HEADER
    text += f"{'' if text.endswith(chr(10)) else line_end}{min(pair)} <-> {max(pair)}{line_end}"
    try:
        write_atomically(path, source.encode(text))
    except UnicodeEncodeError:
        raise CtxError(f"the encoding of {FILE} cannot hold these names; save it as UTF-8") from None
    return True


def _parse(content: bytes) -> set[Pair]:
    try:
        lines = decode(content).text.splitlines()
    except Unreadable:
        raise CtxError(f"{FILE} is not text; restore it from Git or delete it") from None
    pairs = set()
    for number, written in enumerate(lines, 1):
        line = re.sub(r"(^|\s)#.*", "", written).strip()
        first, arrow, second = line.partition("<->")
        if version := re.fullmatch(r"version\W+(\d+)", line, re.IGNORECASE):
            if int(version[1]) > FORMAT_VERSION:
                raise CtxError(f"{FILE} was written by a newer ctxrepair; upgrade to read it")
        elif arrow and first.strip() and second.strip():
            pairs.add(frozenset(_without_parameters(name.strip()) for name in (first, second)))
        elif line:
            notice(f"{FILE}:{number} is ignored; write each pair as `Foo#bar <-> Foo#baz`")
    return pairs


def _without_parameters(symbol: str) -> str:
    return re.sub(r"\([^()#]*\)$", "", symbol)
