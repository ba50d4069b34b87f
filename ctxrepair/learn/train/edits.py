"""Training the `edits` engine on repositories' fixes.

1. Mine the small changes of each repository, and deal them into folds (`edit_examples.py`).
2. Count each repository's edits, rules and idioms (`edit_tallies.py`).
3. Keep what they have in common, for each fold without its own (`edit_statistics.py`).
4. Replay the best fixes (`edit_replay.py`) as contests between their candidates (`edit_contests.py`).
5. Fit the sieve to those contests, and then the ranker to the sieve's shortlists (`edit_trees.py`).

Steps 1, 2 and 4 take most of the time, and are cached for each repository (`edit_cache.py`).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from ctxrepair.feedback import progress
from ctxrepair.fix.members.edits.model import VARIANTS, EditsModel, LanguageStatistics
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.mining.fixes import MinedFix, mine_hunks
from ctxrepair.learn.mining.repositories import repository_name
from ctxrepair.learn.train.boosting import require_lightgbm
from ctxrepair.learn.train.edit_cache import cached_list
from ctxrepair.learn.train.edit_contests import Contest, ranker_contest, sieve_contest
from ctxrepair.learn.train.edit_examples import (
    HELD_OUT_FOLDS,
    ChosenFix,
    FixGroup,
    choose_fixes,
    deal_into_folds,
    require_enough,
)
from ctxrepair.learn.train.edit_replay import EditsExample, replay
from ctxrepair.learn.train.edit_statistics import learn_statistics
from ctxrepair.learn.train.edit_tallies import GroupTally, tally
from ctxrepair.learn.train.edit_trees import SIEVE, fit_contests, fit_ranker, try_held_out
from ctxrepair.store.cache import digest
from ctxrepair.store.forest import Forest

MOST_SIEVE_FIXES = 4000

ContestMaker = Callable[[EditsExample, LanguageStatistics], Contest | None]


@dataclass(frozen=True)
class TrainedEdits:
    model: EditsModel
    changes: int  # that taught the rules and counts
    examples: int  # that taught the ranker
    held_out_ranks: list[int | None]  # of the real fixes; None for one that missed the shortlist


def train_edits(folders: Sequence[Path], commits: int, ranked: int | None = None) -> TrainedEdits:
    """Every repository teaches rules and counts. The costlier trees learn from the first `ranked`."""
    require_lightgbm()
    projects = {repository_name(folder): open_project(folder) for folder in folders}
    sources = {name: project.repo.commit("HEAD") for name, project in projects.items()}
    mined = {}
    for name, project in progress(projects.items(), "Mining fixes", len(projects)):
        mined[name] = _mine(project, sources[name], commits)

    groups = deal_into_folds(mined)
    ranked_repositories = list(projects)[:ranked]
    chosen = choose_fixes([group for group in groups if group.repository in ranked_repositories])
    require_enough(len(chosen))
    tallies: list[GroupTally] = []
    for group in progress(groups, "Counting edits", len(groups)):
        tallies += _tally(projects[group.repository], group)
    statistics = learn_statistics(tallies)
    del tallies
    # One repository's features rest on the changes of all the others.
    statistics_key = digest(*(digest(group.fold, *group.fixes) for group in groups))
    replayer = _Replayer(projects, statistics.without_fold, statistics_key)

    sieve_contests = replayer.contests("Sifting candidates", _sieve_sample(chosen), sieve_contest, "sieve")
    sieve = fit_contests(sieve_contests, SIEVE)
    del sieve_contests  # they can fill half a gigabyte

    contests = replayer.contests("Ranking candidates", chosen, partial(ranker_contest, sieve), _key_of(sieve))
    held_out = try_held_out(contests)
    model = EditsModel(
        statistics=statistics.whole,
        sieve=sieve,
        ranker=fit_ranker(contests),
        calibration=held_out.calibration,
        sources=sources,
        options={"commits": commits, "ranked": ranked},
    )
    return TrainedEdits(model, sum(map(len, mined.values())), len(contests), held_out.ranks)


@dataclass(frozen=True)
class _Replayer:
    projects: dict[str, Project]
    statistics_without_fold: list[dict[str, LanguageStatistics]]
    statistics_key: str

    def contests(self, label: str, chosen: list[ChosenFix], make: ContestMaker, key: str) -> list[Contest]:
        """The contests of some fixes, a repository at a time. `key` names what `make` depends on."""
        contests = []
        for name, of_repository in groupby(chosen, key=lambda fix: fix.repository):
            project = self.projects[name]
            fixes = list(of_repository)
            compute = partial(self._compute, f"{label} in {name}", project, fixes, make)
            contests += cached_list(project, Contest, digest(key, self.statistics_key, *fixes), compute)
        return contests

    def _compute(
        self, label: str, project: Project, fixes: list[ChosenFix], make: ContestMaker
    ) -> list[Contest]:
        contests = []
        for example in replay(project, progress(fixes, label, len(fixes))):
            language = example.context.site.bug.language
            statistics = self.statistics_without_fold[example.fold][VARIANTS.get(language, language)]
            if contest := make(example, statistics):
                contests.append(contest)
        return contests


def _mine(project: Project, head: str, commits: int) -> list[MinedFix]:
    def mine() -> list[MinedFix]:
        return list(mine_hunks(project.repo, commits, head))

    return cached_list(project, MinedFix, digest(head, commits), mine)


def _tally(project: Project, group: FixGroup) -> list[GroupTally]:
    return cached_list(project, GroupTally, digest(group.fold, *group.fixes), partial(tally, group))


def _sieve_sample(chosen: list[ChosenFix]) -> list[ChosenFix]:
    """Evenly spread, and none from the held-out folds."""
    eligible = [fix for fix in chosen if fix.fold >= HELD_OUT_FOLDS]
    step = 1 + len(eligible) // MOST_SIEVE_FIXES
    return eligible[::step]


def _key_of(forest: Forest) -> str:
    return digest(*(array.tobytes() for array in forest.to_arrays("").values()))
