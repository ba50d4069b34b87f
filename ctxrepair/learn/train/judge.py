"""`train judge`: how much a causal model's scores should count, fitted to repositories' own fixes.

The built-in member proposes for each past fix, and the model scores the best proposals, just as in `fix`.
The weights are those that give the highest chance to the proposals that the authors really wrote.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from ctxrepair.errors import CtxError
from ctxrepair.feedback import plural, progress
from ctxrepair.fix.ensemble import Ensemble, open_ensemble
from ctxrepair.fix.judging import JUDGED, judge_features, log_chances
from ctxrepair.fix.members.member import Bug, Lines, Member, without_whitespace
from ctxrepair.fix.members.registry import BUILT_IN, load_member
from ctxrepair.index.project import Project, open_project
from ctxrepair.learn.evaluate.metrics import percent
from ctxrepair.learn.mining.fixes import mine_fixes
from ctxrepair.models.catalog import load_catalog
from ctxrepair.models.spec import JudgeWeights, ModelSpec
from ctxrepair.text import Unreadable

FEWEST_EXAMPLES = 5  # two weights fitted to fewer would be noise
PENALTY = 1.0  # on the squares of the weights; it keeps them finite where the judge is never wrong
DIGITS = 3


@dataclass(frozen=True)
class JudgeExample:
    """The best proposals for one past fix, which is among them."""

    log_chances: np.ndarray  # of each proposal, before it is judged
    features: np.ndarray  # its `judge_features`, averaged over the windows
    right: int  # which of them the author wrote

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return np.asarray(self.log_chances + self.features @ weights)


@dataclass(frozen=True)
class FittedJudge:
    weights: JudgeWeights
    fixes: int  # that were replayed
    examples: int  # those of them that a judge could win
    top_1: dict[str, float]  # per cent of the fixes: unjudged, with the current weights, and with the fitted


def train_judge(repositories: Sequence[Path], name: str, most_fixes: int) -> FittedJudge:
    """`most_fixes` is how many of each repository's newest fixes are replayed."""
    spec = _judge_spec(name)
    projects = [open_project(folder, replaying=True) for folder in repositories]
    outcomes: list[JudgeExample | None] = []
    for project in projects:
        outcomes += _replay(project, name, most_fixes)
    examples = [example for example in outcomes if example is not None]
    if len(examples) < FEWEST_EXAMPLES:
        raise CtxError(
            f"of {plural(len(outcomes), 'small change')} called a fix, {len(examples)} could be judged, and "
            f"{FEWEST_EXAMPLES} are needed; give more repositories, or raise --fixes"
        )

    fitted = fit_weights(examples)
    compared = {"unjudged": JudgeWeights(0, 0), "current": spec.judge_weights, "fitted": fitted}
    top_1 = {}
    for label, weights in compared.items():
        top_1[label] = percent(_count_right_first(examples, weights), len(outcomes))
    return FittedJudge(fitted, len(outcomes), len(examples), top_1)


def fit_weights(examples: Sequence[JudgeExample]) -> JudgeWeights:
    """A conditional logit, by maximum likelihood."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    def loss(weights: np.ndarray) -> float:
        total = PENALTY * weights @ weights
        for example in examples:
            total -= log_softmax(example.scores(weights))[example.right]
        return float(total)

    best = minimize(loss, np.zeros(len(JudgeWeights._fields)), method="L-BFGS-B").x
    return JudgeWeights(*best.round(DIGITS).tolist())


def _judge_spec(name: str) -> ModelSpec:
    catalog = load_catalog()
    judges = [spec for spec in catalog.specs() if spec.is_causal]
    for spec in judges:
        if spec.name == name:
            return spec
    names = ", ".join(spec.name for spec in judges) or 'one with format = "causal"'
    raise CtxError(f"--model {name} is no causal model of `git ctx models`, so it cannot judge; name {names}")


def _replay(project: Project, name: str, most_fixes: int) -> Iterator[JudgeExample | None]:
    """For each of the newest fixes its example, or None where a judge could make no difference."""
    fixes = list(islice(mine_fixes(project.repo), most_fixes))
    if not fixes:
        return
    # Opened alone, a judge that cannot be had is an error, and not a notice.
    judge = load_member(name, project.settings)
    proposers = open_ensemble(list(BUILT_IN), project, JUDGED)
    for fix in progress(fixes, "Judging past fixes", len(fixes)):
        bug = replace(fix.bug(project.repo), snapshot=project.snapshot(fix.parent))
        with suppress(Unreadable):
            yield _example(proposers, judge, bug, fix.replacement(bug))


def _example(proposers: Ensemble, judge: Member, bug: Bug, answer: Lines) -> JudgeExample | None:
    best = proposers.proposals(bug)[:JUDGED]
    texts = [without_whitespace(candidate.replacement) for candidate in best]
    if without_whitespace(answer) not in texts:
        return None
    judgements = judge.judge(bug, [candidate.replacement for candidate in best])
    if not judgements:
        return None
    features = [judge_features(bug, best, judgement) for judgement in judgements.values()]
    return JudgeExample(log_chances(best), np.mean(features, axis=0), texts.index(without_whitespace(answer)))


def _count_right_first(examples: Sequence[JudgeExample], weights: JudgeWeights) -> int:
    count = 0
    for example in examples:
        if example.scores(np.array(weights)).argmax() == example.right:
            count += 1
    return count
