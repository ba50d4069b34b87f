"""Test commands as process groups that never outlive this program."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from ctxrepair.errors import CtxError

OUTPUT_KEPT = 2**20  # bytes, from the start and as many from the end; an endless loop may print without end

# Runs beside this program and learns of its end, even by SIGKILL, when its input closes.
# It is told "+GROUP" and "-GROUP" as runs start and end.
JANITOR = """
import os, shutil, signal, sys, time
groups = set()
for line in sys.stdin:
    (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
for group in groups:
    try:
        os.killpg(group, signal.SIGKILL)
    except OSError:
        pass
for attempt in range(3):
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    for folder, inner, _ in os.walk(sys.argv[1]):  # what a build made read-only
        for path in (os.path.join(folder, name) for name in inner):
            os.path.islink(path) or os.chmod(path, 0o700)
"""


@dataclass(frozen=True)
class Run:
    code: int | None  # None if it was killed for taking too long
    output: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.code == 0

    @property
    def hung(self) -> bool:
        return self.code is None

    def with_output(self, output: str) -> "Run":
        return replace(self, output=output)

    def gist(self) -> set[str]:
        """The lines of output, without the times, addresses and counts that differ from run to run."""
        return set(re.sub(r"\w*\d\w*|[=_-]{3,}| +", "", self.output).splitlines())


class Runner:
    """Owns the scratch folder and every process started in it."""

    def __init__(self) -> None:
        if os.name != "posix":
            raise CtxError("--test needs process groups, which this system lacks; run it under WSL")
        self._folder = Path(tempfile.mkdtemp(prefix="git-ctx-")).resolve()
        self._janitor = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", JANITOR, self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        )
        self._groups: set[int] = set()
        self._stopped = False
        self._lock = threading.Lock()

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._folder))

    def run(self, command: str, cwd: Path, environment: dict[str, str], seconds: float) -> Run:
        started = time.monotonic()
        with self._lock:
            if self._stopped:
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
                _kill(process.pid)  # also what a finished command left running
                self._groups.remove(process.pid)
                self._tell_janitor(f"-{process.pid}")
            process.wait()
        elapsed = time.monotonic() - started
        reader.join(1)  # a daemon that left the group may hold the pipe open
        return Run(code, bytes(output).decode(errors="replace"), elapsed)

    def stop_all(self) -> None:
        """Kill what runs, and start nothing until `resume`."""
        with self._lock:
            self._stopped = True
            for group in self._groups:
                _kill(group)

    def resume(self) -> None:
        self._stopped = False

    def close(self) -> None:
        self.stop_all()
        self._janitor.communicate()

    def _tell_janitor(self, line: str) -> None:
        assert self._janitor.stdin
        self._janitor.stdin.write(f"{line}\n".encode())


def _kill(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _drain(stream: IO[bytes], output: bytearray) -> None:
    with stream:
        while chunk := stream.read(2**16):
            output += chunk
            del output[OUTPUT_KEPT:-OUTPUT_KEPT]
