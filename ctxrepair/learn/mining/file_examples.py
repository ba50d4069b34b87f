"""Examples for the lists of tests and of other files: part of a past commit, and what else it changed."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, NamedTuple

from ctxrepair.batches import batches
from ctxrepair.impact.lists.cases import start_of_inline_tests
from ctxrepair.impact.lists.catalog import FileCatalog, is_test_file
from ctxrepair.impact.lists.file_features import FileEvidence
from ctxrepair.impact.lists.shortlist import (
    MOST_TARGET_FILES,
    FileShortlist,
    shortlist_inline_tests,
    shortlist_others,
    shortlist_tests,
)
from ctxrepair.impact.lists.target_file import TargetFile, edited_targets, named_targets
from ctxrepair.index.declaration_edits import declaration_edits_in
from ctxrepair.index.history import all_changes, read_history
from ctxrepair.index.outlines import ChangedOutlines, changed_outlines
from ctxrepair.index.places import Place, whole_file
from ctxrepair.index.project import Project
from ctxrepair.index.texts import ChangedFile, Texts, changed_files
from ctxrepair.learn.mining import commits as past
from ctxrepair.learn.mining.list_examples import ListExamples
from ctxrepair.learn.mining.repositories import index_settings
from ctxrepair.learn.mining.sampling import stretches
from ctxrepair.repo.log import Commit, FileChange
from ctxrepair.repo.snapshot import Snapshot
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.compare import compare
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.outline import Declaration, Method
from ctxrepair.text import Unreadable

MOST_FILES = 10  # a commit that changes more is rarely one change
MOST_TESTS = 3  # more are usually changed for the sake of the tests themselves
COMMITS_SEARCHED = 40  # for each one that is wanted
SHARE_FOR_OTHER_FILES = 0.4  # of the commits; these need not change a test
SHARE_WITHOUT_HISTORY = 0.15  # of the queries, so that the model also knows new and shallow clones
SHARE_NAMED = 0.4  # of the commits, which give a second query, with a named target in place of the edit


class SplitCommit(NamedTuple):
    """The files that a commit modified."""

    commit: Commit
    code: list[FileChange]
    tests: set[str]
    inline_tests: set[str]  # the production files whose own tests it changed
    others: list[FileChange]


@dataclass(frozen=True)
class FileMiner:
    commits: int  # that change both code and tests, from each project
    kind = "file-examples2"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project)

    def mine(self, project: Project) -> Arrays:
        examples = ListExamples()
        parts = stretches(project)
        for commits in parts:
            _mine_stretch(project, commits, ceil(self.commits / len(parts)), examples)
        return examples.to_arrays()


def _mine_stretch(project: Project, commits: list[Commit], wanted: int, examples: ListExamples) -> None:
    """All but the test files are learned from whatever commits come first, for unconditional chances."""
    tests_wanted, others_wanted = wanted, ceil(wanted * SHARE_FOR_OTHER_FILES)
    roles = project.snapshot("HEAD")
    for batch in batches(commits[: COMMITS_SEARCHED * wanted], past.COMMITS_PER_READ):
        changes_of = all_changes(project, batch)
        for commit in batch:
            if tests_wanted <= 0 and others_wanted <= 0:
                return
            split = split_commit(project, roles, commit, changes_of.get(commit.id, []))
            lists = []
            if tests_wanted > 0 and split.code and 0 < len(split.tests) <= MOST_TESTS:
                lists.append("tests")
                tests_wanted -= 1
            if others_wanted > 0 and (split.code or split.others):
                lists.append("files")
                others_wanted -= 1
            if lists:
                _add_commit(project, split, lists, examples)


def split_commit(project: Project, roles: Snapshot, commit: Commit, changes: list[FileChange]) -> SplitCommit:
    """Empty for a commit that is too large."""
    split = SplitCommit(commit, [], set(), set(), [])
    if len(changes) > MOST_FILES:
        return split
    for change in changes:
        if not change.old_blob or not change.blob or change.old_path != change.path:
            continue
        role = project.role(roles, change.path)
        if is_test_file(roles, change.path, role):
            split.tests.add(change.path)
        elif role is None and language_of(change.path):
            _add_source_file(project, split, change)
        elif role in (None, "tests"):
            split.others.append(change)
    if len(split.code) > MOST_TARGET_FILES:
        return SplitCommit(commit, [], set(), set(), [])
    return split


def _add_source_file(project: Project, split: SplitCommit, change: FileChange) -> None:
    if not change.path.endswith(".rs"):
        split.code.append(change)
        return
    for edit in _read_edits(project, [change]):
        code_alone = _without_inline_tests(edit)
        if code_alone.new_lines != edit.old_lines:
            split.code.append(change)
        if code_alone.new_lines != edit.new_lines and _has_inline_tests(edit):
            split.inline_tests.add(change.path)


def _add_commit(project: Project, split: SplitCommit, lists: list[str], examples: ListExamples) -> None:
    dice = random.Random(split.commit.id)
    parent = project.at_commit(split.commit.parent)
    if "tests" in lists:
        for evidence in _queries(project, parent, split.code, dice):
            _add_shortlist(examples, "tests", shortlist_tests(evidence), split.tests)
    if "files" in lists:
        # One file of any kind stands for the change, or all the code.
        changes = split.code + split.others
        given = [dice.choice(changes)]
        if given[0] in split.code and dice.random() < 0.5:
            given = split.code
        for evidence in _queries(project, parent, given, dice):
            _add_shortlist(examples, "files", shortlist_others(evidence), {change.path for change in changes})
            if given[0].path.endswith(".rs"):
                _add_shortlist(examples, "inline_tests", shortlist_inline_tests(evidence), split.inline_tests)


def _queries(
    project: Project, parent: Snapshot, given: list[FileChange], dice: random.Random
) -> Iterator[list[FileEvidence]]:
    """As if the given changes alone were staged on the commit's parent."""
    edited = _edited_targets(project, given)
    if not edited:
        return
    named = [_as_named(target, dice) for target in edited]
    queries = [edited]
    if dice.random() < SHARE_NAMED:
        queries.append([dice.choice(named)])

    staged = replace(parent, blobs=parent.blobs | {change.path: change.blob for change in given})
    tip = None if dice.random() < SHARE_WITHOUT_HISTORY else parent.commit
    catalog = FileCatalog(project, staged, read_history(project, tip, every_file=True))
    for targets in queries:
        yield [FileEvidence(catalog, target) for target in targets]


