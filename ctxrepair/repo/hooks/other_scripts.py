"""Hook scripts that other people wrote: the line that we offer them, and whether they run the check."""

import re
from pathlib import Path

# A script exits with its last command's status, so the line hands on the status that it found.
# The final `&& :` keeps that from tripping `set -e`. Only exit 4, a blocking warning, stops the commit.
LINE_TO_ADD = (
    "ctx_status=$?; ! command -v git-ctx >/dev/null || git ctx check --hook || [ $? -ne 4 ] || exit 1; "
    "(exit $ctx_status) && :"
)
_LINE_THAT_HIDES_FAILURES = b"git ctx check --hook || [ $? -ne 4 ] || exit 1"  # offered by earlier releases

# As a command or, outside the shell, as a list of words.
_CALL = re.compile(rb"(?:git\W{1,6}ctx|-m ctxrepair)\W{1,6}check")
_ENDS_SCRIPT = re.compile(rb"exit\b|exec\s+[^\s<>\d]")  # `exec 1>&2` only redirects


def content_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def calls_check(script: bytes) -> bool:
    return any(_CALL.search(line) for line in _code_lines(script))


def hides_failures(script: bytes) -> bool:
    return any(line.strip().startswith(_LINE_THAT_HIDES_FAILURES) for line in _code_lines(script))


def ends_before_check(script: bytes) -> bool:
    """Whether the call was appended to a script that ends in `exit` or `exec`."""
    previous = b""
    for line in _code_lines(script):
        if _CALL.search(line):
            return bool(_ENDS_SCRIPT.match(previous))
        previous = line
    return False


def is_shell(script: bytes) -> bool:
    first_line = script.partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return b"\0" not in script  # Git gives such a text file to sh
    return bool(re.search(rb"\b(?:a|ba|da|k|mk|z)?sh\b", first_line))


def _code_lines(script: bytes) -> list[bytes]:
    lines = [re.sub(rb"(^|\s)(#|//).*", b"", line) for line in script.splitlines()]
    return [line for line in lines if line.strip()]
