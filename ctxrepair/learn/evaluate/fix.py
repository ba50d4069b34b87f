"""Replaying past fixes: given the place, is the commit's own text among the first suggestions?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ctxrepair.errors import CtxError
from ctxrepair.fix.ensemble import Ensemble, open_ensemble
from ctxrepair.fix.judging import JUDGED, blend
from ctxrepair.fix.members.member import Bug, Lines, without_whitespace
from ctxrepair.fix.members.registry import BUILT_IN
from ctxrepair.fix.merging import Candidate, merge
from ctxrepair.index.project import Project
from ctxrepair.learn.evaluate.fix_cases import HUNK, LINE, STRING, FixCase, group_by_clone, load_case
from ctxrepair.learn.evaluate.harness import run_suites
from ctxrepair.learn.evaluate.metrics import Prediction, Rank, calibration_bands, is_in_top, top_k
from ctxrepair.learn.train.evidence import MergeExample, example_of, fit_weights
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import lex, without_breaks

SHOWN = 5  # the suggestions that `fix` prints by default


@dataclass(frozen=True)
class FixOutcome:
    kind: str
    language: str
    single_token: bool
    rank: Rank
    chances: Sequence[float]  # of the first suggestions, before any judge has reordered them
    # If judges ran: the rank without them, and with each judge's window alone.
    variant_ranks: dict[str, Rank] = field(default_factory=dict)
    merge_example: MergeExample | None = None  # if a model proposed anything


@dataclass(frozen=True)
class FixSummary:
    """The fields are keys of the JSON."""

    cases: int
    top_1: float
    top_5: float
    top_20: float


@dataclass(frozen=True)
class SuggestionBand:
    """The suggestions with a chance in some range, and how many were right. The fields are JSON keys."""

    chance: str
    suggestions: int
    mean_chance: float
    right: float


def evaluate(cases: Sequence[FixCase], models: Sequence[str]) -> list[FixOutcome]:
    # A neural model uses every core by itself, and each process would hold its own copy of the weights.
    only_built_in = bool(models) and set(models) <= set(BUILT_IN)
    return run_suites(group_by_clone(cases), partial(_replay, models), in_parallel=only_built_in)


def summarise_ranks(ranks: Sequence[Rank]) -> FixSummary:
    return FixSummary(len(ranks), top_k(ranks, 1), top_k(ranks, 5), top_k(ranks, 20))


def summarise(outcomes: Sequence[FixOutcome]) -> dict[str, FixSummary]:
    """By kind of case. Those of one line are also split by language, by size and by variant."""
    one_line = [outcome for outcome in outcomes if outcome.kind == LINE]
    groups = {LINE: one_line}
    for language in sorted({outcome.language for outcome in one_line}):
        groups[language] = [outcome for outcome in one_line if outcome.language == language]
    groups["single token"] = [outcome for outcome in one_line if outcome.single_token]
    for variant in _variants_in(one_line):
        groups[variant] = [_as_variant(outcome, variant) for outcome in one_line]
    for kind in (STRING, HUNK):
        groups[kind] = [outcome for outcome in outcomes if outcome.kind == kind]

    summaries = {}
    for name, group in groups.items():
        if group:
            summaries[name] = summarise_ranks([outcome.rank for outcome in group])
    return summaries


def calibration(outcomes: Sequence[FixOutcome]) -> list[SuggestionBand]:
    """How often the first suggestions were right, by the chance that they were given."""
    if _variants_in(outcomes):
        return []  # the judges read only the cases that they could win, which would flatter them
    predictions = []
    for outcome in outcomes:
        for rank, chance in enumerate(outcome.chances, 1):
            predictions.append(Prediction(chance, right=rank == outcome.rank))
    bands = []
    for band in calibration_bands(predictions):
        label = f"{100 * band.low:.0f} to {band.high:.0%}"
        bands.append(SuggestionBand(label, band.predictions, band.percent_predicted, band.percent_right))
    return bands


def supported_weights(outcomes: Sequence[FixOutcome]) -> dict[str, float]:
    """The `weight` of each model that proposed fixes, under which these outcomes are the likeliest."""
    weights = fit_weights([outcome.merge_example for outcome in outcomes if outcome.merge_example])
    return {name: float(f"{weight:.2g}") for name, weight in weights.items()}


def _variants_in(outcomes: Sequence[FixOutcome]) -> list[str]:
    variants: list[str] = []
    for outcome in outcomes:
        variants += outcome.variant_ranks
    return list(dict.fromkeys(variants))


def _as_variant(outcome: FixOutcome, variant: str) -> FixOutcome:
    """Where the judges did not run, every variant has the same rank."""
    return replace(outcome, rank=outcome.variant_ranks.get(variant, outcome.rank))


def _replay(models: Sequence[str], project: Project, cases: Iterable[FixCase]) -> Iterator[FixOutcome]:
    ensemble = open_ensemble(models, project, JUDGED)
    if ensemble.reasons and models:
        raise CtxError(f"{', '.join(ensemble.reasons)} cannot be measured; take it out of --models")
    for case in cases:
        try:
            bug, answer = load_case(project, case)
        except CtxError as error:
            raise CtxError(f"{case.origin}: {error}") from None
        yield _try_to_fix(ensemble, case, bug, answer)


def _try_to_fix(ensemble: Ensemble, case: FixCase, bug: Bug, answer: Lines) -> FixOutcome:
    poll = ensemble.poll(bug)
    candidates = merge(poll)
    unjudged = FixOutcome(
        kind=case.kind,
        language=bug.language,
        single_token=_changes_one_token(bug, answer),
        rank=_rank_of(answer, candidates),
        chances=[candidate.chance for candidate in candidates[:SHOWN]],
        merge_example=example_of(poll, answer) if poll.from_models() else None,
    )
    # Judges only reorder the best, so where the answer is not among those, their work changes nothing.
    if not is_in_top(unjudged.rank, JUDGED):
        return unjudged
    judgements = ensemble.judgements(bug, candidates)
    if not judgements:
        return unjudged

    variant_ranks = {"unjudged": unjudged.rank}
    for vote, judgement in judgements.items():
        judge, window = vote
        variant_ranks[f"{judge} {window} alone"] = _rank_of(answer, blend(bug, candidates, {vote: judgement}))
    rank = _rank_of(answer, blend(bug, candidates, judgements))
    return replace(unjudged, rank=rank, variant_ranks=variant_ranks)


def _rank_of(answer: Lines, candidates: Sequence[Candidate]) -> Rank:
    wanted = without_whitespace(answer)
    for rank, candidate in enumerate(candidates, 1):
        if without_whitespace(candidate.replacement) == wanted:
            return rank
    return None


def _changes_one_token(bug: Bug, answer: Lines) -> bool:
    language = language_named(bug.language)
    buggy_tokens = without_breaks(lex(language, bug.text))
    fixed_tokens = without_breaks(lex(language, answer))
    start, end, inserted = difference(buggy_tokens, fixed_tokens)
    return max(end - start, len(inserted)) == 1