def _add_shortlist(
    examples: ListExamples, list_name: str, shortlist: FileShortlist, answers: set[str]
) -> None:
    labels = []
    for file, evidence in zip(shortlist.files, shortlist.closest, strict=True):
        labels.append(evidence.catalog.paths[file] in answers)
    examples.add(list_name, shortlist.features, labels)


def _edited_targets(project: Project, changes: list[FileChange]) -> list[TargetFile]:
    """Only these files are parsed, since ranking files needs no index."""
    before, after = past.changed_files(project, changes)
    targets = []
    for edit in map(_without_inline_tests, _read_edits(project, changes)):
        outlines = next(changed_outlines(before, after, {edit.path: edit}), None)
        places = _changed_places(outlines) if outlines else []
        targets.append(edited_targets(language_of(edit.path), edit, places))
    return targets


def _changed_places(outlines: ChangedOutlines) -> list[Place]:
    """As they were before the edit, if they were there."""
    changed: list[Method | Declaration | None] = []
    with suppress(Unreadable):
        for change in compare(outlines.old.parsed, outlines.new.parsed):
            version = change.old or change.new
            changed.append(version.method if version else None)
    changed += [edit.old or edit.new for edit in declaration_edits_in(outlines)]
    places = []
    for each in filter(None, changed):
        places.append(
            Place(each.local_name, each.name, outlines.path, each.line, each.end_line, each.local_name)
        )
    return places


def _as_named(edited: TargetFile, dice: random.Random) -> TargetFile:
    """One of the targets as it was before the edit. What the edit added cannot be named, but its file can."""
    target = dice.choice(edited.targets)
    if target.name not in "\n".join(edited.old_lines[target.line - 1 : target.end_line]):
        target = whole_file(edited.path)
    return named_targets(edited.language, edited.old_lines, [target])


def _read_edits(project: Project, changes: list[FileChange]) -> list[ChangedFile]:
    before, after = past.changed_files(project, changes)
    return list(changed_files(Texts(before), Texts(after), list(after.blobs)).values())


def _has_inline_tests(edit: ChangedFile) -> bool:
    return start_of_inline_tests(edit.path, edit.old_lines) < len(edit.old_lines)


def _without_inline_tests(edit: ChangedFile) -> ChangedFile:
    """The edit, with the tests at the end of the file left as they were."""
    new_code = edit.new_lines[: start_of_inline_tests(edit.path, edit.new_lines)]
    old_tests = edit.old_lines[start_of_inline_tests(edit.path, edit.old_lines) :]
    return ChangedFile(edit.path, edit.old_lines, new_code + old_tests)
