"""The frames and the message of one section."""

import re

from ctxrepair.fix.failures.positions import Position, position_in

MOST_MESSAGE_LINES = 30

_PYTHON_FILE = (".py", ".pyw")
_PYTHON_START = re.compile(r"Traceback \(most recent call last\)|The above exception was|During handling of")
_PYTEST_LAST_FRAME = re.compile(r": [A-Z]\w*(: |$)")  # a.py:2: KeyError
_JVM_CAUSE = "Caused by: "
_PYTEST_MESSAGE = re.compile(r"E(?: {3}|$)")
_NO_MESSAGE = re.compile(
    r"\s*(>?\s*\d*\s*\||at |\.\.\. ?\d* ?(more)?$|\d+: \S+$|[-=_^~ ]*$|Error Message:|Stack Trace:"
    r"|duration_ms|failureType|MethodSource |note: run with|stack backtrace:|goroutine \d"
    r"|Node\.js v|.*\bnode:[\w/]+:\d)"
)


def positions_in(lines: list[str]) -> list[Position]:
    """From where the root cause was raised outwards.

    Python prints the root cause first, but its innermost frame last. The JVM does the opposite of both.
    """
    positions: list[Position] = []
    trace_start = insert_at = 0
    for line in lines:
        position = position_in(line)
        if position is None:
            if _JVM_CAUSE in line:
                insert_at = trace_start
            elif _PYTHON_START.search(line):
                trace_start = insert_at = len(positions)
        elif position.before.endswith(_PYTHON_FILE):
            positions.insert(trace_start, position)
            if _PYTEST_LAST_FRAME.match(position.after):
                trace_start = len(positions)
        else:
            positions.insert(insert_at, position)
            insert_at += 1
    return positions


def message_of_trace(lines: list[str]) -> str:
    """That of the root cause comes first."""
    message = [line[1:].strip() for line in lines if _PYTEST_MESSAGE.match(line)]
    if not message:
        message = _python_message(lines) or _other_message(lines)
    return "\n".join(message[:MOST_MESSAGE_LINES])


def message_of_diagnostic(lines: list[str]) -> str:
    """The lines after the first may say what was meant."""
    position = position_in(lines[0])
    message = [position.after.lstrip(" :-") if position else lines[0]]
    for line in lines[1:MOST_MESSAGE_LINES]:
        if not line:
            break
        message.append(line)
    return "\n".join(message)


def _python_message(lines: list[str]) -> list[str]:
    """What follows each traceback, whose frames and source are indented."""
    message = []
    margin = None
    in_frames = False
    for line in lines:
        if start := _PYTHON_START.search(line):
            margin, in_frames = start.start(), True
        elif margin is not None and line[margin:].strip():
            in_frames = in_frames and line[margin].isspace()
            if not in_frames:
                message.append(line[margin:])
    return message


def _other_message(lines: list[str]) -> list[str]:
    message: list[str] = []
    for line, next_line in zip(lines, [*lines[1:], ""], strict=False):
        position = position_in(line)
        if _JVM_CAUSE in line:
            message.insert(0, line.partition(_JVM_CAUSE)[2])
        elif position and position.after.startswith(": "):  # as Go's tests and C's assertions report
            message.append(position.after[2:])
        elif position and re.search(r"(Exception|Error|Failure) at \S+$", position.before):  # Gradle
            message.append(position.before.split()[0])
        elif not position and not _NO_MESSAGE.match(line) and not _is_quoted_code(line, next_line):
            message.append(line.strip())
    return message


def _is_quoted_code(line: str, next_line: str) -> bool:
    """Node puts a mark under it. Go puts the path under a frame's function."""
    return set(next_line.strip()) == {"^"} or (next_line.startswith("\t") and ".go:" in next_line)
