"""What a whole process costs."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float  # with its children
    peak_mb: float  # of the largest process


class TimedRun(NamedTuple):
    exit_code: int
    output: str
    cost: Cost


def timed_run(command: Sequence[str], cwd: Path, environment: Mapping[str, str]) -> TimedRun:
    """What the command writes to stderr goes to ours."""
    with tempfile.TemporaryFile() as output:
        started = time.monotonic()
        process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        cost = Cost(
            wall_seconds=time.monotonic() - started,
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_mb=usage.ru_maxrss / 1024,  # Linux counts in kilobytes
        )
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return TimedRun(process.returncode, output.read().decode(errors="replace"), cost)
