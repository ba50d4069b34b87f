"""Examples for declarations and their users: one thing that a past commit modified, and the others."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ctxrepair.impact.lists.declarations import DeclarationLinks
from ctxrepair.impact.lists.target_file import TargetFile, code_tokens, edited_targets, named_targets
from ctxrepair.impact.lists.target_uses import NO_USES, find_target_uses
from ctxrepair.impact.lists.users import TextLinks
from ctxrepair.index.companions import companions_of
from ctxrepair.index.history import History, read_history
from ctxrepair.index.index import Index
from ctxrepair.index.project import Project
from ctxrepair.index.targets import Targets
from ctxrepair.index.texts import ChangedFile, Texts, changed_files
from ctxrepair.index.uses.probe import Thing
from ctxrepair.learn.mining import commits as past
from ctxrepair.learn.mining.list_examples import ListExamples
from ctxrepair.learn.mining.repositories import index_settings
from ctxrepair.repo import log
from ctxrepair.repo.blobs import Hunk
from ctxrepair.repo.log import Commit
from ctxrepair.store.arrays import Arrays
from ctxrepair.syntax.languages import language_of
from ctxrepair.syntax.outline import DeclarationKind

MOST_SOURCE_FILES = 130  # each commit needs an index, and small projects teach these few weights as well
COMMITS_SEARCHED = 20  # for each one that is wanted
MOST_FILES = 6  # of production code in a commit
QUERIES_OF_EACH_KIND = 2  # in a commit: with a method as the target, and with a declaration
SHARE_NAMED = 0.3  # of the queries, which have a named target in place of its edit


@dataclass(frozen=True)
class LinkMiner:
    commits: int
    kind = "link-examples1"

    def settings(self, project: Project) -> dict[str, Any]:
        return index_settings(project)

    def mine(self, project: Project) -> Arrays:
        examples = ListExamples()
        if sum(map(project.shows, project.snapshot("HEAD").blobs)) <= MOST_SOURCE_FILES:
            for commit, edits in islice(self._commits_with_several_hunks(project), self.commits):
                _add_commit(project, commit, edits, examples)
        return examples.to_arrays()

    def _commits_with_several_hunks(self, project: Project) -> Iterator[tuple[Commit, list[ChangedFile]]]:
        commits = log.list_commits(project.repo, project.repo.commit("HEAD"), COMMITS_SEARCHED * self.commits)
        for commit, files in past.with_shown_files(project, past.without_tidying(project, commits, False)):
            modified = [file for file in files if file.old_blob and file.blob and file.old_path == file.path]
            if modified and len(files) <= MOST_FILES:
                before, after = past.changed_files(project, modified)
                edits = list(changed_files(Texts(before), Texts(after), list(after.blobs)).values())
                if sum(len(edit.hunks) for edit in edits) > 1:
                    yield commit, edits


def _add_commit(project: Project, commit: Commit, edits: list[ChangedFile], examples: ListExamples) -> None:
    """The index is the parent's, where all the rest is still to be done."""
    index = project.index(project.at_commit(commit.parent))
    modified: dict[Thing, ChangedFile] = {}
    for edit in edits:
        modified |= _modified_things(index, edit)
    if not 2 <= len(modified) <= past.MOST_METHODS:
        return

    history = read_history(project, commit.parent, every_file=True)
    dice = random.Random(commit.id)
    for is_method in (True, False):
        things = [thing for thing in modified if thing.is_method == is_method]
        for thing in dice.sample(things, min(len(things), QUERIES_OF_EACH_KIND)):
            targets = (
                Targets(index, methods=[thing.number])
                if is_method
                else Targets(index, declarations=[thing.number])
            )
            edit, language = modified[thing], language_of(modified[thing].path)
            target = edited_targets(language, edit, targets.places())
            if dice.random() < SHARE_NAMED:
                target = named_targets(language, edit.old_lines, targets.places())
            _add_query(project, targets, target, history, modified.keys() - {thing}, examples)


def _add_query(
    project: Project,
    targets: Targets,
    target: TargetFile,
    history: History,
    answers: set[Thing],
    examples: ListExamples,
) -> None:
    """Each list's chances are given that something of its kind changes, as the ranker's are."""
    index = targets.index
    uses = find_target_uses(project, targets, Texts(index.snapshot)).get(target.path, NO_USES)
    companions = companions_of(history, [target.path])
    if any(answer.is_method for answer in answers):
        users = TextLinks(index, target, uses.methods)
        labels = [Thing(True, method) in answers for method in users.methods.tolist()]
        examples.add("users", users.features(companions), labels)
    if not all(answer.is_method for answer in answers):
        links = DeclarationLinks(index, target, uses.declarations)
        labels = [Thing(False, number) in answers for number in links.declarations.tolist()]
        examples.add("declarations", links.features(companions), labels)


def _modified_things(index: Index, edit: ChangedFile) -> dict[Thing, ChangedFile]:
    """Each with the file as it would be if nothing else had been edited."""
    language = language_of(edit.path)
    hunks: dict[Thing, list[Hunk]] = {}
    for hunk in edit.hunks:
        old, new = _sides(edit, hunk)
        if language and code_tokens(language, old) != code_tokens(language, new):
            for thing in _things_in(index, edit, hunk):
                hunks.setdefault(thing, []).append(hunk)

    things = {}
    for thing, own_hunks in hunks.items():
        lines = list(edit.old_lines)
        for hunk in reversed(own_hunks):
            start = hunk.old_start - 1 if hunk.old_count else hunk.old_start
            lines[start : start + hunk.old_count] = _sides(edit, hunk)[1]
        things[thing] = ChangedFile(edit.path, edit.old_lines, tuple(lines))
    return things


def _sides(edit: ChangedFile, hunk: Hunk) -> tuple[tuple[str, ...], tuple[str, ...]]:
    old = edit.old_lines[hunk.old_start - 1 :][: hunk.old_count]
    new = edit.new_lines[hunk.new_start - 1 :][: hunk.new_count]
    return old, new


def _things_in(index: Index, edit: ChangedFile, hunk: Hunk) -> list[Thing]:
    if not hunk.old_count:  # an insertion edits only what is on both sides of it
        around = {_thing_at(index, edit, hunk.old_start), _thing_at(index, edit, hunk.old_start + 1)}
        if len(around) > 1:
            around = {_type_without_methods(index, edit.path, hunk.old_start)}
        return list(filter(None, around))
    lines = range(hunk.old_start, hunk.old_start + hunk.old_count)
    return sorted(set(filter(None, [_thing_at(index, edit, line) for line in lines])))


def _thing_at(index: Index, edit: ChangedFile, line: int) -> Thing | None:
    """A class is edited only if its heading is."""
    if (method := index.method_at(edit.path, line)) is not None:
        return Thing(True, method) if index.shown[method] else None
    if (number := index.declaration_at(edit.path, line)) is None:
        return None
    is_type = index.declarations.kind[number] == DeclarationKind.TYPE
    if is_type and index.declaration_label(number).name not in edit.old_lines[line - 1]:
        return None
    return Thing(False, number)


def _type_without_methods(index: Index, path: str, line: int) -> Thing | None:
    """The struct, enum or interface that gains a member after a line."""
    table, methods = index.declarations, index.methods.line[index.methods_in(path)]
    for number in reversed(index.declarations_in(path)):
        first, last = table.line[number], table.end_line[number]
        if table.kind[number] == DeclarationKind.TYPE and first <= line < last:
            return None if ((first <= methods) & (methods <= last)).any() else Thing(False, number)
    return None
