"""Replaying past fixes: given the place, is the commit's own text among the first suggestions?"""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ctxrepair.errors import CtxError
from ctxrepair.feedback import progress
from ctxrepair.fix.ensemble import JUDGED, Candidate, Ensemble, blend, open_ensemble
from ctxrepair.fix.members.edits.context.site import BugSite
from ctxrepair.fix.members.member import Bug, Lines, split_lines
from ctxrepair.fix.patch import read_source
from ctxrepair.index.project import open_project
from ctxrepair.learn.evaluate.task_files import Row, find_repository, read_rows
from ctxrepair.learn.mining.fixes import mine_fixes
from ctxrepair.repo.blobs import Hunk
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.syntax.alignment import difference
from ctxrepair.syntax.languages import language_named
from ctxrepair.syntax.lexer import lex, without_breaks
from ctxrepair.text import decode

KINDS = ("line", "string", "hunk")  # one line of code; one line that changes only a string; anything longer
COLUMNS = ("repo", "commit", "parent", "path", "old_start", "old_count", "new_start", "new_count")
CHANCE_BANDS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1)
SHOWN = 5


class Case(NamedTuple):
    folder: Path
    commit: str
    parent: str
    path: str
    hunk: Hunk
    kind: str
    origin: str = ""  # its row in a task file


@dataclass(frozen=True)
class Outcome:
    kind: str
    language: str
    single_token: bool
    rank: int | None
    chances: Sequence[float]  # of the first suggestions; empty if the judges were spared
    variants: dict[str, int | None]  # the rank without the judges, and with each window alone


@dataclass(frozen=True)
class Score:
    cases: int
    top_1: float
    top_5: float
    top_20: float


@dataclass(frozen=True)
class Band:
    chance: str
    suggestions: int
    mean_chance: float
    right: float


def read_cases(path: Path, repositories: Path, only: Sequence[str] = ()) -> list[Case]:
    rows = read_rows(path, COLUMNS)
    names = list(dict.fromkeys(row["repo"] for row in rows))
    for name in only:
        if not any(name in (each, each.rpartition("/")[2]) for each in names):
            raise CtxError(f"{path} has no project '{name}'; it has {', '.join(names)}")
    wanted = [name for name in names if not only or name in only or name.rpartition("/")[2] in only]
    folders = {name: find_repository(repositories, name) for name in wanted}
    return [_case(row, folders[row["repo"]]) for row in rows if row["repo"] in folders]


def own_cases(count: int) -> list[Case]:
    """The newest fixes inside a method."""
    repo, cases = open_project().repo, []
    for fix in mine_fixes(repo):
        if BugSite(fix.bug(repo)).method:
            kind = "hunk" if not fix.one_line else "string" if fix.string_only else "line"
            cases.append(Case(Path(), fix.commit, fix.parent, fix.path, fix.hunk, kind))
        if len(cases) == count:
            break
    if not cases:
        raise CtxError("no commit here is called a fix and changes one small hunk; give a task file")
    return cases


def choose(cases: Sequence[Case], kinds: Sequence[str], sample: int | None) -> list[Case]:
    """A sample is the same in every run."""
    chosen = [case for case in cases if not kinds or case.kind in kinds]
    if not chosen:
        raise CtxError(f"no case is of the kind {' or '.join(kinds)}; leave out --kind")
    kept = random.Random(0).sample(range(len(chosen)), min(sample or len(chosen), len(chosen)))
    return [chosen[position] for position in sorted(kept)]


def evaluate(cases: Sequence[Case], models: Sequence[str]) -> list[Outcome]:
    by_project = groupby(sorted(cases, key=lambda case: case.folder), lambda case: case.folder)
    outcomes = (outcome for folder, own in by_project for outcome in _outcomes(folder, own, models))
    return list(progress(outcomes, "Replaying fixes", len(cases)))


def scores(outcomes: Sequence[Outcome]) -> dict[str, Score]:
    lines = [each for each in outcomes if each.kind == "line"]
    groups = {"line": [each.rank for each in lines]}
    for language in sorted({each.language for each in lines}):
        groups[language] = [each.rank for each in lines if each.language == language]
    groups["single token"] = [each.rank for each in lines if each.single_token]
    for variant in dict.fromkeys(name for each in lines for name in each.variants):
        groups[variant] = [each.variants.get(variant, each.rank) for each in lines]
    groups |= {kind: [each.rank for each in outcomes if each.kind == kind] for kind in KINDS[1:]}
    return {name: score(ranks) for name, ranks in groups.items() if ranks}


