"""Which suggestions to try against the tests, and what the runs come to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ctxrepair.fix.report import Suggestion, TestRuns
from ctxrepair.fix.testing.scratch import PatchedFile
from ctxrepair.fix.testing.trials import TrialResults, Trials

TRIED_BEFORE_A_SECOND_TRY = 10
TRIED_AFTER_A_PASS = 25  # a second fix that passes is worth a short search only

SecondTry = Callable[[], list[Suggestion]]  # gives new suggestions, once the best have failed


def select_passing(
    trials: Trials, suggestions: list[Suggestion], top: int, second_try: SecondTry | None = None
) -> tuple[list[Suggestion], TestRuns]:
    """Up to `top` suggestions with which the tests pass, or all of them for 0, and a record of the runs."""
    rounds: list[TrialResults] = []

    def passing_among(some: list[Suggestion], wanted: int) -> list[Suggestion]:
        rounds.append(trials.search(_PatchedFiles(some), wanted))
        return [some[position] for position in rounds[-1].survivors]

    first_count = TRIED_BEFORE_A_SECOND_TRY if second_try else len(suggestions)
    passing = passing_among(suggestions[:first_count], min(top, 1))
    if second_try and not rounds[0].out_of_time and (not passing or top == 0):
        answers = [] if passing else second_try()
        suggestions = answers + [each for each in suggestions[first_count:] if each not in answers]
        passing += passing_among(suggestions, min(top, 1))
    if passing and top > 1:
        later = _worth_trying_after(suggestions, suggestions.index(passing[0]), top)
        passing += passing_among(later, top - 1)
    return passing, _record(trials, rounds)


def _worth_trying_after(suggestions: list[Suggestion], passed: int, top: int) -> list[Suggestion]:
    later = suggestions[passed + 1 :][: max(TRIED_AFTER_A_PASS, top)]
    # Those in other files would be probed anew, and might be refused for all that has been found.
    file = suggestions[passed].patch.file
    return [suggestion for suggestion in later if suggestion.patch.file is file]


def _record(trials: Trials, rounds: list[TrialResults]) -> TestRuns:
    return TestRuns(
        command=trials.command,
        tried=sum(results.tried for results in rounds),
        hung=sum(results.hung for results in rounds),
        out_of_time=any(results.out_of_time for results in rounds),
        timeout=round(trials.timeout, 3),
        output=() if any(results.survivors for results in rounds) else trials.baseline.tail(),
    )


@dataclass(frozen=True)
class _PatchedFiles:
    """Made one at a time, though their number is known."""

    suggestions: list[Suggestion]

    def __len__(self) -> int:
        return len(self.suggestions)

    def __iter__(self) -> Iterator[PatchedFile]:
        for suggestion in self.suggestions:
            yield suggestion.patch.file.path, suggestion.patch.content
