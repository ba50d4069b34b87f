"""Trying candidate fixes against the user's tests, in scratch copies of the working tree.

    with open_trials(repo, "pytest -x", Limits()) as trials:  # CtxError unless the command fails now
        trials.baseline.output                                # the failure, for `read_failures`
        outcome = trials.search(candidates, wanted=5)         # (path, new bytes of the file), best first
        outcome.survivors                                     # their positions among the candidates

`candidates` is read lazily; if it has a length, progress is shown. The user's files are only ever read.
"""

import os
import shutil
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence, Sized
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count, islice

from ctxrepair.errors import CtxError
from ctxrepair.feedback import notice, progress
from ctxrepair.fix.testing import diagnosis
from ctxrepair.fix.testing.inventory import Inventory, shared_paths
from ctxrepair.fix.testing.processes import Run, Runner
from ctxrepair.fix.testing.scratch import PatchedFile, ScratchCopy
from ctxrepair.repo.git import Repository

MOST_JOBS = 8  # each needs a copy of the tree
# Unless a limit is given, a run counts as hung at this multiple of the first run's time, plus some slack:
# a passing run goes on where the failing one stopped, and shares the machine.
SLOWDOWN_ALLOWED = 5
SLACK_SECONDS = 10.0
# Of the whole time: a slower first run would leave too little for the probe and one candidate.
FIRST_RUN_SHARE = 1 / 3
# Of the whole time, for each run after a first one that never ended: the bug may be an endless loop.
ENDLESS_LOOP_SHARE = 0.1


class _Stopped(Exception):
    """Time ran out, or the search ended, while files were being copied."""


@dataclass(frozen=True)
class Limits:
    per_run: float | None = None  # seconds; by default from how long the first one takes
    total: float = 600.0  # seconds for everything
    jobs: int = 0  # the most runs at once; 0 for one a core


@dataclass
class TrialResults:
    survivors: list[int] = field(default_factory=list)  # positions among the candidates, in order
    tried: int = 0
    hung: int = 0
    out_of_time: bool = False  # some candidates were left untried


@contextmanager
def open_trials(
    repo: Repository, command: str, limits: Limits, share: Sequence[str] = (), configured: Sequence[str] = ()
) -> Iterator["Trials"]:
    """`share` and `configured` are linked instead of copied: the paths of `--share` and of `ctx.share`."""
    if repo.root is None:
        raise CtxError("--test needs a working tree; run it in a checkout")
    if not command.strip():
        raise CtxError("--test needs a command, such as --test 'pytest -x'")
    shared = shared_paths(repo, share, configured)
    runner = Runner(repo.root)
    try:
        yield Trials(repo, command, limits, shared, runner)
    finally:
        runner.close()


