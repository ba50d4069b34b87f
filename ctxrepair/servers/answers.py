"""What the MCP tools answer. It is compact, since an agent pays for every token."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ctxrepair.api import CheckReport, FixReport, Report, Result
from ctxrepair.feedback import printable, shortened

SCORE_DIGITS = 3
MOST_IN_SIDE_LIST = 5  # of `impact`'s declarations, tests and files


@dataclass(frozen=True)
class MethodResult:
    symbol: str
    path: str
    line: int
    score: float
    target: str
    reasons: list[str]


@dataclass(frozen=True)
class BriefResult:
    symbol: str
    path: str
    score: float
    reason: str


@dataclass(frozen=True)
class ImpactResults:
    results: list[MethodResult]
    declarations: list[BriefResult]
    tests: list[BriefResult]
    files: list[BriefResult]
    notices: list[str]


@dataclass(frozen=True)
class UseResult:
    path: str
    line: int
    code: str
    certain: bool


@dataclass(frozen=True)
class UseResults:
    results: list[UseResult]
    notices: list[str]


@dataclass(frozen=True)
class WarningResult(MethodResult):
    kind: str
    certain: bool
    patch: str | None


@dataclass(frozen=True)
class WarningResults:
    results: list[WarningResult]
    notices: list[str]


@dataclass(frozen=True)
class FurtherEdit:
    """In the same file, such as an import. An insertion has `end_line` before `line`."""

    line: int
    end_line: int
    replacement: str


@dataclass(frozen=True)
class FixResult:
    path: str
    line: int
    end_line: int
    replacement: str
    score: float
    description: str
    further_edits: list[FurtherEdit]


@dataclass(frozen=True)
class FixResults:
    results: list[FixResult]
    notices: list[str]


@dataclass(frozen=True)
class SuspectResults:
    results: list[MethodResult]
    notices: list[str]


def impact_results(report: Report, notices: list[str]) -> ImpactResults:
    return ImpactResults(
        results=list(map(_method_result, report.results)),
        declarations=_briefly(report.declarations),
        tests=_briefly(report.tests),
        files=_briefly(report.files),
        notices=_printable_lines(notices),
    )


def use_results(report: Report, notices: list[str]) -> UseResults:
    uses = []
    for use in report.results:
        code = printable(shortened(report.code_at(use).strip()))
        uses.append(UseResult(printable(use.method.path), use.line, code, use.certain))
    return UseResults(uses, _printable_lines(notices))


def warning_results(report: CheckReport, notices: list[str]) -> WarningResults:
    warnings = []
    for result in report.results:
        common = vars(_method_result(result))
        kind = result.method.kind.value
        warnings.append(WarningResult(**common, kind=kind, certain=result.certain, patch=result.patch))
    if report.not_listed:
        notices = [*notices, f"not listed: {report.not_listed}; `top` 0 lists all"]
    return WarningResults(warnings, _printable_lines(notices))


def fix_results(report: FixReport, notices: list[str]) -> FixResults:
    results = []
    for suggestion in report.results:
        patch = suggestion.patch
        result = FixResult(
            path=printable(patch.file.path),
            line=patch.line,
            end_line=patch.end_line,
            replacement=patch.text,
            score=round(suggestion.chance, SCORE_DIGITS),
            description=suggestion.description,
            further_edits=[
                FurtherEdit(edit.line, edit.end_line, patch.text_of(edit)) for edit in patch.further
            ],
        )
        results.append(result)
    return FixResults(results, _printable_lines(notices))


def suspect_results(report: Report, notices: list[str]) -> SuspectResults:
    return SuspectResults(list(map(_method_result, report.results)), _printable_lines(notices))


def _method_result(result: Result) -> MethodResult:
    return MethodResult(
        symbol=printable(result.method.symbol),
        path=printable(result.method.path),
        line=result.method.line,
        score=round(result.score, SCORE_DIGITS),
        target=printable(result.target.short),
        reasons=_printable_lines(result.reasons),
    )


def _briefly(results: Sequence[Result]) -> list[BriefResult]:
    brief = []
    for result in results[:MOST_IN_SIDE_LIST]:
        score = round(result.score, SCORE_DIGITS)
        strongest = printable("".join(result.reasons[:1]))
        brief.append(
            BriefResult(printable(result.method.symbol), printable(result.method.path), score, strongest)
        )
    return brief


def _printable_lines(lines: Iterable[str]) -> list[str]:
    return [printable(line) for line in lines]
