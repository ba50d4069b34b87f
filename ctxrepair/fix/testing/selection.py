"""Which suggestions to try against the tests, and what the runs come to."""

from collections.abc import Iterator
from dataclasses import dataclass

from ctxrepair.fix.report import Suggestion, TestRuns
from ctxrepair.fix.testing.scratch import PatchedFile
from ctxrepair.fix.testing.trials import TrialResults, Trials

TRIED_AFTER_A_PASS = 25  # a second fix that passes is worth a short search only


def select_passing(
    trials: Trials, suggestions: list[Suggestion], top: int
) -> tuple[list[Suggestion], TestRuns]:
    """Up to `top` suggestions with which the tests pass, or all of them for 0, and a record of the runs."""
    first_round = trials.search(_PatchedFiles(suggestions), wanted=min(top, 1))
    rounds = [first_round]
    passing = [suggestions[position] for position in first_round.survivors]
    if passing and top > 1:
        later = _worth_trying_after(suggestions, first_round.survivors[0], top)
        second_round = trials.search(_PatchedFiles(later), wanted=top - 1)
        rounds.append(second_round)
        passing += [later[position] for position in second_round.survivors]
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
        output=() if rounds[0].survivors else trials.baseline.tail(),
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
