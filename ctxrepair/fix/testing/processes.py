"""Test commands as process groups that never outlive this program."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ctxrepair.errors import CtxError
from ctxrepair.fix.testing import janitor

OUTPUT_KEPT = 2**20  # bytes, from the start and as many from the end; an endless loop may print without end
TAIL_LINES = 15  # of the output that is shown with a message
TAIL_WIDTH = 300

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass(frozen=True)
class Run:
    code: int | None  # None if it was killed for taking too long
    output: str
    seconds: float
    read_candidate: bool = False

    @property
    def passed(self) -> bool:
        return self.code == 0

    @property
    def hung(self) -> bool:
        return self.code is None

    def plain_output(self) -> str:
        return _COLOUR.sub("", self.output)

    def tail(self) -> tuple[str, ...]:
        lines = []
        for line in self.plain_output().splitlines():
            # Under our message, Python's heading would read as a crash of this program.
            if line.strip() and "Traceback (most recent call last)" not in line:
                lines.append(line.rstrip()[:TAIL_WIDTH])
        return tuple(lines[-TAIL_LINES:])

    def gist(self) -> set[str]:
        """The lines of output, without the times, addresses and counts that differ from run to run."""
        return set(re.sub(r"\b\w*\d\w*|[=_-]{3,}| +", "", self.output).splitlines())


class Runner:
    """Owns the scratch folder and every process started in it."""

    def __init__(self, tree: Path) -> None:
        if os.name != "posix":
            raise CtxError("--test needs process groups, which this system lacks; run it under WSL")
        self.folder = Path(tempfile.mkdtemp(prefix="git-ctx-", dir=_temporary_folder(tree))).resolve()
        self._janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", janitor.__file__, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        )
        self._groups: set[int] = set()
        self.stopped = False
        self._lock = threading.Lock()

    def run(self, command: str, cwd: Path, environment: dict[str, str], seconds: float) -> Run:
        started = time.monotonic()
        with self._lock:
            if self.stopped:
                return Run(None, "", 0.0)
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                bufsize=0,
            )
            self._groups.add(process.pid)
            self._tell_janitor(f"+{process.pid}")
        output = bytearray()
        reader = threading.Thread(target=_drain, args=(process.stdout, output), daemon=True)
        reader.start()
        code = None
        try:
            with suppress(subprocess.TimeoutExpired):
                code = process.wait(seconds)
        finally:
            with self._lock:
                janitor.kill_group(process.pid)  # also what a finished command left running
                self._groups.remove(process.pid)
                self._tell_janitor(f"-{process.pid}")
            process.wait()
        elapsed = time.monotonic() - started
        reader.join(1)  # a daemon that left the group may hold the pipe open
        return Run(code, bytes(output).decode(errors="replace"), elapsed)

    def stop_all(self) -> None:
        """Kill what runs, and start nothing until `resume`."""
        with self._lock:
            self.stopped = True
            for group in self._groups:
                janitor.kill_group(group)

    def resume(self) -> None:
        self.stopped = False

    def close(self) -> None:
        self.stop_all()
        self._janitor.communicate()

    def _tell_janitor(self, line: str) -> None:
        assert self._janitor.stdin
        self._janitor.stdin.write(f"{line}\n".encode())


def _temporary_folder(tree: Path) -> str:
    """The usual one, unless it is the user's to keep clean, or would need quotes in a command or a `#!`."""
    usual = Path(tempfile.gettempdir()).resolve()
    if re.fullmatch(r"[\w/.+@-]+", str(usual)) and not usual.is_relative_to(tree):
        return str(usual)
    return "/tmp"


def _drain(stream: IO[bytes], output: bytearray) -> None:
    with stream:
        while chunk := stream.read(2**16):
            output += chunk
            del output[OUTPUT_KEPT:-OUTPUT_KEPT]
