"""Training the `edits` engine on repositories' fixes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.fix.members.edits.context.corpus import Corpus
from ctxrepair.fix.members.edits.context.search import ProjectContext, ProjectSearch
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.edits.generators.candidates import gather_candidates
from ctxrepair.fix.members.edits.model import EditsModel, LanguageStatistics
from ctxrepair.fix.members.edits.ranking.pool_features import Features, PoolFeatures
from ctxrepair.fix.members.edits.ranking.shortlist import calibration_inputs, pool_features, shortlist
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.mining.fixes import MinedFix, mine_hunks
from ctxrepair.learn.train.boosting import fit_forest, fit_logistic, require_lightgbm
from ctxrepair.learn.train.edit_statistics import pool_tallies, tally
from ctxrepair.store.forest import Forest
from ctxrepair.syntax.lexer import Tokens, lex
from ctxrepair.text import Unreadable

# An example's features come from statistics that its own fold had no part in, as a user's will.
FOLDS = 8
HELD_OUT_FOLDS = 2  # these measure and calibrate the ranker before it is fitted to everything
ONE_LINE_FIXES, LONGER_FIXES, FURTHER_INSERTIONS = 260, 50, 35  # from one group
ALSO_ALONE = 3  # one fix in so many is also shown without its project
FEWEST_EXAMPLES = 20
SIEVE_EXAMPLES = 3000
SIEVE_RIVALS = 60  # of the most proposed candidates, and as many again at random

_TREES = {
    "num_threads": 1,
    "max_bin": 63,
    "lambda_l2": 5,
    "min_sum_hessian_in_leaf": 1,
    "min_data_in_leaf": 5,
}
SIEVE = _TREES | {
    "num_iterations": 60,
    "num_leaves": 24,
    "learning_rate": 0.2,
    "max_delta_step": 2,
    "max_depth": 8,
}
RANKER = _TREES | {"num_iterations": 400, "num_leaves": 31, "learning_rate": 0.05, "feature_fraction": 0.3}


# Told which way these point, the trees stay sensible on code that is unlike any they were trained on.
_FOR = re.compile(
    r"votes|families|mirrors|like_(spelling|words)|known_members|fitting_calls|\w+_alike|assignment_likeness"
    r"|added_(member|like_method|like_comment)|by_(former|repeated|rule|\w+_piece|filling|respelling)"
    r"|(seen|share)_(on|lon|onr|klon|ON|LONR|KLONRS)|share_LOnR|shapes_worst|(shapes|world|down_to_\w+)_gain"
)
_AGAINST = re.compile(
    r"unbound_names|(unfit|unusual)_calls|repeated_items|unknown_members|orphans|same_sides"
)


class EditsExample(NamedTuple):
    fold: int
    clues: Corpus
    answer: Tokens


@dataclass(frozen=True)
class Contest:
    """Some candidates for one bug."""

    fold: int
    names: Sequence[str]
    matrix: np.ndarray
    winner: int | None  # the row of the real fix
    multiplicity: np.ndarray  # how many candidates each row was sampled from


@dataclass(frozen=True)
class Trained:
    model: EditsModel
    changes: int
    examples: int
    held_out_ranks: list[int | None]


def train_edits(folders: Sequence[Path], commits: int, ranked: int | None = None) -> Trained:
    """Every repository teaches rules and counts. The costlier ranker learns from the first `ranked`."""
    require_lightgbm()
    projects = {"/".join(folder.absolute().parts[-2:]): open_project(folder) for folder in folders}
    sources = {name: project.repo.commit("HEAD") for name, project in projects.items()}
    mined = {
        name: list(mine_hunks(project.repo, commits))
        for name, project in progress(projects.items(), "Mining fixes", len(projects))
    }
    groups = _groups(mined)
    chosen = [
        (name, fold, fix)
        for name, fold, fixes in groups
        if name in list(mined)[:ranked]
        for fix in _examples_among(fixes)
    ]
    _require_enough(len(chosen))
    by_fold, whole = _experiences(groups)

    def examples(wanted: list[tuple[str, int, MinedFix]], label: str) -> Iterator[EditsExample]:
        return load_examples(projects, progress(wanted, label, len(wanted)))

    fitting = [each for each in chosen if each[1] >= HELD_OUT_FOLDS]
    sample = examples(fitting[:: 1 + len(fitting) // (2 * SIEVE_EXAMPLES)], "Sifting candidates")
    sieve = fit_contests([each for example in sample for each in sieve_contest(example, by_fold)], SIEVE)
    contests = [ranker_contest(example, by_fold, sieve) for example in examples(chosen, "Ranking candidates")]
    ranks, calibration = try_held_out(contests)
    model = EditsModel(whole, sieve, fit_contests(contests, RANKER), calibration, sources)
    return Trained(model, sum(map(len, mined.values())), len(contests), ranks)


def load_examples(
    projects: dict[str, Project], chosen: Iterable[tuple[str, int, MinedFix]]
) -> Iterator[EditsExample]:
    surveyor = None
    for name, fold, fix in chosen:
        project = projects[name]
        if surveyor is None or surveyor.history.repo is not project.repo:
            surveyor = ProjectSearch(project.repo)
        try:
            site = BugSite(fix.bug(project.repo))
        except Unreadable:
            continue
        if site.method:
            clues = Corpus(site, surveyor.survey(project.at_commit(fix.parent), site))
            yield EditsExample(fold, clues, lex(site.language, fix.replacement(site.bug)))
            if int(fix.commit, 16) // FOLDS % ALSO_ALONE == 0:
                yield alone(fold, site, fix)


def alone(fold: int, site: BugSite, fix: MinedFix) -> EditsExample:
    """The same bug as a young project would have it: its method has no siblings, other files or history."""
    bug, others = site.bug, (each for each in site.outline.methods if not each.scope.method)
    spans = [
        (each.line, each.end_line) for each in others if each.end_line < bug.line or each.line > bug.end_line
    ]
    gone = {line for first, last in spans for line in range(first, last + 1)}
    lines = tuple("" if number in gone else text for number, text in enumerate(bug.lines, 1))
    lone = BugSite(replace(bug, lines=lines))
    return EditsExample(fold, Corpus(lone, ProjectContext()), lex(site.language, fix.replacement(bug)))


def sieve_contest(example: EditsExample, by_fold: list[dict[str, LanguageStatistics]]) -> Iterator[Contest]:
    experience = by_fold[example.fold][example.clues.site.bug.language]
    pool = gather_candidates(example.clues, experience.rules)
    if not (number := pool.numbers.get(example.answer)):
        return
    features = pool_features(PoolFeatures(example.clues, experience), pool)
    shuffled = np.random.default_rng(number).permutation(
        np.delete(np.arange(len(pool.numbers) - 1), number - 1)
    )
    popular = shuffled[np.argsort(-features["votes"][shuffled], kind="stable")[:SIEVE_RIVALS]]
    others = shuffled[~np.isin(shuffled, popular)]
    rows = np.concatenate([[number - 1], popular, others[:SIEVE_RIVALS]])
    multiplicity = np.where(np.arange(len(rows)) > len(popular), max(len(others) / SIEVE_RIVALS, 1), 1)
    yield Contest(example.fold, list(features), _matrix(features)[rows], 0, multiplicity)


def ranker_contest(
    example: EditsExample, by_fold: list[dict[str, LanguageStatistics]], sieve: Forest
) -> Contest:
    experience = by_fold[example.fold][example.clues.site.bug.language]
    pool = gather_candidates(example.clues, experience.rules)
    # A lost contest teaches nothing, but calibration must know how many are lost.
    if len(pool.numbers) == 1 or (example.fold >= HELD_OUT_FOLDS and example.answer not in pool.numbers):
        return Contest(example.fold, (), np.zeros(0), None, np.zeros(0))
    best = shortlist(example.clues, pool, experience, sieve)
    winner = best.candidates.index(example.answer) if example.answer in best.candidates else None
    return Contest(
        example.fold, list(best.features), _matrix(best.features), winner, np.ones(len(best.candidates))
    )


def fit_contests(contests: Sequence[Contest], parameters: dict[str, Any]) -> Forest:
    won = [contest for contest in contests if contest.winner is not None]
    _require_enough(2 * len(won))
    sizes = np.array([len(contest.matrix) for contest in won])
    labels = np.concatenate([np.arange(len(contest.matrix)) == contest.winner for contest in won])
    objective = _softmax_loss(sizes, labels, np.concatenate([contest.multiplicity for contest in won]))
    matrix = np.concatenate([contest.matrix for contest in won])
    names = won[0].names
    directions = [bool(_FOR.fullmatch(name)) - bool(_AGAINST.fullmatch(name)) for name in names]
    return fit_forest(
        matrix, labels, names, parameters | {"objective": objective, "monotone_constraints": directions}
    )


def try_held_out(contests: Sequence[Contest]) -> tuple[list[int | None], np.ndarray]:
    """The real fixes' ranks under a ranker that has not seen them, and the calibration that they imply."""
    ranker = fit_contests([contest for contest in contests if contest.fold >= HELD_OUT_FOLDS], RANKER)
    held_out = [contest for contest in contests if contest.fold < HELD_OUT_FOLDS and len(contest.matrix)]
    _require_enough(FOLDS * len(held_out))
    ranks: list[int | None] = []
    inputs, labels = [], []
    for contest in held_out:
        scores = ranker.score_matrix(contest.matrix)
        ranks.append(None if contest.winner is None else int((scores >= scores[contest.winner]).sum()))
        inputs.append(calibration_inputs(scores))
        labels.append(np.arange(len(scores)) == contest.winner)
    return ranks, fit_logistic(np.concatenate(inputs), np.concatenate(labels))


