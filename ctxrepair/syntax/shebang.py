"""The language of a script, from its `#!` line."""

import os
import re

FIRST_LINE_BYTES = 256  # Linux reads no more of it

# Program, without any version -> language.
_INTERPRETERS = {
    "python": "python",
    "pypy": "python",
    "uv": "python",
    "pipx": "python",
    "node": "javascript",
    "nodejs": "javascript",
    "zx": "javascript",
    # These run both languages, and this grammar reads both.
    "deno": "typescript",
    "bun": "typescript",
    "ts-node": "typescript",
    "ts-node-esm": "typescript",
    "ts-node-script": "typescript",
    "tsx": "typescript",
    "java": "java",
    "kotlin": "kotlin",
    "rust-script": "rust",
}
_VERSION = re.compile(r"[-@]?\d[\d.]*[a-z]?$")


def may_be_script(path: str) -> bool:
    """Whether its name leaves its language open."""
    name = path.rpartition("/")[2]
    return "." not in name[1:] or name.endswith((".cgi", ".fcgi"))


def is_script_file(place: str) -> bool:
    """Only its first line is read from disk."""
    if not os.path.isfile(place):  # noqa: PTH113
        return False
    try:
        with open(place, "rb") as stream:  # noqa: PTH123
            return bool(script_language(stream.read(FIRST_LINE_BYTES)))
    except OSError:
        return False


def script_language(content: bytes) -> str:
    """A language's name, or "". The interpreter may come after a launcher, as in `env -S npx tsx`."""
    first_line = _first_line(content)
    if not first_line.startswith("#!"):
        return ""
    for word in first_line[2:].split():
        program = word.strip("'\"").rpartition("/")[2].removeprefix("-S").removesuffix(".exe")
        if name := _INTERPRETERS.get(_VERSION.sub("", program)):
            return name
        if program.endswith("sh"):  # what follows is an argument of a shell script
            break
    return ""


def _first_line(content: bytes) -> str:
    start = content[:FIRST_LINE_BYTES]
    encoding = "utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return start.decode(encoding, errors="replace").partition("\n")[0]
