"""Trying candidate fixes against the user's tests, in scratch copies of the working tree.

    with open_trials(repo, "pytest -x", Limits()) as trials:  # CtxError unless the command fails now
        trials.baseline.output                                # its stack trace, for `traces.places_in`
        outcome = trials.search(candidates, wanted=5)         # (path, new bytes of the file), best first
        outcome.survivors                                     # their positions among the candidates

`candidates` is read lazily; if it has a length, progress is shown. The user's files are only ever read.
"""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, progress
from ctxrepair.fix.trials_copy import Copy
from ctxrepair.fix.trials_process import Run, Runner
from ctxrepair.repo.git import Repository

Candidate = tuple[str, bytes]

MOST_JOBS = 8  # each needs a copy of the tree
# Unless a limit is given, a run counts as hung at this multiple of the baseline's time, plus some slack:
# a passing run goes on where the failing one stopped, and shares the machine.
SLOWDOWN_ALLOWED, SLACK_SECONDS = 5, 10.0
BASELINE_SHARE = 0.1  # of the whole time, unless a limit is given; the bug may be an endless loop
SHELL_CANNOT_RUN = (126, 127)

# No compiler accepts this, and each quotes it.
MARK = "ctx_probe_of_the_scratch_copy"
UNPARSABLE = f") {MARK} ]\n".encode()


@dataclass(frozen=True)
class Limits:
    each: float | None = None  # seconds for one run; by default from how long the first one takes
    total: float = 600.0  # seconds for everything
    jobs: int = 0  # runs at once; 0 for one a core


@dataclass
class Outcome:
    survivors: list[int] = field(default_factory=list)  # positions among the candidates, in order
    tried: int = 0
    hung: int = 0
    out_of_time: bool = False  # some candidates were left untried


@contextmanager
def open_trials(repo: Repository, command: str, limits: Limits) -> Iterator["Trials"]:
    if repo.root is None:
        raise CtxError("--test needs a working tree; run it in a checkout")
    if not command.strip():
        raise CtxError("--test needs a command, such as --test 'pytest -x'")
    runner = Runner()
    try:
        yield Trials(repo, command, limits, runner)
    finally:
        runner.close()


class Trials:
    def __init__(self, repo: Repository, command: str, limits: Limits, runner: Runner) -> None:
        self._repo, self._command, self._runner = repo, command, runner
        self._deadline = time.monotonic() + limits.total
        self._jobs = limits.jobs or min(os.cpu_count() or 1, MOST_JOBS)
        self._idle: deque[Copy] = deque()
        self._seen: dict[str, bool] = {}  # path -> whether the command reads its copy
        self._each = limits.each or limits.total * BASELINE_SHARE
        self.baseline = self._run(None)
        if self.baseline.passed:
            raise CtxError(f"`{command}` passes already; give --test a command that fails because of the bug")
        if self.baseline.code in SHELL_CANNOT_RUN:
            complaint = "".join(self.baseline.output.strip().splitlines()[-1:])
            raise CtxError(f"`{command}` could not be run ({complaint}); correct the command of --test")
        if self.baseline.hung:
            notice(f"`{command}` was stopped after {self._each:g} seconds, which counts as failing")
        self._each = limits.each or min(self._each, SLOWDOWN_ALLOWED * self.baseline.seconds + SLACK_SECONDS)

    def search(self, candidates: Iterable[Candidate], wanted: int) -> Outcome:
        """The first `wanted` candidates with which the command passes; all of them for 0."""
        outcome = Outcome()
        total = len(candidates) if isinstance(candidates, Sized) else 0
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                results = self._results(pool, candidates, outcome)
                for position, run in progress(results, "Trying fixes", total) if total else results:
                    outcome.tried += 1
                    outcome.hung += run.hung
                    outcome.survivors += [position] * run.passed
                    if run.passed and len(outcome.survivors) == wanted:
                        break
            finally:
                self._runner.stop_all()
        self._runner.resume()
        return outcome

    def _results(
        self, pool: ThreadPoolExecutor, candidates: Iterable[Candidate], outcome: Outcome
    ) -> Iterator[tuple[int, Run]]:
        """In rank order, so that the survivors do not depend on which run happens to end first."""
        waiting = self._checked(candidates)
        started: deque[tuple[int, Future[Run]]] = deque()
        while True:
            running = [future for _, future in started if not future.done()]
            for position, candidate in islice(waiting, self._jobs - len(running)):
                if time.monotonic() >= self._deadline:
                    outcome.out_of_time, waiting = True, iter(())
                    break
                started.append((position, pool.submit(self._run, candidate)))
                running.append(started[-1][1])
            if not started:
                return
            if not started[0][1].done():
                wait(running, return_when=FIRST_COMPLETED)
            while started and started[0][1].done():
                position, future = started.popleft()
                outcome.out_of_time |= future.result().hung and time.monotonic() >= self._deadline
                yield position, future.result()

    def _checked(self, candidates: Iterable[Candidate]) -> Iterator[tuple[int, Candidate]]:
        """Those in files that the command reads. In any other, no fix could be told from the bug."""
        seen = self._seen
        for position, (path, content) in enumerate(candidates):
            if path not in seen:
                seen[path] = self._sees(path)
            if seen[path]:
                yield position, (path, content)
        if seen and not any(seen.values()):
            raise CtxError(
                f"`{self._command}` fails in the same way when the scratch copy of {next(iter(seen))} is "
                "broken, so it does not read the copy; an editable install does this. Make the command "
                "build and import from the current folder, as in `PYTHONPATH=src pytest`"
            )

    def _sees(self, path: str) -> bool:
        probe = self._run((path, UNPARSABLE))
        if MARK in probe.output or probe.code != self.baseline.code:
            return True
        if f"{self._repo.root}/{path}" in probe.output:
            return False
        # A silent command, or one that the deadline cut short, leaves no evidence either way.
        no_evidence = time.monotonic() >= self._deadline if probe.hung else not probe.output.strip()
        return no_evidence or probe.gist() != self.baseline.gist()

    def _run(self, candidate: Candidate | None) -> Run:
        try:
            copy = self._idle.pop()
        except IndexError:
            copy = Copy(self._repo, self._runner.new_folder())
        copy.prepare(candidate)
        seconds = min(self._each, self._deadline - time.monotonic())
        run = self._runner.run(copy.redirected(self._command), copy.cwd, copy.environment(), seconds)
        self._idle.append(copy)
        return run.with_output(copy.relative(run.output))
