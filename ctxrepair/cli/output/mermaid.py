"""The report of `impact` as a Mermaid graph, for Markdown."""

import re
from collections.abc import Iterator

from ctxrepair.feedback import printable
from ctxrepair.impact.report import Report
from ctxrepair.index.places import Place


def mermaid(report: Report) -> Iterator[str]:
    """Each result hangs from its target by its strongest reason."""
    yield "graph LR"
    targets_with_results = [result.target for result in report.results]
    nodes: dict[Place, str] = {}
    for target in targets_with_results or report.targets:
        if target not in nodes:
            nodes[target] = f"t{len(nodes) + 1}"
            yield f"  {nodes[target]}[[{_quoted(target.short)}]]"
    for rank, result in enumerate(report.results, 1):
        label = _quoted(result.reasons[0])
        yield f"  {nodes[result.target]} -->|{label}| r{rank}[{_quoted(result.method.short)}]"


def _quoted(text: str) -> str:
    """Whatever Mermaid could take for markup becomes a numbered entity."""
    safe = re.sub(r"[^\w .,-]", lambda match: f"#{ord(match[0])};", printable(text))
    return f'"{safe}"'