def _softmax_loss(sizes: np.ndarray, labels: np.ndarray, multiplicity: np.ndarray) -> Callable[..., Any]:
    """One candidate of each contest is right, so the scores are trained as log-odds of being that one."""
    starts = np.cumsum(sizes) - sizes

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        powers = multiplicity * np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        shares = powers / np.repeat(np.add.reduceat(powers, starts), sizes)
        return shares - labels, shares * (1 - shares)

    return slopes


def _groups(mined: dict[str, list[MinedFix]]) -> list[tuple[str, int, list[MinedFix]]]:
    """(repository, fold, changes). With few repositories, each is split among the folds by commit."""
    if len(mined) >= FOLDS:
        return [(name, number % FOLDS, fixes) for number, (name, fixes) in enumerate(mined.items())]
    return [
        (name, fold, [fix for fix in fixes if int(fix.commit, 16) % FOLDS == fold])
        for name, fixes in mined.items()
        for fold in range(FOLDS)
    ]


def _experiences(
    groups: list[tuple[str, int, list[MinedFix]]],
) -> tuple[list[dict[str, LanguageStatistics]], dict[str, LanguageStatistics]]:
    """For each fold what the other folds teach, and then what all of them do."""
    languages = sorted({fix.language for _, _, fixes in groups for fix in fixes})
    tallies = [
        (
            fold,
            {
                language: tally(language, [fix for fix in fixes if fix.language == language])
                for language in languages
            },
        )
        for _, fold, fixes in progress(groups, "Counting edits", len(groups))
    ]
    *by_fold, whole = (
        {
            language: pool_tallies([each[language] for fold, each in tallies if fold != left_out])
            for language in languages
        }
        for left_out in range(FOLDS + 1)
    )
    return by_fold, whole


def _examples_among(fixes: list[MinedFix]) -> list[MinedFix]:
    """Commits of one hunk, and first those that call themselves fixes. No project may outweigh the rest."""
    alone = [fix for fix in fixes if fix.hunks == 1 and not fix.string_only]
    ranked = sorted(alone, key=lambda fix: (not fix.called_a_fix, fix.commit))
    kept = {*[fix for fix in ranked if fix.one_line][:ONE_LINE_FIXES]}
    kept |= {*[fix for fix in ranked if not fix.one_line][:LONGER_FIXES]}
    insertions = [fix for fix in ranked if not fix.old and len(fix.new) <= 3 and fix not in kept]
    kept |= {*sorted(insertions, key=lambda fix: len(fix.new) > 1)[:FURTHER_INSERTIONS]}
    return [fix for fix in alone if fix in kept]


def _matrix(features: Features) -> np.ndarray:
    return np.array(list(features.values()), np.float32).T


def _require_enough(examples: int) -> None:
    if examples < FEWEST_EXAMPLES:
        raise CtxError("these histories hold too few small fixes to learn from; add more repositories")
