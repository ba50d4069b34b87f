"""The report of `uses` as text: a line for each use, as `grep -n` prints them."""

from collections.abc import Iterator

from ctxrepair.cli.output.terminal import styled
from ctxrepair.feedback import printable, shortened
from ctxrepair.impact.report import Report
from ctxrepair.repo.git import Repository

NAME_ONLY = "[only the name matches]"


def use_list(report: Report, repo: Repository) -> Iterator[str]:
    for use in report.results:
        place = styled(f"{repo.shown_path(use.method.path)}:{use.line}:", fg="cyan")
        line = f"{place} {printable(shortened(report.code_at(use).strip()))}"
        if not use.certain:
            line += f"  {styled(NAME_ONLY, fg='yellow')}"
        yield line