class Trials:
    def __init__(
        self, repo: Repository, command: str, limits: Limits, shared: list[str], runner: Runner
    ) -> None:
        self.command = command
        self._repo = repo
        self._runner = runner
        self._deadline = time.monotonic() + limits.total
        self._most_jobs = limits.jobs or min(os.cpu_count() or 1, MOST_JOBS)
        self._jobs = 1
        self._idle: deque[ScratchCopy] = deque()
        self._copy_numbers = count(1)
        self._seconds_testing = 0.0
        self._is_read: dict[str, bool] = {}  # path -> whether the command reads its copy
        self._make_first_copy(shared)
        self.timeout = limits.per_run or limits.total * FIRST_RUN_SHARE
        self.baseline = self._run(None)
        diagnosis.check_first_run(command, self.baseline)
        if self._was_cut_short(self.baseline):
            raise diagnosis.slow_suite(command, self.baseline)
        if self.baseline.hung:
            notice(f"`{command}` was stopped after {self.timeout:.3g} seconds, which counts as failing")
            usual = min(self.timeout, max(limits.total * ENDLESS_LOOP_SHARE, SLACK_SECONDS))
        else:
            usual = SLOWDOWN_ALLOWED * self.baseline.seconds + SLACK_SECONDS
        self.timeout = limits.per_run or usual

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def check_reads_any(self, paths: Sequence[str]) -> None:
        """Refuse a command that reads none of these files, since no fix could be told from the bug."""
        if paths and not any(self._reads(path) for path in paths):
            original = f"{self._repo.root}/{paths[0]}"
            raise diagnosis.unread_copy(self.command, self.baseline, paths[0], original)

    def run_with(self, candidate: PatchedFile) -> Run:
        return self._run(candidate)

    def search(self, candidates: Iterable[PatchedFile], wanted: int) -> TrialResults:
        """The first `wanted` candidates with which the command passes; all of them for 0."""
        outcome = TrialResults()
        with ThreadPoolExecutor(self._most_jobs) as pool:
            try:
                results = self._results(pool, candidates, outcome)
                if isinstance(candidates, Sized):
                    results = progress(results, "Trying fixes", len(candidates))
                for position, run in results:
                    if self._was_cut_short(run):
                        outcome.out_of_time = True
                        continue
                    self._seconds_testing += run.seconds
                    outcome.tried += 1
                    if run.hung:
                        outcome.hung += 1
                    if run.passed:
                        outcome.survivors.append(position)
                        if len(outcome.survivors) == wanted:
                            break
            finally:
                self._runner.stop_all()
        self._runner.resume()
        return outcome

    def _results(
        self, pool: ThreadPoolExecutor, candidates: Iterable[PatchedFile], outcome: TrialResults
    ) -> Iterator[tuple[int, Run]]:
        """In rank order, so that the survivors do not depend on which run happens to end first."""
        waiting = self._checked(candidates)
        started: deque[tuple[int, Future[Run]]] = deque()
        while True:
            self._add_jobs_that_pay()
            running = [future for _, future in started if not future.done()]
            for position, candidate in islice(waiting, self._jobs - len(running)):
                if self.seconds_left() <= 0:
                    outcome.out_of_time = True
                    waiting = iter(())
                    break
                started.append((position, pool.submit(self._run, candidate)))
                running.append(started[-1][1])
            if not started:
                return
            if not started[0][1].done():
                wait(running, return_when=FIRST_COMPLETED)
            while started and started[0][1].done():
                position, future = started.popleft()
                yield position, future.result()

    def _checked(self, candidates: Iterable[PatchedFile]) -> Iterator[tuple[int, PatchedFile]]:
        """Those in files that the command reads."""
        for position, (path, content) in enumerate(candidates):
            if self._reads(path):
                yield position, (path, content)
        self.check_reads_any(list(self._is_read))

    def _reads(self, path: str) -> bool:
        if path not in self._is_read:
            probe = self._run((path, diagnosis.UNPARSABLE))
            self._seconds_testing += probe.seconds
            no_evidence = self._was_cut_short(probe) and not self.baseline.hung
            original = f"{self._repo.root}/{path}"
            self._is_read[path] = no_evidence or diagnosis.reads_the_copy(self.baseline, probe, original)
        return self._is_read[path]

    def _make_first_copy(self, shared: list[str]) -> None:
        try:
            self._inventory = Inventory(self._repo, shared, self._runner.folder, self._check_time)
            self._inventory.announce()
            started = time.monotonic()
            self._idle.append(self._new_copy())
            self._idle[0].prepare(None, self._check_time)
        except _Stopped:
            raise CtxError(
                "time ran out while copying the working tree; raise --budget, or --share its large folders"
            ) from None
        self._seconds_to_copy = time.monotonic() - started

    def _new_copy(self) -> ScratchCopy:
        return ScratchCopy(self._inventory, self._runner.folder / str(next(self._copy_numbers)))

    def _add_jobs_that_pay(self) -> None:
        """Each needs a copy. One is made once the tests have taken as long as all the copies so far."""
        while self._jobs < self._most_jobs and self._seconds_testing >= self._jobs * self._seconds_to_copy:
            has_room = shutil.disk_usage(self._runner.folder).free > (self._jobs + 1) * self._inventory.size
            if not has_room or self.seconds_left() < 2 * self._seconds_to_copy:
                return
            self._jobs += 1

    def _check_time(self) -> None:
        if self._runner.stopped or self.seconds_left() <= 0:
            raise _Stopped

    def _was_cut_short(self, run: Run) -> bool:
        """Stopped by the end of the budget, which says nothing about the code."""
        return run.hung and run.seconds < self.timeout

    def _run(self, candidate: PatchedFile | None) -> Run:
        try:
            copy = self._idle.pop()
        except IndexError:
            copy = self._new_copy()
        try:
            copy.prepare(candidate, self._check_time)
            seconds = min(self.timeout, self.seconds_left())
            run = self._runner.run(copy.command(self.command), copy.cwd, copy.environment(), seconds)
            was_read = candidate is not None and copy.was_read(candidate[0])
            return replace(run, output=copy.relative(run.output), read_candidate=was_read)
        except _Stopped:
            return Run(None, "", 0.0)
        finally:
            self._idle.append(copy)
