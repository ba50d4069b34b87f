"""A log's lines as the tool wrote them, without what terminals, build tools and CI services add."""

import json
import re
from collections.abc import Iterator

LONGEST_LINE = 1000  # characters; the rest of a line holds no frame

_ESCAPE = re.compile(
    r"(?:\x1b|\^\[|\u241b)\[[0-9;?]*[A-Za-z]"  # a colour, also as pagers and web pages show it
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # a link or a title
    r"|\x1b\(B|\ufeff"
)
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?"
_PREFIXES = (
    rf"[^\t]+\t[^\t]+\t(?={_TIME})",  # `gh run view --log`: the job and the step
    rf"(?:{_TIME}(?: \d\d[OE]\+?)?|\[{_TIME}\]\w?:?)(?: |$)",  # GitHub, GitLab, Azure, Jenkins and TeamCity
    r"##\[\w+\]",
    r"#\d+ \d+\.\d+(?: |$)",  # docker build
    r"[a-z][\w.-]*[-_]\d+ +\|(?: |$)",  # docker compose
    r"[@\w/.-]+:(?:test|build|lint|check|typecheck)[\w:-]*:(?: |$)",  # Turborepo
    r"[\w.-]+/[\w/.-]+ (?:test|build|lint)[\w:-]*:(?: |$)",  # pnpm
    r" *\[(?:ERROR|INFO|error|info|junit|javac|exec|\d+)\](?: |$)",  # Maven, sbt, Ant and concurrently
    r" *\d+>(?=\S)",  # MSBuild
)
_PREFIX = re.compile(f"(?:{'|'.join(_PREFIXES)})*")


def plain_lines(output: str) -> list[str]:
    lines = []
    for line in _ESCAPE.sub("", output).splitlines():
        for inner in _unwrapped(_PREFIX.sub("", line, count=1)):
            lines.append(inner[:LONGEST_LINE].rstrip())
    return lines


def _unwrapped(line: str) -> Iterator[str]:
    """`go test -json` wraps each line in an event."""
    if not line.startswith(('{"Time":', '{"ImportPath":')):
        yield line
        return
    try:
        yield from str(json.loads(line).get("Output", "")).splitlines()
    except ValueError:
        yield line
