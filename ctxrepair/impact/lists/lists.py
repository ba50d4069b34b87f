"""One query's lists: what is in scope, how long each is, and what is left out as filler."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from ctxrepair.impact.lists.cases import is_runnable
from ctxrepair.impact.lists.catalog import FileCatalog, is_test_file
from ctxrepair.impact.lists.file_lists import FileRanker, RankedFile, explain_file, explain_inline_test
from ctxrepair.impact.lists.linked import LinkedDeclaration, LinkedMethod, Links
from ctxrepair.impact.lists.model import ListsModel, load_lists_model
from ctxrepair.impact.report import Result
from ctxrepair.impact.subjects import Subject
from ctxrepair.index.history import History, read_history
from ctxrepair.index.project import Project
from ctxrepair.index.texts import Lines

Entry = TypeVar("Entry", RankedFile, LinkedDeclaration)

LEAST_CHANCE = 0.02  # below this an entry is filler, unless all were asked for
LEAST_CHANCE_TO_READ = 0.05  # as for an entry to be shown in text
FEWEST_ENTRIES = 3  # of a list, which are kept whatever their chances, if something can be said for them


class ListOptions(NamedTuple):
    history: bool
    scope: str
    top: int
    explain: bool


class Lists:
    def __init__(self, project: Project, subject: Subject, options: ListOptions) -> None:
        self._project = project
        self._subject = subject
        self._options = options
        self._index = subject.targets.index
        self._texts = subject.excerpts.texts
        self._target_paths = {file.path for file in subject.files}

    def linked_methods(self) -> dict[int, LinkedMethod]:
        return self._links.methods()

    def declarations(self) -> list[Result]:
        """Those that use a target, such as its subclasses, are the last to be cut."""
        linked = [each for each in self._links.declarations() if self._in_scope(each.path)]
        users = [each for each in linked if each.use]
        others = self._cut(linked, lambda each: not each.use)
        kept = sorted([*users, *others][: self._options.top or None], key=lambda each: -each.score)
        return [self._links.explain(each, self._texts) for each in kept]

    def tests(self) -> list[Result]:
        return list(filter(None, [self._explain_test(each, self._lines(each)) for each in self._tests]))

    def files(self) -> list[Result]:
        return list(filter(None, [explain_file(each, self._lines(each)) for each in self._files]))

    @cached_property
    def paths_to_read(self) -> set[str]:
        """Reading files costs more than ranking them, so only the likely ones get the line of a mention."""
        paths = {each.path for each in self._tests[:1]}
        for each in self._tests + self._files:
            is_worth_it = each.score >= LEAST_CHANCE_TO_READ or each.evidence.target.language is None
            if is_worth_it or self._options.explain:
                paths.add(each.path)
        return paths

    def runnable_tests(self) -> list[str]:
        snapshot = self._index.snapshot
        own = []
        for path in sorted(self._target_paths & snapshot.blobs.keys()):
            if is_test_file(snapshot, path, self._project.role(snapshot, path)) and self._in_scope(path):
                own.append(path)
        ranking = self._file_ranker.tests()
        self._texts.prepare([*own, *(each.path for each in ranking)])
        best = self._cut(
            ranking, lambda each: self._is_runnable(each.path) and self._explain_test(each, None)
        )
        return [*filter(self._is_runnable, own), *(each.path for each in best)]

    @cached_property
    def _tests(self) -> list[RankedFile]:
        return self._cut(self._file_ranker.tests(), lambda each: self._explain_test(each, None))

    @cached_property
    def _files(self) -> list[RankedFile]:
        return self._cut(self._file_ranker.others(), self._is_worth_listing)

    @cached_property
    def _file_ranker(self) -> FileRanker:
        catalog = FileCatalog(self._project, self._index.snapshot, self._history)
        return FileRanker(catalog, self._model, self._subject)

    @cached_property
    def _links(self) -> Links:
        return Links(self._project, self._subject, self._history, self._model)

    @cached_property
    def _history(self) -> History:
        tip = self._index.snapshot.commit if self._options.history else None
        return read_history(self._project, tip, every_file=True)

    @cached_property
    def _model(self) -> ListsModel:
        return load_lists_model(self._project.settings.lists_model)

    def _is_worth_listing(self, ranked: RankedFile) -> bool:
        """Beside targets that are code, a file with methods is left to the list of those. A header is not."""
        targets = self._subject.targets
        has_methods = self._index.methods_in(ranked.path) and not ranked.path.endswith((".h", ".hh", ".hpp"))
        if has_methods and (targets.methods or targets.declarations):
            return False
        return explain_file(ranked, None) is not None

    def _explain_test(self, ranked: RankedFile, lines: Lines | None) -> Result | None:
        if ranked.evidence.catalog.is_test[ranked.file]:
            return explain_file(ranked, lines)
        return explain_inline_test(ranked, self._texts, self._index)

    def _lines(self, ranked: RankedFile) -> Lines | None:
        return self._texts.lines(ranked.path) if ranked.path in self.paths_to_read else None

    def _is_runnable(self, path: str) -> bool:
        return is_runnable(path, self._texts.lines(path) or ())

    def _in_scope(self, path: str) -> bool:
        scope = self._options.scope
        return scope == "all" or (path in self._target_paths) == (scope == "file")

    def _cut(self, ranking: Iterable[Entry], is_wanted: Callable[[Entry], object]) -> list[Entry]:
        """The best of those that are in scope and wanted."""
        top = self._options.top
        kept: list[Entry] = []
        for entry in ranking:
            if top and (len(kept) == top or (len(kept) >= FEWEST_ENTRIES and entry.score < LEAST_CHANCE)):
                break
            if self._in_scope(entry.path) and is_wanted(entry):
                kept.append(entry)
        return kept