def score(ranks: Sequence[int | None]) -> Score:
    within = (sum(rank is not None and rank <= top for rank in ranks) for top in (1, SHOWN, JUDGED))
    return Score(len(ranks), *(100 * count / len(ranks) for count in within))


def calibration(outcomes: Sequence[Outcome]) -> list[Band]:
    """How often the first suggestions were right, by the chance that they were given."""
    if any(each.variants for each in outcomes):
        return []  # the judges read only the cases that they could win, which would flatter them
    shown = [(chance, rank == each.rank) for each in outcomes for rank, chance in enumerate(each.chances, 1)]
    bands = []
    for low, high in pairwise(CHANCE_BANDS):
        if inside := [each for each in shown if low < each[0] <= high]:
            means = (100 * sum(column) / len(inside) for column in zip(*inside, strict=True))
            bands.append(Band(f"{100 * low:.0f} to {high:.0%}", len(inside), *means))
    return bands


def _case(row: Row, folder: Path) -> Case:
    hunk = Hunk(*(row.number(column) for column in COLUMNS[4:]))
    only_string = row.cells.get("string_only", "").lower() in ("1", "1.0", "true", "yes")
    kind = "hunk" if (hunk.old_count, hunk.new_count) != (1, 1) else "string" if only_string else "line"
    return Case(folder, row["commit"], row["parent"], row["path"].replace("\\", "/"), hunk, kind, row.place)


def _outcomes(folder: Path, cases: Iterable[Case], models: Sequence[str]) -> Iterator[Outcome]:
    project = open_project(folder, replaying=True)
    ensemble = open_ensemble(models, project, JUDGED)
    if ensemble.reasons and models:
        raise CtxError(f"{', '.join(ensemble.reasons)} cannot be measured; take it out of --models")
    for case in cases:
        try:
            bug, answer = _task(case, project.snapshot(case.parent))
        except CtxError as error:
            raise CtxError(f"{case.origin or case.commit}: {error}") from None
        yield _outcome(case, ensemble, bug, answer)


def _task(case: Case, before: Snapshot) -> tuple[Bug, Lines]:
    hunk, repo = case.hunk, before.repo
    if case.path not in before.blobs:
        raise CtxError(f"{case.path} is not a source file of the parent commit; correct the path")
    old = read_source(before, case.path, on_disk=False)
    new = repo.git("cat-file", "blob", f"{repo.commit(case.commit)}:{case.path}")
    bug = old.bug(hunk.old_start, hunk.old_start + max(hunk.old_count - 1, 0), insert=not hunk.old_count)
    added = split_lines(decode(new).text)[hunk.new_start - 1 :][: hunk.new_count]
    if not 1 <= bug.line <= bug.end_line <= len(old.lines) or len(added) != hunk.new_count:
        raise CtxError(f"{case.path} has no such lines; number them as `git diff -U0` does")
    return bug, bug.text + added if bug.insert else added


def _outcome(case: Case, ensemble: Ensemble, bug: Bug, answer: Lines) -> Outcome:
    def rank(candidates: Iterable[Candidate]) -> int | None:
        texts = (_squeezed(each.replacement) for each in candidates)
        return next((rank for rank, text in enumerate(texts, 1) if text == _squeezed(answer)), None)

    language, merged = language_named(bug.language), ensemble.proposals(bug)
    start, end, new = difference(*(without_breaks(lex(language, lines)) for lines in (bug.text, answer)))
    chances = [each.chance for each in merged[:SHOWN]]
    found = Outcome(case.kind, bug.language, max(end - start, len(new)) == 1, rank(merged), chances, {})
    # Judges only reorder the best, so where the answer is not among those, their work changes nothing.
    if rank(merged[:JUDGED]) is None or not (verdicts := ensemble.verdicts(bug, merged)):
        return found
    variants = {"unjudged": found.rank}
    for (name, window), verdict in verdicts.items():
        variants[f"{name} {window} alone"] = rank(blend(bug, merged, {(name, window): verdict}))
    return replace(found, rank=rank(blend(bug, merged, verdicts)), variants=variants)


def _squeezed(lines: Lines) -> str:
    return "".join("".join(lines).split())
