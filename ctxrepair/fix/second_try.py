"""Under `--test`, a model that can learn from a failure is told how its best fix failed, and asked again."""

from dataclasses import replace

from ctxrepair.fix.ensemble import Ensemble
from ctxrepair.fix.failures.reading import first_message
from ctxrepair.fix.locate.places import Place
from ctxrepair.fix.members.member import FailedFix
from ctxrepair.fix.report import Suggestion
from ctxrepair.fix.search import Complaint, ranked_suggestions
from ctxrepair.fix.testing.selection import TRIED_BEFORE_A_SECOND_TRY
from ctxrepair.fix.testing.trials import Trials


def ask_again(
    ensemble: Ensemble, trials: Trials, complaint: Complaint, places: list[Place], earlier: list[Suggestion]
) -> list[Suggestion]:
    """The new answers, but for those that have failed already."""
    learners = ensemble.only_learners()
    names = {member.name for member in learners.members}
    their_own = [suggestion for suggestion in earlier if names.intersection(suggestion.sources)]
    if not their_own:
        return []
    failed = their_own[0].patch
    run = trials.run_with((failed.file.path, failed.content))
    if run.passed:  # it ranked too low to have been tried yet
        return their_own[:1]

    output = "The tests never finished." if run.hung else run.plain_output()
    place = next(each for each in places if each.file is failed.file and each.line == failed.line)
    failed_fix = FailedFix(failed.replacement, first_message(output) or output)
    bug = replace(complaint.about(place), failed_fix=failed_fix)
    answers = ranked_suggestions({place: learners.candidates(bug)}, project=None)
    tried = {failed.content, *(each.patch.content for each in earlier[:TRIED_BEFORE_A_SECOND_TRY])}
    return [answer for answer in answers if answer.patch.content not in tried]
