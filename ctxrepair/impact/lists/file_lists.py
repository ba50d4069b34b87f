"""The tests and the other files that go with some targets."""

from collections.abc import Callable
from typing import NamedTuple

from ctxrepair.batches import batches
from ctxrepair.impact.lists.catalog import FileCatalog
from ctxrepair.impact.lists.file_features import FileEvidence
from ctxrepair.impact.lists.file_reasons import reasons_for_file, telling_words
from ctxrepair.impact.lists.model import ListsModel, Weights, chances
from ctxrepair.impact.lists.shortlist import (
    MOST_TARGET_FILES,
    FileShortlist,
    shortlist_inline_tests,
    shortlist_others,
    shortlist_tests,
)
from ctxrepair.impact.lists.target_file import lines_with
from ctxrepair.impact.reasons import Location, Reason, ReasonKind
from ctxrepair.impact.report import Result
from ctxrepair.impact.subjects import Subject
from ctxrepair.impact.wording import result_of
from ctxrepair.index.index import Index
from ctxrepair.index.places import whole_file
from ctxrepair.index.texts import Lines, Texts

LEAST_WITHOUT_REASON = 0.05  # a test with a lower chance and no direct link is filler


class RankedFile(NamedTuple):
    file: int
    path: str
    score: float
    evidence: FileEvidence


class FileRanker:
    def __init__(self, catalog: FileCatalog, model: ListsModel, subject: Subject) -> None:
        self._evidence = [FileEvidence(catalog, target) for target in subject.largest_files]
        self._catalog = catalog
        self._model = model
        self._target_paths = {target.path for target in subject.files}

    def tests(self) -> list[RankedFile]:
        """Where the change has production code, its docs and tests only distract from that."""
        is_test, numbers = self._catalog.is_test, self._catalog.mentions.file_numbers
        of_code = []
        for each in self._evidence:
            path = each.target.path
            if each.target.language and not (path in numbers and is_test[numbers[path]]):
                of_code.append(each)
        ranked = self._rank(of_code or self._evidence, shortlist_tests, self._model.tests)
        ranked = [each for each in ranked if each.path not in self._target_paths]
        of_rust = [each for each in of_code if each.target.path.endswith(".rs")]
        ranked += self._rank(of_rust, shortlist_inline_tests, self._model.inline_tests)
        return sorted(ranked, key=lambda each: -each.score)

    def others(self) -> list[RankedFile]:
        ranked = self._rank(self._evidence, shortlist_others, self._model.files)
        return [each for each in ranked if each.path not in self._target_paths]

    def _rank(
        self,
        evidence: list[FileEvidence],
        make_shortlist: Callable[[list[FileEvidence]], FileShortlist],
        weights: Weights,
    ) -> list[RankedFile]:
        """Many targets are judged a few neighbours at a time, and each file has its best score."""
        best: dict[int, RankedFile] = {}
        for group in batches(sorted(evidence, key=lambda each: each.target.path), MOST_TARGET_FILES):
            files, features, closest = make_shortlist(group)
            if not len(files):
                continue
            scores = chances(weights, features).tolist()
            for file, score, each in zip(files.tolist(), scores, closest, strict=True):
                if file not in best or score > best[file].score:
                    best[file] = RankedFile(file, self._catalog.paths[file], score, each)
        return sorted(best.values(), key=lambda each: (-each.score, each.path))


def explain_file(ranked: RankedFile, lines: Lines | None) -> Result | None:
    """None if nothing can be said for it. A test is then kept only for code, which some test must cover."""
    target, catalog = ranked.evidence.target, ranked.evidence.catalog
    reasons = reasons_for_file(ranked.evidence, ranked.file, lines)
    is_test = catalog.is_test[ranked.file]
    if is_test and target.language is None:
        reasons = [reason for reason in reasons if reason.kind != ReasonKind.CHANGED_OFTEN]
    if not reasons and is_test and target.language and ranked.score >= LEAST_WITHOUT_REASON:
        reasons = [Reason(ReasonKind.SIMILAR_FILE)]
    if not reasons:
        return None
    named = target.target_named(telling_words(ranked.evidence, ranked.file))
    return result_of(whole_file(ranked.path), ranked.score, named, reasons)


def explain_inline_test(ranked: RankedFile, texts: Texts, index: Index) -> Result | None:
    """Of a production file's own tests, the first that names a target, or else the first of all."""
    target = ranked.evidence.target
    tests = {}
    for method in index.methods_in(ranked.path):
        if index.methods.test[method] and (place := index.method(method)) not in target.targets:
            tests[method] = place
    if not tests:
        return None

    for word in telling_words(ranked.evidence, ranked.file):
        for line in lines_with(word, texts.lines(ranked.path) or ()):
            if (test := index.method_at(ranked.path, line)) in tests:
                reason = Reason(ReasonKind.MENTIONS, Location(ranked.path, line), names=(word,))
                return result_of(tests[test], ranked.score, target.target_named([word]), [reason])
    if ranked.path != target.path:
        return None
    return result_of(tests[min(tests)], ranked.score, target.targets[0], [Reason(ReasonKind.SAME_FILE)])
