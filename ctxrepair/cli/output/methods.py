"""Reports of `impact` and `check`, for people and for editors."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent

import click

from ctxrepair.check.dismissals import without_parameters
from ctxrepair.cli.output.terminal import print_json, styled
from ctxrepair.feedback import plural, printable, shell_word
from ctxrepair.impact.report import Report, Result
from ctxrepair.index.index import MethodInfo
from ctxrepair.repo.git import Repository

WIDTH = 80


def impact(report: Report, repo: Repository, output_format: str, explain: bool) -> None:
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "mermaid":
        _print(_mermaid(report))
    elif output_format == "quickfix":
        _print(_quickfix(report, repo))
    elif report.results:
        _print(_ranked_list(report, repo, explain))


def warnings(report: Report, repo: Repository, output_format: str) -> None:
    if output_format == "json":
        print_json(report.to_json())
    elif output_format == "quickfix":
        _print(_quickfix(report, repo))
    elif report.results:
        _print(_warning_list(report, repo))


def sentence(result: Result) -> str:
    """A result in one line, for tools that show the place themselves."""
    return f"{result.method.short} may need to change with {result.target.short}: {'; '.join(result.reasons)}"


def _print(lines: Iterator[str]) -> None:
    if text := "\n".join(lines):
        click.echo(text)


def _place(repo: Repository, method: MethodInfo) -> str:
    return f"{repo.shown_path(method.path)}:{method.line}"


def _ranked_list(report: Report, repo: Repository, explain: bool) -> Iterator[str]:
    several = len(report.targets) > 1
    subject = plural(len(report.targets), "method") if several else report.targets[0].short
    yield f"Likely to change with {styled(subject, bold=True)}:"
    for rank, result in enumerate(report.results, 1):
        score = _chance(result.score) if report.calibrated else f"{result.score:.2f}"
        yield ""
        yield f"{rank:>3}. {styled(result.method.short, bold=True)}  {styled(score, fg='yellow')}"
        yield f"     {styled(_place(repo, result.method), fg='cyan')}"
        lead = [f"with {result.target.short}:"] if several else []
        lines = [*lead, *result.reasons] if explain else _filled_reasons(lead, result.reasons, WIDTH - 5)
        yield from (f"     {printable(line)}" for line in lines)
        for link in result.call_path:
            call = f"{link.caller.short} calls {link.callee.short} at line {link.line}"
            yield f"     {styled('path:', dim=True)} {printable(call)}"
        for line in _filled([commit[:7] for commit in result.commits], WIDTH - 14):
            yield f"     {styled('commits:', dim=True)} {line}"


def _warning_list(report: Report, repo: Repository) -> Iterator[str]:
    yield styled(f"git ctx: {plural(len(report.results), 'method')} may need this change too", fg="yellow")
    for result in report.results:
        yield ""
        yield f"  {styled(_place(repo, result.method), fg='cyan')}  {styled(result.method.short, bold=True)}"
        for line in _filled_reasons([f"you changed {result.target.short}:"], result.reasons, WIDTH - 4):
            yield f"    {printable(line)}"
        if result.same_edit:
            yield from (f"    {line}" for line in _diff(*result.same_edit))
    yield ""
    yield styled("To silence a pair for good:", dim=True)
    yield styled(f"  {_dismiss_command(report.results[0])}", dim=True)


def _dismiss_command(result: Result) -> str:
    names = [without_parameters(each.symbol) for each in (result.target, result.method)]
    if any(name.startswith("-") for name in names):
        names.insert(0, "--")
    return f"git ctx dismiss {' '.join(map(shell_word, names))}"


def _diff(old: str, new: str) -> Iterator[str]:
    sides = [("-", "red", line) for line in old.split("\n") if old]
    sides += [("+", "green", line) for line in new.split("\n") if new]
    dedented = dedent("\n".join(line for _, _, line in sides)).split("\n")
    return (
        styled(f"{sign} {line}", fg=colour) for (sign, colour, _), line in zip(sides, dedented, strict=False)
    )


def _filled_reasons(lead: list[str], reasons: Sequence[str], width: int) -> list[str]:
    return _filled([*lead, *(f"{reason};" for reason in reasons[:-1]), *reasons[-1:]], width)


def _chance(score: float) -> str:
    return "<1%" if score < 0.005 else f"{min(score, 0.99):.0%}"


def _filled(phrases: list[str], width: int) -> list[str]:
    """Lines that break only between phrases."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + 1 + len(phrase) <= width:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines


def _quickfix(report: Report, repo: Repository) -> Iterator[str]:
    return (printable(f"{_place(repo, each.method)}:1: {sentence(each)}") for each in report.results)


def _mermaid(report: Report) -> Iterator[str]:
    def quoted(text: str) -> str:
        """Whatever Mermaid could take for markup becomes a numbered entity."""
        safe = re.sub(r"[^\w .,-]", lambda found: f"#{ord(found[0])};", printable(text))
        return f'"{safe}"'

    shown = dict.fromkeys(result.target for result in report.results) or report.targets
    nodes = {target: f"t{number}" for number, target in enumerate(shown, 1)}
    yield "graph LR"
    yield from (f"  {node}[[{quoted(target.short)}]]" for target, node in nodes.items())
    for rank, result in enumerate(report.results, 1):
        link, node = quoted(result.reasons[0]), f"r{rank}[{quoted(result.method.short)}]"
        yield f"  {nodes[result.target]} -->|{link}| {node}"
